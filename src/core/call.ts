import type { Ability } from "./abilities.ts";
import type { EventName } from "./events.ts";
import type { JsonObject } from "./json.ts";

export interface FileChange {
  readonly path: string;
  readonly action: "read" | "write" | "edit" | "delete";
  /** A shell command matches it, and does not name it. */
  readonly by_wildcard?: true;
}

/** One use of a tool, in the portable vocabulary. A patch or a batch holds several. */
export interface ToolUse {
  readonly name: string;
  readonly input: JsonObject;
  readonly files: readonly FileChange[];
  /** Stands for a whole patch or batch, in the harness's own vocabulary. */
  readonly whole?: true;
}

export interface ToolCall {
  /** The name and arguments that the harness sent, untouched. */
  readonly native: string;
  readonly args: unknown;
  /** Never empty. */
  readonly uses: readonly ToolUse[];
  /** A patch or a batch, which a hook may ask to see whole. */
  readonly split: boolean;
  /** The same call with another input: a portable one or, for a split call, its whole native arguments. */
  withInput(input: JsonObject): ToolCall;
}

/** One event from a harness, decoded. */
export interface Call {
  readonly event: EventName;
  readonly raw: JsonObject;
  readonly cwd: string;
  readonly sessionId: string;
  /** The session's first directory, where the harness names it. */
  readonly startDirectory?: string;
  /** The harness names no first directory, so each event's own decides the project. */
  readonly projectFromCwd?: boolean;
  /** The session's other events name no session, so what they left waiting is kept by directory. */
  readonly keptByDirectory?: boolean;
  readonly prompt?: string;
  readonly tool?: ToolCall;
  readonly toolCallId?: string;
  /** The tool's result, or its error, as text. */
  readonly output?: string;
  readonly success?: boolean;
  /** Further top-level keys of the envelope: `transcript_path`, `tool_response`, `agent_id`, `source`, ... */
  readonly fields: JsonObject;
  /** Abilities of the event that this one call lacks. */
  readonly cannot?: readonly Ability[];
  /** A repeat or a false alarm: no hook runs. With "deliver-only", waiting context is still delivered. */
  readonly ignore?: true | "deliver-only";
}
