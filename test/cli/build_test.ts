import assert from "node:assert/strict";
import { bash, Sandbox } from "../support/sandbox.ts";

function project(box: Sandbox, root: string) {
  const files = {
    "src/hooks/policy/hook.ts": `import { reason } from "zeta";\nimport "unused";
export default { event: "PreToolUse", run: () => ({ decision: "deny", reason }) };`,
    "node_modules/zeta/package.json":
      '{"name":"zeta","version":"2.0.0","license":"MIT","exports":{"import":"./z.mjs"}}',
    "node_modules/zeta/z.mjs": 'import word from "@a/word";\nexport const reason = word;',
    "node_modules/zeta/LICENSE.md": "Zeta's terms\r\n",
    "node_modules/@a/word/package.json": '{"name":"@a/word","version":"1.0.0","license":"ISC"}',
    "node_modules/@a/word/index.js": 'module.exports = require("path").basename("a/bundled");',
    "node_modules/unused/package.json": '{"name":"unused","sideEffects":false}',
    "node_modules/unused/index.js": "export const nothing = 1;",
  };
  for (const [name, text] of Object.entries(files)) box.write(`${root}/${name}`, text);
  return box.path(root);
}

Deno.test("build makes one module that runs alone, the same from any folder", async () => {
  using box = new Sandbox();
  const [one, other] = [project(box, "one"), project(box, "~/deeper/other")];
  assert.match(
    (await box.run(["build", "--out", box.hooksDirectory], { cwd: one })).stderr,
    /@a\/word@1.0.0 has no lic/,
  );
  await box.run(["build"], { cwd: other });
  for (const name of ["hook.mjs", "THIRD_PARTY_LICENSES.txt"]) {
    assert.equal(
      box.read(`${other}/dist/hooks/policy/${name}`),
      box.read(`${box.hooksDirectory}/policy/${name}`),
    );
  }
  assert.equal(
    box.read(`${box.hooksDirectory}/policy/THIRD_PARTY_LICENSES.txt`),
    "== @a/word@1.0.0 (ISC) ==\n\nThe package has no licence file.\n\n" +
      "== zeta@2.0.0 (MIT) ==\n\nZeta's terms\n",
  );
  Deno.removeSync(one, { recursive: true });
  assert.equal((await box.dispatch("before_tool", bash("ls"))).reason, "bundled");
});

Deno.test("build writes nothing on a dry run, or when one hook is not sound", async () => {
  using box = new Sandbox();
  project(box, ".");
  assert.match((await box.run(["build", "--dry-run"])).stdout, /would write .*policy\/hook\.mjs/);
  box.write("src/hooks/z.hook.ts", 'export default { event: "Stopp", run() {} };');
  const { code, stderr } = await box.run(["build"]);
  assert.match(stderr, /z\.hook\.ts: .*Did you mean "Stop"/);
  assert.deepEqual([code, box.exists("dist")], [1, false]);
});
