import assert from "node:assert/strict";
import { loadDirectory } from "../../src/directory/load.ts";
import { toBytes } from "../../src/system/files.ts";
import claudeCode from "../support/harnesses/claude_code.ts";
import type { Effect } from "../support/harnesses/model.ts";
import { PROGRAM, type Sandbox } from "../support/sandbox.ts";

export const posix = { ignore: Deno.build.os === "windows" };

export async function withoutBuiltins(box: Sandbox): Promise<void> {
  const { hooks } = await loadDirectory(box.machine);
  const builtins = hooks.filter(({ tier }) => tier === "builtin");
  box.config(
    builtins.map(({ name }) => `[hooks.${JSON.stringify(name)}]\nenabled = false\n`).join(""),
  );
}

const MEASURE = `import os, resource, subprocess, sys
code = subprocess.call(sys.argv[1:])
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), file=sys.stderr)
sys.exit(code)`;

/**
 * Far above what is usual, and far below what quadratic work takes. Processor time does not grow
 * with the load.
 */
const MAX_SECONDS = 15;

/**
 * What Claude Code does about one event, which must be answered within the caps. `before` is a
 * shell command.
 */
export async function effectOf(
  box: Sandbox,
  payload: object | string,
  { event = "before_tool", mostMb = 250, before = ":" } = {},
): Promise<Effect> {
  const stdin = typeof payload === "string"
    ? payload
    : JSON.stringify({ session_id: "s1", cwd: box.project, ...payload });
  const command = ["sh", "-c", `${before}; exec "$@"`, "sh", ...dispatchCommand(event)];
  const reply = await box.exec(["python3", "-c", MEASURE, ...command], { stdin });
  assert.equal(reply.code, 0, reply.stderr);
  const [seconds, megabytes] = reply.stderr.trim().split("\n").pop()!.split(" ").map(Number);
  assert(seconds < MAX_SECONDS && megabytes < mostMb, `it took ${seconds} s and ${megabytes} MB`);
  return claudeCode.read(reply, event, payload);
}

export function dispatchCommand(event: string): string[] {
  return [...PROGRAM, "dispatch", "--harness", "claude-code", "--out", "native", event];
}

/** Starts a dispatch, to be killed. */
export async function startDispatch(box: Sandbox, payload: object): Promise<Deno.ChildProcess> {
  const [program, ...args] = dispatchCommand("before_tool");
  const pipes = { stdin: "piped", stdout: "null", stderr: "null" } as const;
  const child = new Deno.Command(program, {
    args,
    cwd: box.project,
    env: box.env,
    clearEnv: true,
    ...pipes,
  }).spawn();
  await ReadableStream.from([
    toBytes(JSON.stringify({ session_id: "s1", cwd: box.project, ...payload })),
  ]).pipeTo(
    child.stdin,
  );
  return child;
}

export function journalOf(box: Sandbox) {
  const lines = box.read(`${box.machine.folder("state")}/journal/claude-code.jsonl`)!.split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}
