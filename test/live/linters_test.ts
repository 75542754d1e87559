// nxtlint with the real ruff, shellcheck and oxlint.
import assert from "node:assert/strict";
import { missingLinters } from "../../src/builtins/lint/linters.ts";
import { agentIn } from "../builtins/lint/agent.ts";
import { Sandbox } from "../support/sandbox.ts";
import { LIVE_PATH } from "./rig/programs.ts";

function test(name, body) {
  Deno.test(name, async () => {
    using box = new Sandbox();
    box.env.PATH = LIVE_PATH;
    assert.deepEqual(missingLinters(box.machine), []);
    await body({ box, agent: agentIn(box) });
  });
}

/** The place and the code of each line, since a linter's wording changes between versions. */
const brief = (lines) =>
  lines.map((line) => /(?:\[NxtLint\] |\/)([^/]+?:(?:cell \d+:)?\d+ \S+)/.exec(line)?.[1]);

test("ruff: an import waits for its use, and removing one breaks a line that the edit never touched", async ({ box, agent }) => {
  box.write("a.py", "import json\nimport re\n\nprint(json, missing)\n");
  assert.deepEqual(await agent.edit("a.py", "import re", "import re\nimport os\nimport sys"), []);
  assert.deepEqual(await agent.edit("a.py", "missing", "missing, os"), []);
  assert.deepEqual(await agent.edit("a.py", "import json\n", ""), [
    "[NxtLint] a.py:5 F821 Undefined name `json`",
  ]);
  assert.deepEqual(await agent.stop(), ["[NxtLint] a.py:3 F401 `sys` imported but unused"]);
  assert.deepEqual(
    brief(await agent.edit("a.py", "os)", "os")).slice(0, 1).map((line) => line.split(" ")[1]),
    [
      "invalid-syntax",
    ],
  );
  assert.deepEqual(await agent.edit("a.py", "missing, os", "missing, os)"), []);
});

test("ruff never changes a file, whatever the project or the environment asks", async ({ box, agent }) => {
  box.write("ruff.toml", "fix = true\nfix-only = true\nunsafe-fixes = true\n");
  const text = 'import os\nprint(f"plain")\n';
  assert.deepEqual(brief(await agent.write("a.py", text)), ["a.py:2 F541"]);
  const { code } = await box.run(["nxtlint", "a.py"], {
    env: { RUFF_OUTPUT_FILE: box.path("a.py") },
  });
  assert.deepEqual([code, box.read("a.py"), box.exists(".ruff_cache")], [1, text, false]);
});

test("ruff is quiet about a package's imports, and works beside a config meant for another version", async ({ box, agent }) => {
  box.write("ruff.toml", 'required-version = "==0.0.1"\n');
  assert.deepEqual(brief(await agent.write("star.py", "from os import *\nprint(sep)\n")), [
    "star.py:1 F403",
  ]);
  assert.deepEqual(
    [await agent.write("pkg/__init__.py", "from .a import b\n"), await agent.stop()],
    [[], []],
  );
});

test("ruff reads a notebook by its cells", async ({ agent }) => {
  const cell = (source) => ({
    cell_type: "code",
    metadata: {},
    outputs: [],
    execution_count: null,
    source,
  });
  const notebook = {
    nbformat: 4,
    nbformat_minor: 4,
    metadata: {},
    cells: [cell("x = 1"), cell("x\nprint(y)")],
  };
  assert.deepEqual(brief(await agent.write("n.ipynb", JSON.stringify(notebook))), [
    "n.ipynb:cell 2:2 F821",
  ]);
});

test("shellcheck tells of faults but not of style", async ({ box, agent }) => {
  box.write("run", "#!/bin/sh\ncd /one\n");
  assert.deepEqual(brief(await agent.edit("run", "/one\n", "/one\nidle=1\necho $1\ncd /two\n")), [
    "run:5 SC2164",
  ]);
  assert.deepEqual(brief(await agent.stop()), ["run:3 SC2034"]);
});

test("oxlint runs none of the project's config", async ({ box, agent }) => {
  const code = `import { writeFileSync } from "node:fs"; writeFileSync(${
    JSON.stringify(box.path("ran"))
  }, "");
    export default { meta: { name: "mine" }, rules: {} };`;
  box.write("plugin.mjs", code);
  box.write(".oxlintrc.json", '{"jsPlugins": ["./plugin.mjs"]}');
  assert.deepEqual(brief(await agent.write("a.ts", "const idle = 1;\ndebugger;\n")), [
    "a.ts:2 no-debugger",
  ]);
  assert.deepEqual(brief(await agent.stop()), ["a.ts:1 no-unused-vars"]);
  assert.deepEqual(brief(await agent.write("b.js", "let = = 3")), ["b.js:1 syntax"]);
  assert.equal(box.exists("ran"), false);
  await box.exec(["oxlint", "a.ts"]);
  assert.equal(box.exists("ran"), true, "oxlint by itself does run the plugin");
});

test("the command lints many files at once, and what is staged rather than what is on disk", async ({ box }) => {
  const broken = { py: "print(x)\n", sh: "cd /x\n", ts: "debugger;\n" };
  for (const [ending, text] of Object.entries(broken)) {
    for (const name of "abc") box.write(`${name}.${ending}`, text);
  }
  await box.exec([
    "sh",
    "-c",
    "git init -q && git add . && for file in a.*; do echo > $file; done",
  ]);
  const found = async (...args) =>
    brief((await box.run(["nxtlint", ...args])).stdout.trim().split("\n"));
  const of = (name) => [`${name}.py:1 F821`, `${name}.sh:1 SC2164`, `${name}.ts:1 no-debugger`];
  assert.deepEqual(await found("."), [...of("b"), ...of("c")]);
  assert.deepEqual(await found("--staged"), [...of("a"), ...of("b"), ...of("c")]);
});
