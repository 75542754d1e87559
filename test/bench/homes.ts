// Throwaway homes in which nxthooks or a peer is really installed, and the command that Claude Code would run there.
import assert from "node:assert/strict";
import { stat } from "../../src/system/files.ts";
import { CACHE, PYTHON_NXTHOOKS } from "../live/rig/programs.ts";
import { Sandbox } from "../support/sandbox.ts";
import type { Subject } from "./timing.ts";

const SAFETY_NET = `${CACHE}/cc-safety-net`;
const BUILTINS = ["secret-scan", "self-guard", "snapshot-save", "nxtlint"];
const boxes: Sandbox[] = [];

export async function installSafetyNet() {
  if (stat(`${SAFETY_NET}/node_modules`)) return;
  const args = [
    "install",
    "--prefix",
    SAFETY_NET,
    "--no-audit",
    "--no-fund",
    "cc-safety-net@2.4.5",
  ];
  assert((await new Deno.Command("npm", { args }).spawn().status).success);
}

export function newBox() {
  boxes.push(new Sandbox());
  return boxes.at(-1)!;
}

export function removeBoxes() {
  for (const box of boxes.splice(0)) box[Symbol.dispose]();
}

export async function ourHome(builtins: readonly string[] = [], harness = "claude-code") {
  const box = newBox();
  box.env.PATH += `:${CACHE}/venv/bin`;
  assert.equal((await box.run(["install", "--approve", "--harnesses", harness])).code, 0);
  box.config(
    BUILTINS.filter((name) => !builtins.includes(name)).map((name) =>
      `[hooks.${name}]\nenabled = false\n`
    ).join(""),
  );
  return box;
}

export async function pythonHome(builtins: readonly string[] = [], harness = "claude-code") {
  const box = newBox();
  box.env.PATH = `${PYTHON_NXTHOOKS}/bin:${box.env.PATH}:${CACHE}/venv/bin`;
  // It wires an event only when a hook asks for it with no matcher.
  box.hook("wire-everything", { script: "true", events: ["before_tool", "after_tool"] });
  await box.exec([`${PYTHON_NXTHOOKS}/bin/nxthooks`, "install", "--harnesses", harness]);
  Deno.removeSync(`${box.hooksDirectory}/wire-everything.toml`);
  for (const name of BUILTINS.filter((each) => !builtins.includes(each))) {
    box.hook(name, { script: "true", policy: "off" });
  }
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
    command: ["/bin/sh", "-c", hooks[event][0].hooks[0].command],
    cwd: box.project,
    env,
    stdin: payloadOf(box, call, event),
    prints,
  };
}

/** Started the quickest way there is: straight from Node, with no npx. */
export function safetyNet(call: object, prints: RegExp): Subject {
  const box = newBox();
  const script = `${SAFETY_NET}/node_modules/cc-safety-net/dist/bin/cc-safety-net.js`;
  const command = ["/bin/sh", "-c", `${CACHE}/node/bin/node ${script} hook -cc`];
  return { command, cwd: box.project, env: box.env, stdin: payloadOf(box, call), prints };
}

/** An empty script on the same runtime, with no shell before it. */
export function floor(): Subject {
  const box = newBox();
  // A copy, as an install makes: a freshly written executable starts differently from one that has long been cached.
  const deno = `${box.bin}/deno`;
  Deno.copyFileSync(Deno.execPath(), deno);
  const command = [deno, "run", "--no-config", "--no-lock", "--no-npm", box.write("empty.js", "")];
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
