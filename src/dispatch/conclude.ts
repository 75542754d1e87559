// From the hooks' merged answer to a verdict, given what the session remembers.
import type { Call } from "../core/call.ts";
import { isStop } from "../core/events.ts";
import { fit, type Fitted, type Fitting, NOTHING_WAITING } from "../core/fit.ts";
import { combine } from "../core/merge.ts";
import type { Answer } from "../core/verdict.ts";
import { fingerprint } from "../system/hash.ts";
import type { AgentState, Session } from "./session.ts";

const MOST_CONTINUATIONS = 5;
const MOST_OFFERS = 256;

export interface Conclusion extends Omit<Fitting, "waiting" | "event"> {
  readonly call: Call;
  readonly answer: Answer;
  readonly offers: readonly string[];
  readonly notice?: string;
  /** Whether any event of the harness can show the user text. */
  readonly showsMessages: boolean;
}

/** A repeat that only the session can tell: a second end, or our own "keep going" sent back as a prompt. */
export function isRepeat({ event, prompt }: Call, { state, agent }: Session): boolean {
  if (event === "session_end") return state.ended === true;
  return event === "prompt_submit" && agent.continuation !== undefined &&
    agent.continuation === fingerprint(prompt?.trim() ?? "");
}

export function conclude(conclusion: Conclusion, session: Session): Fitted {
  const { call, offers, notice } = conclusion;
  const { event } = call;
  const heard = conclusion.showsMessages ? { message: notice } : { context: [`Tell the user: ${notice}`] };
  const { result, stored } = session.update((state, agent) => {
    const unheard = notice !== undefined && state.noticed !== fingerprint(notice);
    if (unheard) state.noticed = fingerprint(notice);
    if (offers.length > 0) state.offered = [...state.offered ?? [], ...offers].slice(-MOST_OFFERS);
    state.ended = event === "session_end" && call.sessionId !== "" || undefined;
    if (event === "prompt_submit") agent.stops = agent.continuation = undefined;

    const answer = combine([capStops(conclusion, agent), unheard ? heard : {}]);
    const fitted = fit(answer, { ...conclusion, event, waiting: { ...NOTHING_WAITING, ...agent.waiting } });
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
