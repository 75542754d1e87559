import assert from "node:assert/strict";
import { which } from "../../src/system/which.ts";
import { bash, type Sandbox } from "../support/sandbox.ts";

export const SETTINGS = "~/.claude/settings.json";

export async function succeeds(box: Sandbox, command: string[], options = {}) {
  const { code, stdout, stderr } = await box.exec(command, options);
  assert.equal(code, 0, `${command.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

/**
 * Runs the command in Claude Code's settings as Claude Code would, and gives its answer's
 * `hookSpecificOutput`.
 */
export async function callWired(box: Sandbox, payload, event = "PreToolUse") {
  const { command } = JSON.parse(box.read(SETTINGS)!).hooks[event][0].hooks[0];
  const stdin = JSON.stringify({
    session_id: "s1",
    cwd: box.project,
    hook_event_name: event,
    ...payload,
  });
  const shell = Deno.build.os === "windows" ? which("bash", box.machine)! : "/bin/sh";
  const stdout = await succeeds(box, [shell, "-c", command], { stdin });
  return JSON.parse(stdout || "{}").hookSpecificOutput ?? {};
}

/** A script, so that the installed program has to start a process too. */
export function addGuard(box: Sandbox) {
  box.hook("no-deploys", {
    script: 'if grep -q "make deploy"; then echo "Deploys are frozen" >&2; exit 2; fi',
  });
}

export async function assertGuarded(box: Sandbox) {
  const refused = await callWired(box, bash("make deploy"));
  assert.equal(refused.permissionDecision, "deny");
  assert.match(refused.permissionDecisionReason, /Deploys are frozen/);
  assert.deepEqual(await callWired(box, bash("make test")), {});
}
