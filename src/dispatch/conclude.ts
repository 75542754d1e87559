// From the hooks' merged answer to a verdict, given what the session remembers.
import type { Ability } from "../core/abilities.ts";
import type { ToolCall } from "../core/call.ts";
import { contextLimit, distinct } from "../core/context.ts";
import { type EventName, isStop } from "../core/events.ts";
import { fit, type Fitted, NOTHING_PENDING, type PendingText } from "../core/fit.ts";
import { combine } from "../core/merge.ts";
import type { Answer, Verdict } from "../core/verdict.ts";
import { fingerprint } from "../system/hash.ts";
import type { Machine } from "../system/machine.ts";
import type { Prepared } from "./prepare.ts";
import { retryKeys } from "./retry_inputs.ts";
import type { AgentState, SessionState } from "./session.ts";

const MAX_RETRY_INPUTS = 256;
const MAX_NOTICES = 256;

export interface Conclusion {
  readonly answer: Answer;
  readonly uncutContext: readonly string[];
  readonly rewritten?: ToolCall;
  /** Hashes of the inputs that blocks tell the model to use for parts of a patch. */
  readonly retryInputs: readonly string[];
  readonly notices: readonly string[];
  readonly maxContinuations: number;
}

type Mask = (text: string) => string;

/** Fits the answer to the harness, and keeps in the session what must wait for a later event. */
export async function conclude(conclusion: Conclusion, prepared: Prepared): Promise<Fitted> {
  const { caller, call, session } = prepared;
  const { event } = call;
  const { rewritten, uncutContext } = conclusion;
  const can = abilitiesFor(conclusion, prepared);
  const limit = contextLimit(caller.machine.env("NXTHOOKS_CONTEXT_MAX_CHARS"));
  const options = { event, can, args: rewritten?.args, contextLimit: limit, uncutContext };
  const refusedRewrite = rewritten && !can.includes("rewrite") ? await retryKeys(rewritten) : [];
  const retryInputs = [...conclusion.retryInputs, ...refusedRewrite];
  const undelivered = fit(conclusion.answer, { ...options, waiting: NOTHING_PENDING }).waiting;
  const mask = await maskFor(undelivered, caller.machine);

  const { result, stored } = session.update((state, agent, main) => {
    if (retryInputs.length > 0) {
      state.offered = [...state.offered ?? [], ...retryInputs].slice(-MAX_RETRY_INPUTS);
    }
    state.ended = event === "session_end" && call.sessionId !== "" ? true : undefined;
    state.onBackup = call.isBackup || undefined;
    const notices = takeUnheard(conclusion.notices, state).map((notice) =>
      caller.showsMessages ? { message: notice } : { context: [`Tell the user: ${notice}`] }
    );
    const answer = combine([capStops(conclusion, event, agent), ...notices]);
    const fitted = fit(answer, { ...options, waiting: agent.waiting ?? NOTHING_PENDING });
    countContinuations(fitted.verdict, event, agent);
    // A subagent that has ended has no next event, so what waited for it waits for the main agent.
    const hasEnded = event === "subagent_stop" && fitted.verdict.decision !== "block";
    const recipient = hasEnded ? main : agent;
    agent.waiting = undefined;
    recipient.waiting = toStore([recipient.waiting ?? NOTHING_PENDING, fitted.waiting], mask);
    return fitted;
  });
  // Continuations that cannot be counted could go on for ever. There is then one at most, and only
  // where the harness itself says that this stop is the first.
  const uncounted = !stored && isStop(event) && prepared.decoded.fields.stop_hook_active !== false;
  if (!uncounted) return result;
  return { ...result, verdict: { ...result.verdict, decision: undefined, reason: "" } };
}

/** The event's abilities, without "rewrite" where the harness would get this rewrite wrong. */
function abilitiesFor(
  { answer: { decision }, rewritten }: Conclusion,
  { caller, call, can }: Prepared,
): readonly Ability[] {
  if (!rewritten) return can;
  const takesIt = caller.native?.takesRewrite?.({ decision, args: rewritten.args }, call) ?? true;
  return takesIt ? can : can.filter((ability) => ability !== "rewrite");
}

/** Gives the notices that the session has not had, and marks them as given. */
function takeUnheard(notices: readonly string[], state: SessionState): string[] {
  const given = state.noticed ?? [];
  const unheard = distinct(notices).filter((notice) => !given.includes(fingerprint(notice)));
  if (unheard.length > 0) {
    state.noticed = [...given, ...unheard.map(fingerprint)].slice(-MAX_NOTICES);
  }
  return unheard;
}

function countContinuations(verdict: Verdict, event: EventName, agent: AgentState): void {
  if (event !== "prompt_submit" && !isStop(event)) return;
  const goesOn = isStop(event) && verdict.decision === "block";
  agent.stops = goesOn ? (agent.stops ?? 0) + 1 : undefined;
  agent.continuation = goesOn ? fingerprint(verdict.reason.trim()) : undefined;
}

function capStops(conclusion: Conclusion, event: EventName, { stops = 0 }: AgentState): Answer {
  const { answer, maxContinuations } = conclusion;
  if (!isStop(event) || answer.decision !== "block" || stops < maxContinuations) return answer;
  const message = `[nxthooks] The turn ends after ${maxContinuations} continuations, ` +
    `though a hook still says: ${answer.reason}`;
  return combine([{ ...answer, decision: undefined }, { message }]);
}

function isEmpty(waiting: PendingText): boolean {
  return Object.values(waiting).every((texts) => texts.length === 0);
}

/** Text that waits is written to disk, and a hook may have quoted a credential in it. */
async function maskFor(waiting: PendingText, machine: Machine): Promise<Mask> {
  if (isEmpty(waiting)) return String;
  return await (await import("../secrets/mask.ts")).maskerFor(machine);
}

function toStore(all: readonly PendingText[], mask: Mask): PendingText | undefined {
  const joined = (key: keyof PendingText): string[] =>
    distinct(all.flatMap((waiting) => waiting[key]).map((text) => mask(text)));
  const waiting = {
    reasons: joined("reasons"),
    context: joined("context"),
    messages: joined("messages"),
  };
  return isEmpty(waiting) ? undefined : waiting;
}
