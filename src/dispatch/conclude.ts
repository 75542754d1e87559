// From the hooks' merged answer to a verdict, given what the session remembers.
import type { Call, ToolCall } from "../core/call.ts";
import { contextLimit } from "../core/context.ts";
import { isStop } from "../core/events.ts";
import { fit, type Fitted, NOTHING_WAITING } from "../core/fit.ts";
import { combine } from "../core/merge.ts";
import type { Answer } from "../core/verdict.ts";
import { fingerprint } from "../system/hash.ts";
import type { Caller } from "./caller.ts";
import { offerKeys } from "./offers.ts";
import type { AgentState, Session } from "./session.ts";

const MOST_CONTINUATIONS = 5;
const MOST_OFFERS = 256;

export interface Conclusion {
  /** As the harness sent it. */
  readonly call: Call;
  readonly answer: Answer;
  readonly rewritten?: ToolCall;
  /** Keys of the inputs that blocks offer for parts of a patch. */
  readonly offers: readonly string[];
  readonly notice?: string;
}

/** A repeat that only the session can tell: a second end, or our own "keep going" sent back as a prompt. */
export function isRepeat({ event, prompt }: Call, { state, agent }: Session): boolean {
  if (event === "session_end") return state.ended === true;
  return event === "prompt_submit" && agent.continuation !== undefined &&
    agent.continuation === fingerprint(prompt?.trim() ?? "");
}

/** Hooks learn that a stop follows a forced continuation, also where the harness does not say. */
export function withStopFlag(call: Call, { agent }: Session): Call {
  return isStop(call.event) ? { ...call, fields: { stop_hook_active: Boolean(agent.stops), ...call.fields } } : call;
}

export async function conclude(conclusion: Conclusion, caller: Caller, session: Session): Promise<Fitted> {
  const { call, rewritten, notice } = conclusion;
  const { event } = call;
  const can = caller.abilities(call);
  const limit = contextLimit(caller.machine.env("NXTHOOKS_CONTEXT_MAX_CHARS"));
  const fitting = { event, can, args: rewritten?.args, contextLimit: limit };
  const offers = [...conclusion.offers, ...rewritten && !can.includes("rewrite") ? await offerKeys(rewritten) : []];
  const heard = caller.showsMessages ? { message: notice } : { context: [`Tell the user: ${notice}`] };
  const { result, stored } = session.update((state, agent) => {
    const unheard = notice !== undefined && state.noticed !== fingerprint(notice);
    if (unheard) state.noticed = fingerprint(notice);
    if (offers.length > 0) state.offered = [...state.offered ?? [], ...offers].slice(-MOST_OFFERS);
    state.ended = event === "session_end" && call.sessionId !== "" || undefined;
    if (event === "prompt_submit") agent.stops = agent.continuation = undefined;

    const answer = combine([capStops(conclusion, agent), unheard ? heard : {}]);
    const fitted = fit(answer, { ...fitting, waiting: { ...NOTHING_WAITING, ...agent.waiting } });
    agent.waiting = Object.values(fitted.waiting).some((items) => items.length > 0) ? fitted.waiting : undefined;
    if (isStop(event)) {
      const goesOn = fitted.verdict.decision === "block";
      agent.stops = goesOn ? (agent.stops ?? 0) + 1 : undefined;
      agent.continuation = goesOn ? fingerprint(fitted.verdict.reason.trim()) : undefined;
    }
    return fitted;
  });
  // Continuations that cannot be counted could go on for ever, so there is one at most.
  const uncounted = !stored && isStop(event) && call.fields.stop_hook_active !== false;
  return uncounted ? { ...result, verdict: { ...result.verdict, decision: undefined, reason: "" } } : result;
}

function capStops({ call, answer }: Conclusion, { stops = 0 }: AgentState): Answer {
  if (!isStop(call.event) || answer.decision !== "block" || stops < MOST_CONTINUATIONS) return answer;
  const message =
    `[nxthooks] The turn ends after ${MOST_CONTINUATIONS} continuations, though a hook still says: ${answer.reason}`;
  return combine([{ ...answer, decision: undefined }, { message }]);
}
