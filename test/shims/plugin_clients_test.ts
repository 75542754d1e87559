// The same faults, put to both clients.
import assert from "node:assert/strict";
import { children, isRunning, listen, POSIX_ONLY, startHost, until } from "../support/plugins.ts";
import { Sandbox } from "../support/sandbox.ts";

const PATIENT = { timeout_ms: 60_000 };

for (const [plugin, file] of [["pi", "client.js"], ["hermes", "client.py"]] as const) {
  type Ask = (command: string, waitMs?: number) => Promise<{ block?: string; message?: string }>;
  type Scene = { box: Sandbox; host: ReturnType<typeof startHost>; ask: Ask };

  /** Every test also shows that the host can exit, and that no child outlives it. */
  const test = (name: string, body: (scene: Scene) => Promise<void>) =>
    Deno.test(`${file}: ${name}`, POSIX_ONLY, async () => {
      using box = new Sandbox({ homeName: "it's $a hôme" });
      box.hook("rule", { commands: ["^forbidden"], block: "Not this one: é😀" });
      await using host = startHost(box, plugin, file);
      await body({
        box,
        host,
        ask: async (command, waitMs) => (await host.say({ commands: [command], waitMs }))[0],
      });
      await host.end();
      await until("every child to end", () => !children(box).some(isRunning));
    });

  test("one child serves every event, and overlapping answers reach their own requests", async ({ box, host, ask }) => {
    const script = "until [ -e ~/second ]; do sleep 0.02; done; echo first >&2; exit 2";
    box.hook("first", { commands: ["^first"], script, ...PATIENT });
    box.hook("second", {
      commands: ["^second"],
      script: "touch ~/second; echo second >&2; exit 2",
      ...PATIENT,
    });
    const [first, second, third] = await host.say({ commands: ["first", "second", "ls"] });
    assert.match(first.block, /first/);
    assert.match(second.block, /second/);
    assert.deepEqual(third, {});
    assert.match((await ask(`forbidden ${"é😀".repeat(50_000)}`)).block!, /Not this one: é😀/);
    assert.equal(children(box).length, 1);
    assert.equal(await host.end(), 0);
  });

  test("a killed child is replaced on the next event", async ({ box, ask }) => {
    await ask("ls");
    Deno.kill(children(box)[0]!, "SIGKILL");
    assert.match((await ask("forbidden")).block!, /Not this one/);
    assert.equal(children(box).length, 2);
  });

  test("a child that hung between events is replaced, and the event is still judged", async ({ box, ask }) => {
    await ask("ls");
    Deno.kill(children(box)[0]!, "SIGSTOP");
    // More than a pipe holds, so that a plain write would never return.
    assert.match((await ask(`forbidden ${"x".repeat(500_000)}`)).block!, /Not this one/);
  });

  for (
    const [fate, signal, waitMs] of [["dies", "KILL", undefined], ["hangs", "STOP", 3000]] as const
  ) {
    test(`when the child ${fate} at work, only a fail-closed guard blocks`, async ({ box, ask }) => {
      for (const fail of ["closed", "open"]) {
        const script = `echo ran >> ~/${fail}; kill -${signal} "$(tail -n 1 ~/children)"`;
        box.hook(fail, { commands: [`^${fail}`], script, fail, ...PATIENT });
      }
      await ask("ls");
      assert.match((await ask("closed", waitMs)).block!, /no verdict.*fail-closed/);
      assert.deepEqual(await ask("ls"), {});
      const open = await ask("open", waitMs);
      assert.deepEqual(Object.keys(open), ["message"]);
      assert.match(open.message!, /no verdict/);
      assert.deepEqual(
        [box.read("~/closed"), box.read("~/open")],
        ["ran\n", "ran\n"],
        "No hook may run twice",
      );
    });
  }

  test("a rule that matched still blocks when the child dies before it answers", async ({ box, ask }) => {
    box.hook("killer", { script: 'kill -KILL "$(tail -n 1 ~/children)"', order: -1, ...PATIENT });
    assert.match((await ask("forbidden")).block!, /no verdict/);
    assert.equal((await ask("ls")).block, undefined);
  });

  test("when no child picks a request up, a guard that has applied before blocks it", async ({ box, ask }) => {
    box.hook("guard", { script: "exit 0", fail: "closed", ...PATIENT });
    assert.deepEqual(await ask("ls"), {});
    box.write("~/nxthooks", "#!/bin/sh\necho $$ >> ~/children\nexec sleep 600\n");
    Deno.kill(children(box)[0]!, "SIGKILL");
    assert.match((await ask("ls", 500)).block!, /fail-closed/);
  });

  test("NXTHOOKS_DISPATCH_TIMEOUT_MS cuts a slow guard short, which blocks", async ({ box, ask }) => {
    box.hook("slow", { commands: ["^slow"], script: "sleep 600", timeout_ms: 0 });
    await ask("ls");
    assert.match((await ask("slow", 3000)).block!, /deadline/);
    assert.equal(children(box).length, 1);
  });

  test("a missing runtime lets calls through, says so once, and is used when it is back", async ({ box, ask }) => {
    const program = box.read("~/nxthooks")!;
    Deno.removeSync(box.path("~/nxthooks"));
    assert.match((await ask("forbidden")).message!, /No hook is running.*nxthooks install/);
    assert.deepEqual(await ask("forbidden"), {});
    box.write("~/nxthooks", "#!/bin/sh\necho not-json\nexit 127\n", 0o755);
    assert.deepEqual(await ask("forbidden"), {});
    box.write("~/nxthooks", program);
    assert.match((await ask("forbidden")).block!, /Not this one/);
  });

  test("a harness that is killed still ends its session", async ({ box, host, ask }) => {
    const heard = listen(box, ["session_end"]);
    await ask("ls");
    host.process.kill("SIGKILL");
    await until("the child to end", () => !children(box).some(isRunning));
    assert.deepEqual(heard().map(({ session_id, cwd }) => [session_id, cwd]), [[
      "s1",
      box.project,
    ]]);
  });

  test("a new version takes over between two events, and the session goes on", async ({ box, ask }) => {
    const heard = listen(box, ["session_end"]);
    await box.run(["install", "--harnesses", plugin]);
    const root = box.machine.folder("data");
    box.write(
      "~/nxthooks",
      `#!/bin/sh\necho $$ >> ~/children\nexec ~/.local/share/nxt/hooks/bin/nxthooks "$@"\n`,
    );
    await ask("ls");
    box.write(`${root}/current`, "a-newer-version\n");
    assert.match((await ask("forbidden")).block!, /Not this one/);
    assert.deepEqual(await ask("ls"), {});
    const [old, ...successors] = children(box);
    await until("the old child to end", () => !isRunning(old!));
    assert.equal(successors.length, 1);
    assert.deepEqual(heard(), []);
  });
}
