// A model says what a harness sends, loads and obeys. It is written from what is known of the
// harness, never from our adapter.
import type { EventName, PortableEvent } from "../../../src/core/events.ts";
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
  /** The harness's own name for each portable event that it has. */
  events: Partial<Record<PortableEvent, string>>;
  /** The names of its further events. */
  otherEvents?: readonly string[];
  /**
   * For each payload in test/fixtures/payloads/<id>: the event that it is wired to, and some keys
   * of its envelope.
   * `ignore` and `cannot` are the call's; `uses` lists `[tool_name, tool_input]` for a patch or a
   * batch.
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

/** A before_tool payload with Claude Code's keys. */
export function toolUse(tool_name: string, tool_input: unknown): Json {
  return { session_id: "s1", cwd: PROJECT, tool_name, tool_input };
}
