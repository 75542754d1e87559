// What hooks are told about a call, and what the journal keeps of it.
import assert from "node:assert/strict";
import { bash, Sandbox, write } from "../support/sandbox.ts";
import { posix, read, send } from "./support.ts";

const journalOf = (box: Sandbox) =>
  box.read(`${box.machine.folder("state")}/journal/claude-code.jsonl`)!;
const lastRuns = (box: Sandbox) => JSON.parse(journalOf(box).split("\n").pop()!).runs;

Deno.test("the envelope has the commands, the abilities and the settings", posix, async () => {
  using box = new Sandbox();
  box.hook("spy", { script: 'cat > seen.json; echo "$A $B" > env.txt' });
  const manifest = `${box.hooksDirectory}/spy.toml`;
  box.write(
    manifest,
    `${box.read(manifest)}settings = { a = 1, b = 2 }\nenv = { A = "$x", B = 1 }`,
  );
  box.config("[hooks.spy]\nsettings = { b = 3 }\nenv = { B = 2 }");
  await send(box, "cd api && cat a | wc -l", { dry: true, harness: "codex" });

  const { commands, files, dry_run, can, settings, ...rest } = JSON.parse(box.read("seen.json")!);
  assert.deepEqual(commands.slice(1), [
    { program: "cat", args: ["a"], cwd: box.path("api") },
    { program: "wc", args: ["-l"], cwd: box.path("api"), piped_from: 1 },
  ]);
  assert.deepEqual(files, [{ path: box.path("api/a"), action: "read" }]);
  assert.deepEqual([dry_run, settings, "changed" in rest], [true, { a: 1, b: 3 }, false]);
  assert.deepEqual([can.includes("block"), can.includes("ask")], [true, false]);
  assert.equal(box.read("env.txt"), "$x 2\n");
});

Deno.test('a command gets the changed files that match and exist as "$@"', posix, async () => {
  using box = new Sandbox();
  const command = `printf '[%s]' "$@" >> seen.txt`;
  box.hook("format", { events: ["after_tool", "stop"], paths: ["**/*.ts"], command });
  for (const file of ["a.ts", "b $(c).ts", "d.md"]) box.write(file, "");
  const seenAfter = async (event: string, call: object) => {
    box.write("seen.txt", "");
    await send(box, call, { event, dry: true });
    return box.read("seen.txt")!.replaceAll(`${box.project}/`, "");
  };
  const changed = ["a.ts", "b $(c).ts", "d.md", { path: "gone.ts", action: "delete" }];

  assert.equal(await seenAfter("after_tool", { ...write("a.ts"), changed: ["a.ts"] }), "[a.ts]");
  assert.equal(await seenAfter("after_tool", { ...bash("make"), changed }), "[a.ts][b $(c).ts]");
  assert.equal(await seenAfter("stop", { changed }), "[a.ts][b $(c).ts]");
  assert.equal(await seenAfter("after_tool", read("a.ts")), "");
  assert.equal(await seenAfter("after_tool", bash("rm gone.ts")), "");
  assert.equal(await seenAfter("stop", { changed: ["d.md"] }), "");
});

Deno.test("more files than a command line holds take several runs", posix, async () => {
  using box = new Sandbox();
  box.hook("count", { events: "stop", paths: ["**"], command: ': "$@"; echo $# >> counts' });
  const changed = Array.from({ length: 300 }, (_, at) => box.write("x".repeat(200) + at, ""));
  await send(box, { changed }, { event: "stop", dry: true });
  const counts = box.read("counts")!.trim().split("\n").map(Number);
  assert.deepEqual([counts.length > 1, counts.reduce((a, b) => a + b)], [true, 300]);
});

Deno.test("a hook in shadow is recorded, and nobody is told", posix, async () => {
  using box = new Sandbox();
  box.hook("trial", { runs: ["npm publish"], block: "no", context: "note", policy: "shadow" });
  box.hook("broken", { script: "exit 1", fail: "closed", policy: "shadow" });
  assert.equal((await send(box, "npm publish")).reply.stdout, "");
  assert.partialDeepStrictEqual(lastRuns(box), [
    { hook: "broken", said: "failed" },
    { hook: "trial", policy: "shadow", said: "block", matched: "npm publish" },
  ]);

  box.hook("guard", { block: "refused" });
  assert.equal((await send(box, "npm publish")).verdict.reason, "refused");
  assert.equal(lastRuns(box).at(-1).hook, "trial");
});

Deno.test("the journal says what matched, and holds no value", posix, async () => {
  using box = new Sandbox();
  box.hook("guard", { runs: "git push -f", paths: "**/.env", commands: "deploy", block: "no" });
  box.hook("script", { matchers: "Write", script: "exit 2" });
  for (
    const [call, matched] of [
      ["TOKEN=hunter2 git push -f hunter2", "git push --force"],
      ["echo hunter2 > api/.env", box.path("api/.env")],
      ["deploy --password hunter2", "deploy --password"],
      [write("a.txt", "hunter2"), box.path("a.txt")],
    ]
  ) {
    await send(box, call);
    assert.deepEqual(lastRuns(box).map((run) => run.matched), [matched]);
  }
  assert.doesNotMatch(journalOf(box), /hunter2/);
});
