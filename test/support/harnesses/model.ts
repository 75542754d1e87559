// A model says what a harness sends, loads and obeys. It is written from what is known of the harness, never from our adapter.
import type { EventName } from "../../../src/core/events.ts";
import type { Reply } from "../../../src/harnesses/harness.ts";

// deno-lint-ignore no-explicit-any
export type Json = any;

/** What the harness does about a reply. What does not happen is left out. */
export interface Effect {
  /** The reason. On a stop event, the turn goes on with it. */
  block?: string;
  ask?: string;
  /** The user's own approval is skipped. */
  approve?: true;
  /** The native arguments that run in place of the call's own. */
  args?: unknown;
  /** What the model gets in place of the tool's output. */
  output?: string;
  context?: string;
  halt?: string;
  message?: string;
}

/** A command that the harness would run, and how long it would wait for it. */
export interface Registered {
  command: string;
  seconds: number;
}

export interface Model {
  /**
   * For each payload in test/fixtures/payloads/<id>: the event that it is wired to, and some keys of its envelope.
   * `ignore` and `cannot` are the call's; `uses` lists `[tool_name, tool_input]` for a patch or a batch.
   */
  fixtures: Record<string, [wired: EventName, expected: Record<string, unknown>]>;
  /** before_tool payloads, in PROJECT. */
  shell(command: string): Json;
  write(path: string, content: string): Json;
  /** Absent where an edit arrives as a write of the whole file. */
  edit?(path: string, before: string, after: string): Json;
  read(reply: Reply, event: EventName, payload: Json): Effect;
  /** A command harness's hooks for a native event. `file` reads a path under the home. */
  registered?(native: string, file: (path: string) => string | undefined): Registered[];
}

export const HOME = "/home/user";
export const PROJECT = `${HOME}/project`;
export const FILE = `${PROJECT}/a.txt`;

/** The calls that the fixtures make, as every hook should see them. */
export const bash = (command: string) => ({ tool_name: "Bash", tool_input: { command } });
export const READ = { tool_name: "Read", tool_input: { file_path: FILE }, files: [{ path: FILE, action: "read" }] };
export const WRITE = {
  tool_name: "Write",
  tool_input: { file_path: FILE, content: "hello\n" },
  files: [{ path: FILE, action: "write" }],
};
export const EDIT = {
  tool_name: "Edit",
  tool_input: { file_path: FILE, old_string: "hello", new_string: "bye" },
  files: [{ path: FILE, action: "edit" }],
};
export const DELETE = { tool_name: "Edit", files: [{ path: FILE, action: "delete" }] };
export const ECHO = { tool_name: "mcp__demo__echo", tool_input: { text: "hi" } };
export const PROMPT = { prompt: "Do the task." };
export const FAILED = { event: "after_tool_failure", success: false };
export const IGNORED = { ignore: true };

/** A before_tool payload with Claude Code's keys. */
export function toolUse(tool_name: string, tool_input: unknown): Json {
  return { session_id: "s1", cwd: PROJECT, tool_name, tool_input };
}

/** Undefined for text that is not JSON. */
export function parsed(text: string | undefined): Json {
  try {
    return JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
}

export function withoutComments(text = ""): string {
  return text.replace(/^\s*\/\/.*$/gm, "");
}

/** Keeps what happened: `{ block: denied && reason }` has no block unless `denied`. */
export function effect(parts: Record<string, unknown>): Effect {
  return Object.fromEntries(Object.entries(parts).filter(([, value]) => value !== undefined && value !== false));
}

export function on(event: EventName, ...events: EventName[]): boolean {
  return events.includes(event);
}

export function hasOnly(object: Json, ...keys: string[]): boolean {
  return Object.keys(object).every((key) => keys.includes(key));
}

/** The handlers of the matcher groups that apply to every tool. */
export function handlers(groups: Json): Json[] {
  return (groups ?? []).filter((group: Json) => !group.matcher).flatMap((group: Json) => group.hooks);
}

export function inSeconds(handlers: Json[], usual: number): Registered[] {
  return handlers.map(({ command, timeout }) => ({ command, seconds: timeout ?? usual }));
}

/** Claude Code's answer to a permission request, which others took over. */
export function permissionEffect(decision: Json): Effect {
  return effect({ block: decision?.behavior === "deny" && decision.message, approve: decision?.behavior === "allow" });
}
