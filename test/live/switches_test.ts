// Settings under which a harness runs none of our hooks. `verify` must fail exactly when the real
// program goes unguarded.
import assert from "node:assert/strict";
import claudeCode from "../../src/harnesses/claude_code/mod.ts";
import codex from "../../src/harnesses/codex/mod.ts";
import { remove } from "../../src/system/files.ts";
import claudeCodeDriver from "./drivers/claude_code.ts";
import codexDriver from "./drivers/codex.ts";
import { Lab, shell } from "./rig/lab.ts";

function adding(handler: Record<string, unknown>) {
  return (text: string): string => {
    const settings = JSON.parse(text);
    settings.hooks.PreToolUse.push({ hooks: [{ type: "command", command: "true", ...handler }] });
    return JSON.stringify(settings);
  };
}

const switchingOff = (text: string): string =>
  JSON.stringify({ ...JSON.parse(text), disableAllHooks: true });

type Case = readonly [
  name: string,
  guarded: boolean,
  file: string,
  change: (text: string) => string,
];

const CLAUDE_CODE: Case[] = [
  ["a fractional timeout", true, "~/.claude/settings.json", adding({ timeout: 1.5 })],
  ["a timeout in quotes", false, "~/.claude/settings.json", adding({ timeout: "5" })],
  ["an unknown type", false, "~/.claude/settings.json", adding({ type: "script" })],
  ["a byte order mark", true, "~/.claude/settings.json", (text) => `\uFEFF${text}`],
  ["the user's switch", false, "~/.claude/settings.json", switchingOff],
  ["the project's switch", false, ".claude/settings.json", switchingOff],
  ["the project's local switch", false, ".claude/settings.local.json", switchingOff],
];

const CODEX: Case[] = [
  ["an unknown key in a handler", true, "~/.codex/hooks.json", adding({ note: "mine" })],
  ["a fractional timeout", false, "~/.codex/hooks.json", adding({ timeout: 1.5 })],
  ["a timeout in quotes", false, "~/.codex/hooks.json", adding({ timeout: "5" })],
  ["an HTTP handler", false, "~/.codex/hooks.json", adding({ type: "http" })],
  ["a handler with no command", false, "~/.codex/hooks.json", adding({ command: undefined })],
  ["the switch", false, "~/.codex/config.toml", (text) => `features.hooks = false\n${text}`],
];

for (
  const [harness, driver, cases] of [[claudeCode, claudeCodeDriver, CLAUDE_CODE], [
    codex,
    codexDriver,
    CODEX,
  ]] as const
) {
  Deno.test(`verify knows when ${harness.id} runs no hook`, async (test) => {
    await using lab = new Lab(harness, driver, false);
    await lab.nxthooks(["install", "--approve"]);
    for (const [name, guarded, file, change] of cases) {
      const original = lab.box.read(file);
      await lab.play(test, name, async () => {
        lab.box.write(file, change(original ?? "{}"));
        const outcome = await lab.turn({ steps: [shell("echo hello")] });
        assert.equal(outcome.heard("before_tool").length > 0, guarded, `${outcome}`);
        await lab.nxthooks(["verify"], guarded ? 0 : 1);
      });
      if (original === undefined) remove(lab.box.path(file));
      else lab.box.write(file, original);
    }
  });
}
