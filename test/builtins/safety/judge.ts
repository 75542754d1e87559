// Judges calls with one built-in, in this process. No command is ever run.
import assert from "node:assert/strict";
import { createDecider } from "../../../src/dispatch/dispatch.ts";
import type { Machine } from "../../../src/system/machine.ts";
import { bash, Sandbox } from "../../support/sandbox.ts";

export type ToolPayload = { tool_name: string; tool_input: Record<string, unknown> };

export const powershell = (command: string) => ({
  tool_name: "PowerShell",
  tool_input: { command },
});

/** Gives the named built-ins' answer to a shell command or a call, as Claude Code would send it. */
export function createJudge(machine: Machine, project: string, names = ["safety"]) {
  const decide = createDecider(machine);
  return async (call: string | ToolPayload, cwd = project) => {
    const tool = typeof call === "string" ? bash(call) : call;
    const { verdict, runs, fault } = await decide({
      harness: "claude-code",
      event: "before_tool",
      payload: { session_id: "s1", cwd, hook_event_name: "PreToolUse", ...tool },
      // Snapshots store nothing in a dry run, and safety asks whether they are on.
      chooseHooks: (hooks) =>
        hooks.filter(({ name }) => [...names, "snapshot-save"].includes(name)),
    });
    const answer = runs.find(({ hook }) => names.includes(hook.name))?.raw;
    const failure = fault ?? answer?.failure?.detail;
    return {
      decision: verdict.decision,
      reason: verdict.reason,
      matched: answer?.matched,
      failure,
    };
  };
}

export async function git(box: Sandbox, ...args: string[]) {
  const identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"];
  const { code, stderr } = await box.exec(["git", ...identity, ...args]);
  assert.equal(code, 0, stderr);
}

/** Makes the project a repository with one commit and, unless `clean`, uncommitted work. */
export async function startRepository(box: Sandbox, { clean = false } = {}) {
  box.write("src/app.py", "print(1)\n");
  box.write("README.md", "A project\n");
  box.write(".gitignore", "data/\nnode_modules/\n.env\n");
  await git(box, "init", "-q");
  await git(box, "add", ".");
  await git(box, "commit", "-qm", "Start");
  if (clean) return;
  box.write("src/app.py", "print(2)\n");
  box.write("notes.txt", "new\n");
}

/** A repository with a `data/large.bin` that is too large for undo to bring back. */
export async function startWithLargeFile(box: Sandbox) {
  await startRepository(box);
  box.config("[snapshots]\nmax_file_mb = 0.01\n");
  box.write("data/large.bin", "x".repeat(50_000));
}

/** One command on each line, with `⏎` for a line break within a command. */
export function lines(text: string) {
  return text.split("\n").map((line) => line.trim().replaceAll("⏎", "\n")).filter(Boolean);
}

type Calls = readonly (string | ToolPayload)[];

/** Asserts which calls are blocked, ask or pass. A stop must be by `rule`, if that is given. */
export async function assertAnswers(
  judge: ReturnType<typeof createJudge>,
  { rule, ...wanted }: { rule?: string; block?: Calls; ask?: Calls; pass?: Calls },
) {
  const wrong = [];
  for (const [want, calls] of Object.entries(wanted)) {
    for (const call of calls) {
      const { decision = "pass", matched = "", reason, failure } = await judge(call);
      const byOtherRule = rule && decision !== "pass" && !matched.startsWith(`${rule}: `);
      if (decision === want && !byOtherRule && !failure) continue;
      wrong.push(`${JSON.stringify(call)}: ${decision}, not ${want}. ${failure ?? reason}`);
    }
  }
  assert(wrong.length === 0, `\n${wrong.join("\n")}`);
}
