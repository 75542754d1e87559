// Cline's second wiring: a hook file for each event, which its editor extension and its CLI run.
import assert from "node:assert/strict";
import { remove } from "../../src/system/files.ts";
import { describeMachine } from "../../src/system/machine.ts";
import { subject } from "../support/harnesses/mod.ts";
import { PROJECT } from "../support/harnesses/model.ts";
import { Sandbox } from "../support/sandbox.ts";

const ignore = Deno.build.os === "windows";
const HOOK_FILE = "~/Documents/Cline/Hooks/PreToolUse";
const PLUGIN = "~/.cline/plugins/nxthooks.ts";
const { harness, model, payloads } = subject("cline");

async function isBlocked(box: Sandbox, fixture: string, file = HOOK_FILE): Promise<boolean> {
  const stdin = JSON.stringify(payloads[fixture]).replaceAll(PROJECT, box.project);
  const reply = await box.exec([box.path(file)], { stdin });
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
  for (const call of ["first", "second"]) {
    assert.ok(await isBlocked(box, "cli-PreToolUse"), `the plugin has not loaded: ${call} call`);
  }
  const session_id = payloads["cli-PreToolUse"].sessionContext.rootSessionId;
  await box.native("prompt_submit", { session_id }, { harness: "cline" });
  for (const call of ["first", "second"]) {
    assert.ok(!await isBlocked(box, "cli-PreToolUse"), `the plugin judges the ${call} call`);
  }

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

Deno.test("cline: hook files also go where the extension has found the documents", () => {
  for (
    const [os, setting, documents] of [
      ["linux", undefined, "~"],
      ["linux", "$HOME/", "~"],
      ["linux", "$HOME/my \\$ papers", "~/my $ papers"],
      ["windows", undefined, "~/OneDrive/Documents"],
    ] as const
  ) {
    using box = new Sandbox();
    box.env.OneDrive = box.path("~/OneDrive");
    if (setting) box.write("~/.config/user-dirs.dirs", `# Mine\nXDG_DOCUMENTS_DIR="${setting}"\n`);
    const folders = () =>
      harness.setup(describeMachine(os, (name) => box.env[name])).hookFiles!
        .map(({ file }) => file("Stop").replace(box.home, "~").split("/Cline/Hooks/")[0]);
    assert.deepEqual(folders(), ["~/Documents"]);
    box.write(`${documents}/Cline/Rules/mine.md`, "");
    assert.deepEqual(folders(), ["~/Documents", documents]);
  }
});

Deno.test("cline: verify, install and uninstall follow a moved documents folder", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  using box = new Sandbox();
  box.write(`${box.bin}/cline`, "", 0o755);
  box.hook("no-shell", { matchers: ["Bash"], block: "No shell." });
  await box.run(["install"]);
  box.write("~/.config/user-dirs.dirs", `XDG_DOCUMENTS_DIR="${box.root}/Dokumente"\n`);
  box.write("../Dokumente/Cline/Rules/mine.md", "");
  assert.equal((await box.run(["verify"])).code, 1);
  assert.equal((await box.run(["install"])).code, 0);
  const file = "../Dokumente/Cline/Hooks/PreToolUse";
  assert.ok(await isBlocked(box, "editor-PreToolUse-shell", file));
  await box.run(["uninstall"]);
  assert.deepEqual(box.machine.namesIn(box.path("../Dokumente/Cline")), ["Rules"]);
  assert.ok(!box.exists("~/Documents"));
});

Deno.test("cline: its commands are PowerShell on Windows, and bash elsewhere", () => {
  const dialectsOn = (os, commands) => {
    const payload = { ...model.shell(""), args: { commands } };
    const { tool } = harness.decode(payload, "before_tool", describeMachine(os, () => "/home/a"));
    return tool.uses.map(({ shell }) => shell.dialect);
  };
  assert.deepEqual(dialectsOn("windows", ["a"]), ["powershell"]);
  assert.deepEqual(dialectsOn("windows", ["a", "b"]), ["powershell", "powershell"]);
  assert.deepEqual(dialectsOn("linux", ["a"]), ["bash"]);
});
