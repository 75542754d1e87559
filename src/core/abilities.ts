/**
 * What a harness obeys on an event.
 * - block: refuse the call, prompt or compaction; on a stop event, keep going
 * - ask, approve: put the call to the user, or answer in their place
 * - rewrite, replace: change the tool's input, or its output
 * - context: give the model text
 * - halt: end the turn
 * - message: show the user text
 */
export type Ability =
  | "block"
  | "ask"
  | "approve"
  | "rewrite"
  | "replace"
  | "context"
  | "halt"
  | "message";

export interface Support {
  /** The harness's own name for the event. Two portable events may share one. */
  readonly native: string;
  /** Empty where hooks can only watch. */
  readonly can: readonly Ability[];
  /** How long the harness waits for us, where that differs from its other events. */
  readonly timeoutSeconds?: number;
  /** Claims about a harness that we run live, but that the live suite does not show. */
  readonly unproven?: readonly (Ability | "event")[];
  /** A limit worth a footnote in the matrix. */
  readonly note?: string;
}

/** Why the harness has no such event. */
export interface Gap {
  readonly gap: string;
}
