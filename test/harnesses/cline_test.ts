// Cline's second wiring: a hook file for each event, which its editor extension and its CLI run.
import assert from "node:assert/strict";
import { remove } from "../../src/system/files.ts";
import { subject } from "../support/harnesses/mod.ts";
import { PROJECT } from "../support/harnesses/model.ts";
import { Sandbox } from "../support/sandbox.ts";

const ignore = Deno.build.os === "windows";
const HOOK_FILE = "~/Documents/Cline/Hooks/PreToolUse";
const PLUGIN = "~/.cline/plugins/nxthooks.ts";
const { model, payloads } = subject("cline");

async function isBlocked(box: Sandbox, fixture: string): Promise<boolean> {
  const stdin = JSON.stringify(payloads[fixture]).replaceAll(PROJECT, box.project);
  const reply = await box.exec([box.path(HOOK_FILE)], { stdin });
  return model.read(reply, "before_tool", payloads[fixture]).block === "No shell.";
}

Deno.test("cline: the hook file guards the editor, and the CLI where it lacks the plugin", {
  ignore,
}, async () => {
  using box = new Sandbox();
  box.write("~/.vscode/extensions/saoudrizwan.claude-dev-4.0.0/package.json", "{}");
  box.hook("no-shell", { matchers: ["Bash"], block: "No shell." });
  assert.equal((await box.run(["install"])).code, 0);
  assert.ok(await isBlocked(box, "editor-PreToolUse-shell"));
  assert.ok(!await isBlocked(box, "cli-PreToolUse"), "the plugin judges this call already");

  const disabled = JSON.stringify({ disabledPlugins: [box.path(PLUGIN)] });
  const settings = box.write("~/.cline/data/settings/global-settings.json", disabled);
  assert.ok(await isBlocked(box, "cli-PreToolUse"));
  remove(settings);

  // The extension switches a hook off in this way.
  Deno.chmodSync(box.path(HOOK_FILE), 0o644);
  const { code, stdout } = await box.run(["verify"]);
  assert.equal(code, 1);
  assert.match(stdout, /PreToolUse: before_tool altered/);
});

Deno.test("cline: a user's hook file of our name is left, and reported", { ignore }, async () => {
  using box = new Sandbox();
  const theirs = "#!/bin/sh\necho mine\n";
  box.write(HOOK_FILE, theirs, 0o755);
  const { code, stdout } = await box.run(["install"]);
  assert.equal(code, 1);
  assert.match(stdout, /PreToolUse: it is not ours/);
  assert.ok(box.exists(PLUGIN));
  await box.run(["uninstall"]);
  assert.deepEqual([box.read(HOOK_FILE), box.exists(PLUGIN)], [theirs, false]);
});
