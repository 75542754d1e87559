// What becomes of an ask on a harness that cannot put a question to the user.
import { isGate } from "../core/events.ts";
import type { Answer } from "../core/verdict.ts";
import type { Prepared } from "./prepare.ts";
import { dropExpired, refusalsFile } from "./refusals.ts";

/** Where nobody would be asked, turns the merged ask into a block, unless the user allowed it. */
export async function settleAsk(answer: Answer, prepared: Prepared): Promise<Answer> {
  const { call, can } = prepared;
  // On a permission request the user is about to be asked anyway.
  const goesUnasked = !can.includes("ask") && isGate(call.event) &&
    call.event !== "permission_request";
  if (answer.decision === "ask" && goesUnasked) {
    return await (await import("./refuse.ts")).refuseUnlessAllowed(answer, prepared);
  }
  if (!call.tool) forgetOldRefusals(prepared);
  return answer;
}

function forgetOldRefusals({ state }: Prepared): void {
  const file = refusalsFile(state.machine);
  const { refusals } = state.read(file);
  if (Array.isArray(refusals) && refusals.length > 0) state.update(file, dropExpired);
}
