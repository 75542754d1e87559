import assert from "node:assert/strict";
import { missingLinters } from "../../../src/builtins/lint/linters.ts";
import { listDirectory } from "../../../src/system/files.ts";
import { bash, Sandbox, write } from "../../support/sandbox.ts";
import { agentIn, fakeRuff } from "./agent.ts";

function test(name, body) {
  Deno.test(name, { ignore: Deno.build.os === "windows" }, async () => {
    using box = new Sandbox();
    await body({ box, ruff: fakeRuff(box), agent: agentIn(box) });
  });
}

const stateOf = (box) => `${box.machine.folder("state")}/lint`;

test("a new finding is told once, and old ones never", async ({ box, agent }) => {
  box.write("a.py", "F821:old\nfine\n");
  assert.deepEqual(await agent.edit("a.py", "fine", "F821:new\nfine"), [
    "[NxtLint] a.py:2 F821 new",
  ]);
  assert.deepEqual(await agent.edit("a.py", "F821:old", "top\nF821:old # reworded"), []);
  assert.deepEqual(await agent.stop(), []);
  assert.deepEqual(await agent.edit("a.py", "fine", "finer"), []);
});

test("of two findings that say the same, the new line is the one named", async ({ box, agent }) => {
  box.write("a.py", "top\nF821:x in the old place\n");
  assert.deepEqual(await agent.edit("a.py", "top", "F821:x in a new place"), [
    "[NxtLint] a.py:1 F821 x",
  ]);
});

test("an unused name waits for the end of the turn, and is dropped once it is used", async ({ box, agent }) => {
  box.write("a.py", "F401:old\nbody\n");
  assert.deepEqual(await agent.edit("a.py", "body", "F401:used\nF401:idle\nbody"), []);
  assert.deepEqual(await agent.edit("a.py", "F401:used", "used"), []);
  assert.deepEqual(await agent.stop(), ["[NxtLint] a.py:3 F401 idle"]);
  assert.deepEqual(await agent.stop(), []);
  assert.deepEqual(listDirectory(stateOf(box)), []);
});

test("findings that a syntax error hid are not new when it is mended", async ({ box, agent }) => {
  box.write("a.py", "F821:old\nbody\n");
  assert.deepEqual(await agent.edit("a.py", "body", "invalid-syntax:oops"), [
    "[NxtLint] a.py:2 invalid-syntax oops",
  ]);
  assert.deepEqual(await agent.edit("a.py", "invalid-syntax:oops", "F821:new"), [
    "[NxtLint] a.py:2 F821 new",
  ]);
});

test("what someone else did between two calls is not put down to the model", async ({ box, agent }) => {
  await agent.write("a.py", "F401:mine\nbody\n");
  box.write("a.py", "F401:mine\nF821:theirs\nF401:theirs\nbody\n");
  assert.deepEqual(await agent.edit("a.py", "body", "more"), []);
  assert.deepEqual(await agentIn(box, { session: "another" }).stop(), []);
  assert.deepEqual(await agent.stop(), ["[NxtLint] a.py:1 F401 mine"]);
});

test("five findings are shown, and the rest are counted", async ({ box, agent }) => {
  const seven = [..."abcdefg"].map((name) => `F821:${name}\n`).join("");
  assert.deepEqual((await agent.write("a.py", seven)).slice(4), [
    "[NxtLint] a.py:5 F821 e",
    "[NxtLint] +2 more in a.py",
  ]);
  const added = (name) => `*** Add File: ${name}\n${seven.replace(/^F/gm, "+F")}`;
  const command = `*** Begin Patch\n${added("b.py")}${added("c.py")}*** End Patch`;
  const heard = await agent.call({ tool_name: "apply_patch", tool_input: { command } }, () => {
    for (const name of ["b.py", "c.py"]) box.write(name, seven);
  });
  assert.equal(heard.at(-1), "[NxtLint] +9 more in 2 files");
});

test("files that a shell command writes are linted, and a moved file brings nothing new", async ({ agent }) => {
  assert.deepEqual(await agent.shell("echo F821:one > a.py"), ["[NxtLint] a.py:1 F821 one"]);
  assert.deepEqual(await agent.shell("echo F821:two >> a.py"), ["[NxtLint] a.py:2 F821 two"]);
  assert.deepEqual(await agent.shell("mv a.py b.py"), []);
});

test("a copy brings nothing new, even on a blank line", async ({ box, agent }) => {
  box.write("a.json", "{\n\n");
  assert.deepEqual(await agent.shell("cp a.json b.json"), []);
  assert.equal((await agent.shell("echo { > c.json")).length, 1);
});

test("files of one name are told apart by their folders", async ({ agent }) => {
  const heard = await agent.shell("mkdir a b; echo F821:x | tee a/main.py b/main.py");
  assert.deepEqual(heard, ["[NxtLint] a/main.py:1 F821 x", "[NxtLint] b/main.py:1 F821 x"]);
});

