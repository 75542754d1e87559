// From the hooks' merged answer to a verdict, given what the session remembers.
import type { Call, ToolCall } from "../core/call.ts";
import { contextLimit, distinct } from "../core/context.ts";
import { isStop } from "../core/events.ts";
import { fit, type Fitted, NOTHING_PENDING, type PendingText } from "../core/fit.ts";
import { combine } from "../core/merge.ts";
import type { Answer } from "../core/verdict.ts";
import { fingerprint } from "../system/hash.ts";
import type { Machine } from "../system/machine.ts";
import type { Caller } from "./caller.ts";
import { offerKeys } from "./offers.ts";
import type { AgentState, Session } from "./session.ts";

const MAX_CONTINUATIONS = 5;
const MAX_OFFERS = 256;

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
  return isStop(call.event)
    ? { ...call, fields: { stop_hook_active: Boolean(agent.stops), ...call.fields } }
    : call;
}

export async function conclude(
  conclusion: Conclusion,
  caller: Caller,
  session: Session,
): Promise<Fitted> {
  const { call, rewritten, notice } = conclusion;
  const { event } = call;
  const args = rewritten?.args;
  const unfit = rewritten &&
    caller.native?.takesRewrite?.({ decision: conclusion.answer.decision, args }, call) === false;
  const can = caller.abilities(call).filter((ability) => !unfit || ability !== "rewrite");
  const limit = contextLimit(caller.machine.env("NXTHOOKS_CONTEXT_MAX_CHARS"));
  const fitting = { event, can, args, contextLimit: limit };
  const offers = [
    ...conclusion.offers,
    ...rewritten && !can.includes("rewrite") ? await offerKeys(rewritten) : [],
  ];
  const heard = caller.showsMessages
    ? { message: notice }
    : { context: [`Tell the user: ${notice}`] };
  const mask = await maskFor(
    fit(conclusion.answer, { ...fitting, waiting: NOTHING_PENDING }).waiting,
    caller.machine,
  );

  const { result, stored } = session.update((state, agent, main) => {
    const unheard = notice !== undefined && state.noticed !== fingerprint(notice);
    if (unheard) state.noticed = fingerprint(notice);
    if (offers.length > 0) state.offered = [...state.offered ?? [], ...offers].slice(-MAX_OFFERS);
    state.ended = event === "session_end" && call.sessionId !== "" || undefined;
    if (event === "prompt_submit") agent.stops = agent.continuation = undefined;

    const answer = combine([capStops(conclusion, agent), unheard ? heard : {}]);
    const fitted = fit(answer, { ...fitting, waiting: agent.waiting ?? NOTHING_PENDING });
    const goesOn = fitted.verdict.decision === "block";
    if (isStop(event)) {
      agent.stops = goesOn ? (agent.stops ?? 0) + 1 : undefined;
      agent.continuation = goesOn ? fingerprint(fitted.verdict.reason.trim()) : undefined;
    }
    // A subagent that has ended has no next event, so what waited for it waits for the main agent.
    const heir = event === "subagent_stop" && !goesOn ? main : agent;
    agent.waiting = undefined;
    heir.waiting = toStore([heir.waiting ?? NOTHING_PENDING, fitted.waiting], mask);
    return fitted;
  });
  // Continuations that cannot be counted could go on for ever, so there is one at most, where the harness tells us.
  const uncounted = !stored && isStop(event) && call.fields.stop_hook_active !== false;
  return uncounted
    ? { ...result, verdict: { ...result.verdict, decision: undefined, reason: "" } }
    : result;
}

function isEmpty(waiting: PendingText): boolean {
  return Object.values(waiting).every((texts) => texts.length === 0);
}

/** A hook may quote a credential, and what waits is written to disk. */
async function maskFor(waiting: PendingText, machine: Machine): Promise<(text: string) => string> {
  return isEmpty(waiting) ? String : await (await import("../secrets/mask.ts")).maskerFor(machine);
}

function toStore(
  all: readonly PendingText[],
  mask: (text: string) => string,
): PendingText | undefined {
  const joined = (key: keyof PendingText): string[] =>
    distinct(all.flatMap((waiting) => waiting[key]).map((text) => mask(text)));
  const waiting = {
    reasons: joined("reasons"),
    context: joined("context"),
    messages: joined("messages"),
  };
  return isEmpty(waiting) ? undefined : waiting;
}

function capStops({ call, answer }: Conclusion, { stops = 0 }: AgentState): Answer {
  if (!isStop(call.event) || answer.decision !== "block" || stops < MAX_CONTINUATIONS) {
    return answer;
  }
  const message =
    `[nxthooks] The turn ends after ${MAX_CONTINUATIONS} continuations, though a hook still says: ${answer.reason}`;
  return combine([{ ...answer, decision: undefined }, { message }]);
}
