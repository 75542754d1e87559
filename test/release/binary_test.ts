// The executable from end to end. The release workflow names its own in NXTHOOKS_BINARY.
import assert from "node:assert/strict";
import { VERSION } from "../../src/core/version.ts";
import { which } from "../../src/system/which.ts";
import { bash, PROGRAM, Sandbox, write } from "../support/sandbox.ts";
import { compileOffline, withoutRuntimes } from "./binary.ts";
import { addGuard, assertGuarded, callWired, SETTINGS, succeeds } from "./wired.ts";

const RELEASED = Deno.env.get("NXTHOOKS_BINARY");

Deno.test("the executable installs, guards, upgrades and uninstalls with no Node or Deno on PATH", async (t) => {
  using box = new Sandbox({ homeName: "my home" });
  const older = RELEASED ? PROGRAM : [await compileOffline(box, "0.0.1")];
  const download = box.write(
    `~/Downloads/nxthooks${RELEASED?.endsWith(".exe") ? ".exe" : ""}`,
    "",
    0o755,
  );
  Deno.copyFileSync(RELEASED ?? await compileOffline(box), download);
  const installed = `${box.machine.folder("data")}/bin/nxthooks${
    Deno.build.os === "windows" ? ".cmd" : ""
  }`;
  withoutRuntimes(box);
  assert.deepEqual([which("node", box.machine), which("deno", box.machine)], [
    undefined,
    undefined,
  ]);
  const original = '{\n\t"model": "opus"\n}\n';
  box.write(SETTINGS, original);
  addGuard(box);

  await t.step("install, and a blocked call", async () => {
    await succeeds(box, [...older, "install"]);
    await assertGuarded(box);
  });

  if (!RELEASED) {
    await t.step("a newer command sees that the wired runtime is behind", async () => {
      assert.match((await box.exec([download, "verify"])).stdout, /0\.0\.1[^]*nxthooks install/);
    });
  }

  await t.step("an upgrade changes no settings, and outlives the download", async () => {
    const wired = box.read(SETTINGS);
    await succeeds(box, [download, "install"]);
    Deno.removeSync(download);
    assert.equal(box.read(SETTINGS), wired);
    assert.equal(await succeeds(box, [installed, "--version"]), `${VERSION}\n`);
    await assertGuarded(box);
  });

  await t.step("the built-ins are inside it", async () => {
    const token = ["ghp", "R8kq2Vx7LmZp4Tn9Wc3Hd6Yb1Fs5Gj0AeUi7"].join("_");
    assert.equal((await callWired(box, write("keys.txt", token))).permissionDecision, "deny");
    const call = write(box.path("a.yaml"), "a: 1\na: 2\n");
    await callWired(box, call);
    box.write("a.yaml", call.tool_input.content);
    assert.match(
      (await callWired(box, call, "PostToolUse")).additionalContext,
      /a\.yaml:2 duplicate-key/,
    );
    await succeeds(box, [installed, "undo", "--yes"]);
    assert.equal(box.exists("a.yaml"), false);
  });

  await t.step("it runs a typed hook", async () => {
    const source =
      'export default { event: "PreToolUse", run: (): object => ({ additionalContext: "typed" }) };';
    box.write(`${box.hooksDirectory}/note.hook.ts`, source);
    assert.equal((await callWired(box, bash("make test"))).additionalContext, "typed");
  });

  // Deno 1.41, which stands in for the base binary here, cannot load CommonJS in an executable.
  await t.step({
    name: "it runs a CommonJS hook",
    ignore: !RELEASED,
    async fn() {
      box.write(`${box.hooksDirectory}/node_modules/word/index.js`, 'module.exports = "package";');
      box.write(`${box.hooksDirectory}/before_tool/_near.js`, 'module.exports = "neighbour";');
      box.write(`${box.hooksDirectory}/before_tool/_child.js`, 'process.stdout.write("child");');
      const script = box.write(
        `${box.hooksDirectory}/before_tool/common.js`,
        `
const child = require("child_process").execFileSync(process.execPath, [__dirname + "/_child.js"]);
console.log("CTX:", require("./_near.js"), require("word"), String(child));`,
      );
      const { additionalContext } = await callWired(box, bash("make test"));
      assert.match(additionalContext, /neighbour package child/);
      Deno.removeSync(script);
    },
  });

  await t.step("doctor", async () => {
    await succeeds(box, [installed, "doctor"]);
  });

  await t.step("uninstall", async () => {
    await succeeds(box, [installed, "uninstall"]);
    assert.deepEqual([box.read(SETTINGS), box.exists(installed)], [original, false]);
  });
});