test("a script with no extension is known by its shebang", async ({ agent }) => {
  assert.deepEqual(await agent.write("tool", "#!/usr/bin/env python3\nF821:x\n"), [
    "[NxtLint] tool:2 F821 x",
  ]);
  assert.equal((await agent.write("job", "#!/usr/bin/env -S uv run --script\nF821:x\n")).length, 1);
  assert.deepEqual(await agent.write("NOTES", "python\nF821:x\n"), []);
});

test("with no event before the call, only the lines that it wrote count", async ({ box, agent }) => {
  box.write("a.py", "F821:old\nF821:new\n");
  const edit = {
    tool_name: "Edit",
    tool_input: { file_path: "a.py", old_string: "x", new_string: "F821:new" },
  };
  assert.deepEqual(await agent.send("after_tool", edit), ["[NxtLint] a.py:2 F821 new"]);
});

test("the linter runs once an edit, and not at all for other calls", async ({ box, agent, ruff }) => {
  box.write("a.py", "one\n");
  await agent.write("notes.md", "F821:x");
  await agent.shell("cat a.py");
  await agent.stop();
  assert.deepEqual([ruff.runs(), box.exists(stateOf(box))], [0, false]);
  await agent.edit("a.py", "one", "two");
  await agent.edit("a.py", "two", "three");
  await agent.stop();
  assert.equal(ruff.runs(), 3, "one look at what was there, and one after each edit");
});

test("a linter that is missing, broken or slow is silent", async ({ box, agent }) => {
  for (const script of ["echo not json", "echo '[]'; exit 2", "sleep 600"]) {
    box.write(`${box.bin}/ruff`, `#!/bin/sh\n${script}\n`);
    assert.deepEqual(await agentIn(box, { timeoutMs: 200 }).write("a.py", `F821:x ${script}`), []);
  }
  box.env.PATH = box.bin;
  assert.deepEqual(missingLinters(box.machine), ["shellcheck", "oxlint"]);
  Deno.removeSync(`${box.bin}/ruff`);
  assert.deepEqual(await agent.write("b.py", "F821:x"), []);
  assert.deepEqual(missingLinters(box.machine), ["ruff", "shellcheck", "oxlint"]);
});

test("a linter inside the project runs only when config allows it", async ({ box, agent, ruff }) => {
  fakeRuff(box, box.path(".venv/bin"));
  Deno.symlinkSync(box.path(".venv/bin"), box.path("~/link"));
  Deno.removeSync(`${box.bin}/ruff`);
  await box.exec(["sh", "-c", `ln -s "$(command -v awk)" "$0"`, box.bin]);
  box.env.PATH = `${box.path(".venv/bin")}:${box.path("~/link")}:.venv/bin:${box.bin}`;
  assert.deepEqual([await agent.write("a.py", "F821:x"), ruff.runs()], [[], 0]);
  const allowed = agentIn(box, { settings: { project_programs: true } });
  assert.deepEqual(await allowed.write("b.py", "F821:x"), ["[NxtLint] b.py:1 F821 x"]);
});

test("config turns off a linter or a code", async ({ box }) => {
  assert.deepEqual(await agentIn(box, { settings: { off: ["ruff"] } }).write("a.py", "F821:x"), []);
  const heard = await agentIn(box, { settings: { ignore: ["F541"] } }).write(
    "b.py",
    "F541:x\nF821:y",
  );
  assert.deepEqual(heard, ["[NxtLint] b.py:2 F821 y"]);
});

test("notes hold none of a file's text, expire, and are not made by a dry run", async ({ box, agent }) => {
  assert.equal((await agentIn(box, { dry: true }).write("dry.py", "F821:x")).length, 1);
  assert.equal(box.exists(stateOf(box)), false);
  box.write(`${stateOf(box)}/abandoned/note.json`, "{}");
  Deno.utimeSync(`${stateOf(box)}/abandoned`, 0, 0);
  await agent.write("a.py", "password = 'opensesame' # F821:hunter\nF401:swordfish");
  const { stdout } = await box.exec(["sh", "-c", 'cat "$0"/*/*', stateOf(box)]);
  assert.equal(JSON.parse(stdout).path, box.path("a.py"));
  assert.doesNotMatch(stdout, /opensesame|hunter|swordfish/);
});

test("a pipe, a folder and an oversized file are passed over", async ({ box, agent, ruff }) => {
  await box.exec(["sh", "-c", "mkfifo pipe pipe.py; mkdir folder.py"]);
  box.write("big.py", "#".repeat(8 * 1024 * 1024 + 1));
  assert.deepEqual(await agent.send("after_tool", bash("tee pipe pipe.py folder.py")), []);
  assert.deepEqual([await agent.send("after_tool", write("big.py")), ruff.runs()], [[], 0]);
});
