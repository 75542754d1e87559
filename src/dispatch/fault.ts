// The verdict after a fault of ours. It is never loaded lazily: a missing file may be that fault.
import type { Ability } from "../core/abilities.ts";
import { contextLimit } from "../core/context.ts";
import { type EventName, isGate } from "../core/events.ts";
import { fit, NOTHING_PENDING } from "../core/fit.ts";
import type { Hook } from "../core/hook.ts";
import { messageOf } from "../core/json.ts";
import { blocksOnFailure, combine } from "../core/merge.ts";
import type { Answer, Verdict } from "../core/verdict.ts";

export interface Fault {
  readonly message: string;
  /** The payload is unreadable, too large or too deep. It must not get past any guard that way. */
  readonly causedByInput: boolean;
}

/** A fault, and how far the dispatch had come. */
export interface Interruption {
  readonly fault: Fault;
  /** The hooks that should have judged the call. */
  readonly guards: readonly Hook[];
  /** What hooks had said by then. Their blocks and asks still apply. */
  readonly answers: readonly Answer[];
}

export function faultOf(error: unknown): Fault {
  return { message: messageOf(error), causedByInput: error instanceof RangeError };
}

export function verdictAfter(
  interruption: Interruption,
  event: EventName,
  can: readonly Ability[],
): Verdict {
  const options = { event, can, waiting: NOTHING_PENDING, contextLimit: contextLimit("") };
  return fit(answerAfter(interruption, event), options).verdict;
}

/** Blocks where a guard has objected or fails closed. Otherwise it warns, and lets the call go. */
function answerAfter({ fault, guards, answers }: Interruption, event: EventName): Answer {
  const alert = `[nxthooks] Hooks could not judge this event: ${fault.message}.`;
  const guard = guards.find((hook) => blocksOnFailure(hook, fault.causedByInput));
  if (guard && isGate(event)) {
    return {
      decision: "block",
      reason: `${alert} It is blocked, because the guard "${guard.name}" has not seen it.`,
    };
  }
  const objections = answers.filter(({ decision }) => decision === "block" || decision === "ask");
  if (objections.length > 0 && isGate(event)) return combine([...objections, { message: alert }]);
  const unguarded = `${alert} It goes ahead unguarded.`;
  return { context: [unguarded], message: `${unguarded} Run \`nxthooks doctor\`.` };
}
