// What needs the bundler or starts the program again, from a true executable with no Node.
import assert from "node:assert/strict";
import { bash, Sandbox } from "../support/sandbox.ts";
import { compileOffline, withoutRuntimes } from "./binary.ts";

Deno.test("the executable builds a typed hook, and runs it and scripts in JavaScript", async () => {
  using box = new Sandbox({ homeName: "my home" });
  const binary = Deno.env.get("NXTHOOKS_BINARY") ?? await compileOffline(box);
  withoutRuntimes(box);
  box.write("node_modules/word/index.js", 'module.exports = require("path").basename("a/typed");');
  box.write(
    "src/hooks/policy/hook.ts",
    'import reason from "word";\nexport default { event: "PreToolUse", run: () => ({ decision: "deny", reason }) };',
  );
  const built = await box.exec([binary, "build", "--out", box.hooksDirectory]);
  assert.equal(built.code, 0, built.stderr);
  box.write(
    `${box.hooksDirectory}/before_tool/a.js`,
    'require("fs").writeSync(2, "common"); process.exit(2);',
  );
  box.write(
    `${box.hooksDirectory}/before_tool/b.ts`,
    'console.error("module" as string); Deno.exit(2);',
  );
  box.config('[hooks."before_tool/b"]\ntimeout_ms = 60000');

  const stdin = JSON.stringify({ cwd: box.project, ...bash("ls") });
  const { stdout } = await box.exec(
    [binary, "dispatch", "--harness", "claude-code", "before_tool"],
    { stdin },
  );
  assert.equal(JSON.parse(stdout).reason, "common\n\nmodule\n\ntyped", stdout);
});
