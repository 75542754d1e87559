import type { JsonObject } from "./json.ts";

export type Decision = "block" | "ask" | "approve";

/** What one hook said. `{}` is no objection. */
export interface Answer {
  readonly decision?: Decision;
  readonly reason?: string;
  /** The tool's new input, in the portable vocabulary. */
  readonly input?: JsonObject;
  /** The tool's new output: text, or a value shaped like `tool_response`. */
  readonly output?: unknown;
  /** Text for the model. */
  readonly context?: readonly string[];
  /** Text for the user. */
  readonly message?: string;
  /** For the user, unless they have heard it already. Only built-ins give these. */
  readonly notices?: readonly Notice[];
  /**
   * What a built-in's block or ask is about, for the journal: a rule's name, a program with its
   * sub-commands and flags, or a path. It must never hold a value.
   */
  readonly matched?: string;
  /** Ends the turn, for this reason. */
  readonly halt?: string;
  readonly failure?: Failure;
}

/** A text that the user hears once in a session, or once on this machine. */
export interface Notice {
  readonly text: string;
  readonly once: "session" | "ever";
}

/** The hook gave no verdict. */
export interface Failure {
  /** The cause is in our words, so it is safe to store: "exit 1", "timed out after 5000ms". */
  readonly cause: string;
  /** What the hook printed. */
  readonly detail?: string;
  /** The hook never started. */
  readonly unavailable?: boolean;
  /** A limit of ours, such as the dispatch deadline, ended the hook. A gate then stays shut. */
  readonly hitLimit?: boolean;
}

/** What the harness is told. It holds only what the harness can do on this event. */
export interface Verdict {
  readonly decision?: Decision;
  /** Not empty with a block or an ask. */
  readonly reason: string;
  /** The tool's new arguments, whole, in the harness's own vocabulary. */
  readonly args?: unknown;
  /** As in `Answer`; `outputText` gives it as text. */
  readonly output?: unknown;
  readonly context: string;
  readonly message: string;
  readonly halt?: string;
}

export const NO_OBJECTION: Verdict = { reason: "", context: "", message: "" };
