// A plugin in Claude Code's format, in the real harnesses: added from git, and imported.
import assert from "node:assert/strict";
import { command, pluginHooks, Repository } from "../collections/support.ts";
import { Lab, shell } from "./rig/lab.ts";

const GUARD = `#!/bin/sh
grep -q forbidden || exit 0
echo ran >> "$CLAUDE_PLUGIN_DATA/log"
cat "$CLAUDE_PLUGIN_ROOT/why" >&2
exit 2
`;
const REASON = "The plugin refuses this file";
const MARKETPLACE = {
  ".claude-plugin/marketplace.json": JSON.stringify({
    name: "acme",
    owner: { name: "Acme" },
    plugins: [{ name: "guard", source: "./plugins/guard" }],
  }),
  "plugins/guard/.claude-plugin/plugin.json": JSON.stringify({ name: "guard", version: "1.0.0" }),
  "plugins/guard/hooks/hooks.json": pluginHooks(command('"${CLAUDE_PLUGIN_ROOT}"/guard.sh')),
  "plugins/guard/guard.sh": GUARD,
  "plugins/guard/why": REASON,
};

async function assertGuarded(lab: Lab) {
  const outcome = await lab.turn({ steps: [shell("touch forbidden"), shell("touch allowed")] });
  lab.assertAbsent("forbidden");
  lab.assertExists("allowed");
  assert.ok(JSON.stringify(lab.model.requests).includes(REASON), `${outcome}`);
}

for (const id of ["codex", "pi"]) {
  Deno.test(`a Claude Code plugin guards ${id} after one add`, async () => {
    await using lab = await Lab.open(id);
    const market = await Repository.create(lab.box, "market", MARKETPLACE);
    await lab.nxthooks(["install", "--approve"]);
    await lab.nxthooks(["add", "--yes", `file://${market.path}`]);
    await assertGuarded(lab);
  });
}

Deno.test("a plugin that Claude Code has installed is imported, and still runs once", async () => {
  await using lab = await Lab.open("claude-code");
  const { box } = lab;
  const market = await Repository.create(box, "market", MARKETPLACE);
  for (const args of [["marketplace", "add", market.path], ["install", "guard@acme"]]) {
    const { code, stdout, stderr } = await box.exec(["claude", "plugin", ...args]);
    assert.equal(code, 0, stdout + stderr);
  }
  await lab.nxthooks(["install"]);
  await lab.nxthooks(["import", "--yes"]);
  await assertGuarded(lab);
  const log = "~/.claude/plugins/data/guard-acme/log";
  assert.equal(box.read(log), "ran\n");

  const call = { tool_name: "Bash", tool_input: { command: "touch forbidden" } };
  assert.equal((await box.dispatch("before_tool", call, { harness: "codex" })).reason, REASON);
  assert.equal(box.read(log), "ran\nran\n");
});
