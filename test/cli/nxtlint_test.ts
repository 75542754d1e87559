import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("nxtlint prints each finding with its absolute path, and exits 1", async () => {
  using box = new Sandbox();
  for (const name of ["conf/bad.json", "conf/node_modules/bad.json"]) box.write(name, "[1 2]");
  box.write("good.toml", "a = 1");
  assert.deepEqual(await box.run(["nxtlint", "conf", "good.toml"]), {
    code: 1,
    stdout: `${box.project}/conf/bad.json:1 syntax Comma expected\n`,
    stderr: "\nnxtlint: 1 finding(s).\n",
  });
  assert.deepEqual(await box.run(["nxtlint", "good.toml"]), { code: 0, stdout: "", stderr: "" });
});

Deno.test("nxtlint says what it could not lint, and exits 0", async () => {
  using box = new Sandbox();
  box.write("a.py", "x");
  const { code, stdout, stderr } = await box.run(["nxtlint", "a.py", "gone.py", "--staged"], {
    env: { PATH: box.bin },
  });
  assert.deepEqual([code, stdout], [0, ""]);
  assert.deepEqual(stderr.trimEnd().split("\n"), [
    `nxtlint: ${box.project}/gone.py does not exist`,
    "nxtlint: Cannot read what is staged: git is not installed, or is not on PATH",
    "nxtlint: ruff is not on PATH",
  ]);
});

Deno.test("--staged reads the index, and a folder leaves out what git ignores", async () => {
  using box = new Sandbox();
  await box.exec(["git", "init", "-q"]);
  box.write("sub/staged é.json", "[1 2]");
  box.write("later.json", "[]");
  box.write(".gitignore", "ignored.json");
  await box.exec(["git", "add", "."]);
  box.write("sub/staged é.json", "[]");
  for (const name of ["later.json", "ignored.json"]) box.write(name, "[1 2]");
  const paths = async (...args) =>
    JSON.parse((await box.run(["nxtlint", "--json", ...args])).stdout).findings.map(({ path }) =>
      path
    );
  assert.deepEqual(await paths("--staged", "--cwd", "sub"), [box.path("sub/staged é.json")]);
  assert.deepEqual(await paths("."), [box.path("later.json")]);
});
