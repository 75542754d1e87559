import assert from "node:assert/strict";
import { bash, Sandbox } from "../support/sandbox.ts";

function withoutNode() {
  const box = new Sandbox();
  box.env.PATH = box.bin;
  box.config('[hooks."before_tool/a"]\ntimeout_ms = 60000\nargs = ["one"]');
  box.write(
    `${box.hooksDirectory}/node_modules/word/index.js`,
    'module.exports = require("path").basename("a/no");',
  );
  return box;
}

async function reasonOf(box: Sandbox, name: string, text: string, env = {}) {
  box.write(`${box.hooksDirectory}/before_tool/${name}`, text);
  return (await box.dispatch("before_tool", bash("ls"), { env })).reason;
}

Deno.test("a CommonJS script runs as the main module, with no Node", async () => {
  using box = withoutNode();
  const script = `#!/usr/bin/env node
let text = "";
if (require.main === module) process.stdin.on("data", (chunk) => text += chunk).on("end", () => {
  console.error(require("word"), JSON.parse(text).tool_name, process.argv[2], process.env.DENO_DIR);
  process.exitCode = 2;
});`;
  assert.equal(
    await reasonOf(box, "a.js", script, { NXTHOOKS_USER_DENO_DIR: "theirs" }),
    "no Bash one theirs",
  );
});

Deno.test("a TypeScript script finds packages and itself, and follows its helper", async () => {
  using box = withoutNode();
  const script = `import fs from "fs";
import word from "word";
import { more } from "./_more.js";
const own: boolean = fs.existsSync(new URL("_more.ts", import.meta.url));
if (import.meta.main)
  setTimeout(() => (console.error(word, more, own, Deno.args[0]), Deno.exit(2)), 1);`;
  box.write(`${box.hooksDirectory}/before_tool/_more.ts`, "export const more = 1;");
  assert.equal(await reasonOf(box, "a.ts", script), "no 1 true one");
  assert.equal(await reasonOf(box, "_more.ts", "export const more = 22;"), "no 22 true one");
});

Deno.test("a script that does not parse is a failure that names the line", async () => {
  using box = withoutNode();
  box.write(`${box.hooksDirectory}/before_tool/a.js`, "\nconst = 1;");
  const { verdict, alerts } = await box.dispatch("before_tool", bash("ls"));
  assert.equal(verdict, "allow");
  assert.match(alerts[0], /a\.js: line 2/);
});

Deno.test("a CommonJS script may import a package, and is still the main module", async () => {
  using box = withoutNode();
  const script = `if (require.main === module) import("word").then((word) => {
  console.error(word.default, require("path").basename(__filename));
  process.exitCode = 2;
});`;
  assert.equal(await reasonOf(box, "a.cjs", script), "no a.cjs");
});

Deno.test("a script's path alone runs it, as when a hook starts process.execPath", async () => {
  using box = withoutNode();
  const { stdout } = await box.run([box.write("own.js", "console.log(process.argv[2])"), "hi"]);
  assert.equal(stdout, "hi\n");
});
