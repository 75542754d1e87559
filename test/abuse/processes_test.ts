// Dispatchers that are killed, and many at once.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt, toText } from "../../src/system/files.ts";
import { isRunning } from "../support/plugins.ts";
import { bash, Sandbox, write } from "../support/sandbox.ts";
import { eventually } from "../support/wait.ts";
import { effectOf, journalOf, posix, startDispatch } from "./support.ts";

const failuresOf = (box: Sandbox) =>
  JSON.parse(box.read(`${box.machine.folder("state")}/hook-failures.json`)!);

Deno.test(
  "kill -9 at any point leaves the guards in force and the records whole",
  posix,
  async () => {
    using box = new Sandbox();
    box.hook("crashes", { script: "exit 1" });
    const guard = (reason: string) => box.hook("guard", { commands: ["danger"], block: reason });
    // Each of these dispatches has a manifest to read, a cache and a session to write, a failure to
    // note and a file to store.
    async function start(round: number) {
      guard(`refused ${round}`);
      box.write("a.txt", `${round}`);
      return await startDispatch(box, { ...write("a.txt"), session_id: `s${round}` });
    }
    await (await start(-2)).status;
    const started = performance.now();
    await (await start(-1)).status;
    const whole = performance.now() - started;

    const ROUNDS = 16;
    let killed = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const child = await start(round);
      await sleep(whole * round / ROUNDS);
      attempt(() => child.kill("SIGKILL"));
      if ((await child.status).signal) killed++;
      assert(failuresOf(box).crashes.count >= 2 + round);
      assert.equal((await effectOf(box, bash("danger"))).block, `refused ${round}`);
    }
    assert(killed > 0);
    assert.equal(journalOf(box).filter(({ verdict }) => verdict === "block").length, ROUNDS);
    await effectOf(box, write("last.txt"));
    assert.equal(
      journalOf(box).at(-1).runs.find(({ hook }) => hook === "snapshot-save").failure,
      undefined,
    );
  },
);

const HANGING = {
  "a script": (box: Sandbox) =>
    box.hook("hangs", { script: "sleep 100 & echo $$ $! > pids; wait", timeout_ms: 0 }),
  "a typed hook": (box: Sandbox) =>
    box.write(
      `${box.hooksDirectory}/hangs.hook.ts`,
      `export default { event: "PreToolUse", timeout: 100, run() {
        Deno.writeTextFileSync("pids", String(Deno.pid));
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100_000);
      } };`,
    ),
};

for (const [name, add] of Object.entries(HANGING)) {
  Deno.test(`${name} that hangs does not outlive a dispatcher that is killed`, posix, async () => {
    using box = new Sandbox();
    add(box);
    const dispatcher = await startDispatch(box, bash("ls"));
    const pids = (await eventually(() => box.read("pids"), 120_000)).trim().split(" ").map(Number);
    const processes = () =>
      toText(new Deno.Command("ps", { args: ["-A", "-o", "args="] }).outputSync().stdout);
    await eventually(() => processes().includes(`kill -9 -${pids[0]}`)).finally(() =>
      dispatcher.kill("SIGKILL")
    );
    await dispatcher.status;
    await eventually(() => !pids.some(isRunning));
  });
}

Deno.test(
  "fifty dispatches at once in five projects lose no snapshot and no record",
  posix,
  async () => {
    using box = new Sandbox();
    box.config("[snapshots]\nwait_ms = 55000");
    box.hook("crashes", { script: "exit 1", timeout_ms: 0 });
    box.hook("notes", {
      events: ["notification"],
      command: `sed 's/.*"message":"\\([^"]*\\)".*/CTX:\\1/'`,
      timeout_ms: 0,
    });
    const projects = [0, 1, 2, 3, 4].map((at) => `${box.root}/p${at}`);
    const calls = Array.from({ length: 50 }, (_, at) => {
      const cwd = projects[at % 5];
      const file = box.write(`${cwd}/${at}.txt`, `before ${at}\n`);
      return {
        file,
        payload: {
          cwd,
          session_id: `s${at % 10}`,
          tool_use_id: `call${at}`,
          ...write(file, "after\n"),
        },
      };
    });
    const answers = await Promise.all(
      calls.map(({ payload }) => box.native("before_tool", payload)),
    );

    assert.equal(answers.filter(({ stdout }) => stdout.includes("'crashes' has failed")).length, 1);
    assert.deepEqual(Object.entries(failuresOf(box)).map(([name, { count }]) => [name, count]), [[
      "crashes",
      50,
    ]]);
    assert.deepEqual(
      journalOf(box).map(({ project }) => project).sort(),
      calls.map(({ payload }) => payload.cwd).sort(),
    );
    for (const { file } of calls) box.write(file, "after\n");
    await Promise.all(calls.map(({ payload }) => box.native("after_tool", payload)));
    for (const cwd of projects) {
      const { snapshots } = JSON.parse((await box.run(["snapshots", "--json"], { cwd })).stdout);
      const stored = snapshots.flatMap(({ files }) =>
        files.map(({ path, change }) => `${change} ${cwd}/${path}`)
      );
      assert.deepEqual(
        stored.sort(),
        calls.filter(({ payload }) => payload.cwd === cwd).map(({ file }) => `modified ${file}`)
          .sort(),
      );
    }

    const notes = Array.from({ length: 10 }, (_, at) => `note ${at}`);
    await Promise.all(notes.map((message) => box.native("notification", { message })));
    assert.deepEqual(
      (await effectOf(box, { prompt: "go" }, { event: "prompt_submit" })).context.split("\n\n")
        .sort(),
      notes,
    );
  },
);
