// Throwaway homes in which nxthooks or a peer is really installed, and the command that Claude Code
// would run there.
import assert from "node:assert/strict";
import { loadDirectory } from "../../src/directory/load.ts";
import { which } from "../../src/system/which.ts";
import { CACHE } from "../live/rig/programs.ts";
import { PROGRAM, Sandbox } from "../support/sandbox.ts";
import type { Subject } from "./timing.ts";

const boxes: Sandbox[] = [];

/** An executable of ours, and an empty script that was compiled in the same way. */
export interface Compiled {
  executable: string;
  empty: string;
}

let compiled: Compiled | undefined;

/** Times the compiled form in place of the bundle while `action` runs. */
export async function withCompiled(files: Compiled, action: () => Promise<unknown>) {
  compiled = files;
  await action().finally(() => {
    compiled = undefined;
  });
}

export function newBox() {
  boxes.push(new Sandbox());
  return boxes.at(-1)!;
}

export function removeBoxes() {
  for (const box of boxes.splice(0)) box[Symbol.dispose]();
}

/** With `builtins`, only those stay on. Without it, the settings are the default ones. */
export async function ourHome(builtins?: readonly string[], harness = "claude-code") {
  const box = newBox();
  if (Deno.build.os === "linux") box.env.PATH += `:${CACHE}/venv/bin`;
  const program = compiled ? [compiled.executable] : PROGRAM;
  const { code, stderr } = await box.exec([
    ...program,
    "install",
    "--approve",
    "--harnesses",
    harness,
  ]);
  assert.equal(code, 0, stderr);
  if (!builtins) return box;
  const off = (await loadDirectory(box.machine)).hooks.filter(({ name }) =>
    !builtins.includes(name)
  );
  box.config(off.map(({ name }) => `[hooks.${name}]\nenabled = false\n`).join(""));
  return box;
}

export function payloadOf(box: Sandbox, call: object, event = "PreToolUse") {
  const common = {
    session_id: "bench",
    tool_use_id: "call-ROUND",
    cwd: box.project,
    transcript_path: `${box.root}/transcript.jsonl`,
  };
  return JSON.stringify({ ...common, hook_event_name: event, ...call });
}

export function wired(box: Sandbox, call: object, prints: RegExp, event = "PreToolUse"): Subject {
  const { hooks } = JSON.parse(
    box.read("~/.claude/settings.json") ?? box.read("~/.codex/hooks.json")!,
  );
  const { DENO_DIR: _, ...env } = box.env;
  return {
    command: [
      Deno.build.os === "windows" ? which("bash", box.machine)! : "/bin/sh",
      "-c",
      hooks[event][0].hooks[0].command,
    ],
    cwd: box.project,
    env,
    stdin: payloadOf(box, call, event),
    prints,
  };
}

/** An empty script on the same runtime, with no shell before it. */
export function floor(): Subject {
  const box = newBox();
  // A copy, as an install makes: a freshly written executable starts differently from one that has
  // long been cached.
  const copy = `${box.bin}/floor${Deno.build.os === "windows" ? ".exe" : ""}`;
  Deno.copyFileSync(compiled?.empty ?? Deno.execPath(), copy);
  const script = ["run", "--no-config", "--no-lock", "--no-npm", box.write("empty.js", "")];
  const command = [copy, ...compiled ? [] : script];
  return { command, cwd: box.project, env: box.env, prints: /^$/ };
}

/** A committed repository of small source files, fifty to a folder. */
export async function fillProject(box: Sandbox, files: number) {
  for (let at = 0; at < files; at++) {
    box.write(`src/m${Math.floor(at / 50)}/f${at}.txt`, `line ${at}\n`.repeat(100));
  }
  const git = (...args: string[]) =>
    box.exec([
      "git",
      "-c",
      "user.name=b",
      "-c",
      "user.email=b@example.com",
      "-c",
      "gc.auto=0",
      ...args,
    ]);
  for (const args of [["init"], ["add", "."], ["commit", "-qm", "start"]]) {
    assert.equal((await git(...args)).code, 0);
  }
}
