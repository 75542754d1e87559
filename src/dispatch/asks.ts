// What becomes of an ask on a harness that cannot put a question to the user.
import { isGate } from "../core/events.ts";
import { CANNOT_ASK } from "../core/fit.ts";
import type { Answer } from "../core/verdict.ts";
import type { Prepared } from "./prepare.ts";

/** Turns the hooks' merged ask into a block where nobody would be asked. */
export function settleAsk(answer: Answer, { call, can }: Prepared): Answer | Promise<Answer> {
  // On a permission request the user is about to be asked anyway.
  const goesUnasked = !can.includes("ask") && isGate(call.event) &&
    call.event !== "permission_request";
  if (answer.decision !== "ask" || !goesUnasked) return answer;
  return { ...answer, decision: "block", reason: `${answer.reason}\n\n${CANNOT_ASK}` };
}
