import type { HookEvent } from "../core/typed/types.ts";

/** What happened, in Claude Code's keys. Any others are passed on. */
export interface CallbackInput {
  readonly session_id?: string;
  readonly cwd?: string;
  readonly prompt?: string;
  readonly tool_name?: string;
  readonly tool_input?: Readonly<Record<string, unknown>>;
  readonly tool_use_id?: string;
  /** The tool's output. */
  readonly tool_result?: string;
  readonly error?: string;
  readonly [field: string]: unknown;
}

export interface CallbackContext {
  readonly event: HookEvent;
  /** Aborted when the callback's time is up. */
  readonly signal: AbortSignal;
}

export interface CallbackResult {
  /** With false, no later callback runs for this event. It does not block. */
  continue?: boolean;
  stopReason?: string;
  /** A block ends the chain too. On `Stop` it means "keep going". */
  decision?: "allow" | "block";
  reason?: string;
  /** Later callbacks see it as `tool_result`. */
  updatedOutput?: string;
  /** Text for the model. */
  additionalContext?: string;
  /** Text for the user. */
  systemMessage?: string;
  /** Asks the agent to keep the event out of its log. */
  suppressOutput?: boolean;
}

/** Returns nothing to have no objection. */
export type HookCallback = (
  input: CallbackInput,
  context: CallbackContext,
) => CallbackResult | void | Promise<CallbackResult | void>;

export interface HookMatcher {
  /** A regular expression, searched for in the tool's name or in what else the event is about. */
  readonly matcher?: string | RegExp | null;
  /** Called one after another. */
  readonly hooks: readonly HookCallback[];
  /** Seconds for each callback; 60 by default, and 0 is no limit. */
  readonly timeout?: number;
  /** With "closed", a callback that throws or times out blocks a call, permission or prompt. */
  readonly fail?: "open" | "closed";
}

export type HookMatchers = { readonly [Event in HookEvent]?: readonly HookMatcher[] };

/** What the callbacks of one event came to. The agent acts on it. */
export interface HookOutcome {
  /** Undefined is no objection, and not an approval. */
  decision?: "allow" | "block";
  reason?: string;
  updatedOutput?: string;
  additionalContext: string[];
  systemMessages: string[];
  suppressOutput: boolean;
  /** A callback returned `continue: false`. */
  stopped: boolean;
  stopReason?: string;
}
