// The verdict after a fault of ours. It is loaded with the rest, since a missing file may be that fault.
import type { Ability } from "../core/abilities.ts";
import { contextLimit } from "../core/context.ts";
import { isGate } from "../core/events.ts";
import { fit, NOTHING_PENDING } from "../core/fit.ts";
import { messageOf } from "../core/json.ts";
import { blocksOnFailure, combine } from "../core/merge.ts";
import type { Answer, Verdict } from "../core/verdict.ts";
import type { Progress } from "./outcome.ts";

export function verdictAfter(error: unknown, progress: Progress, can: readonly Ability[]): Verdict {
  const fitting = {
    event: progress.call.event,
    can,
    waiting: NOTHING_PENDING,
    contextLimit: contextLimit(""),
  };
  return fit(answerAfter(error, progress), fitting).verdict;
}

/** It blocks where a guard has objected or a fail-closed one was in play, and otherwise lets the call through and says so. */
function answerAfter(error: unknown, { call, inPlay, objections }: Progress): Answer {
  const alert = `[nxthooks] Hooks could not judge this event: ${messageOf(error)}.`;
  // A call that is too large or too deep for us must not get past any guard that way.
  const pastLimit = error instanceof RangeError;
  const guard = inPlay.find((hook) => blocksOnFailure(hook, pastLimit));
  if (guard && isGate(call.event)) {
    return {
      decision: "block",
      reason: `${alert} It is blocked, because the guard "${guard.name}" has not seen it.`,
    };
  }
  if (objections.length > 0 && isGate(call.event)) {
    return combine([...objections, { message: alert }]);
  }
  const unguarded = `${alert} It goes ahead unguarded.`;
  return { context: [unguarded], message: `${unguarded} Run \`nxthooks doctor\`.` };
}
