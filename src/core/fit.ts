// What a harness cannot do falls to the safe side.
import type { Ability } from "./abilities.ts";
import { capContext, distinct } from "./context.ts";
import { type EventName, isGate, isStop } from "./events.ts";
import type { Answer, Verdict } from "./verdict.ts";

/** Text that waits for an event that can carry it. `reasons` are never cut. */
export interface PendingText {
  readonly reasons: readonly string[];
  readonly context: readonly string[];
  readonly messages: readonly string[];
}

export const NOTHING_PENDING: PendingText = { reasons: [], context: [], messages: [] };

export interface FitOptions {
  readonly event: EventName;
  readonly can: readonly Ability[];
  /** The rewritten arguments, in the harness's vocabulary. */
  readonly args?: unknown;
  readonly waiting: PendingText;
  readonly contextLimit: number;
  /** Context that the limit does not apply to. */
  readonly uncutContext?: readonly string[];
}

export interface Fitted {
  readonly verdict: Verdict;
  readonly waiting: PendingText;
  readonly truncated: boolean;
}

const MAX_WAITING = 10;

export const CANNOT_ASK = "This needs the user's approval, which cannot be asked for here. " +
  "Tell the user, and let them do it or allow it.";

export function offerOf(input: unknown, file?: string): string {
  const what = file ? `the change to ${file}` : "this call";
  return `A hook changed ${what}, which cannot be applied for you here. ` +
    `Try again with exactly this input: ${JSON.stringify(input)}`;
}

function decide(
  { decision, reason = "" }: Answer,
  options: FitOptions,
): Pick<Verdict, "decision" | "reason"> {
  const { event, can, args } = options;
  if (decision === "block") return { decision, reason };
  if (decision === "ask" && !can.includes("ask")) {
    // The user is about to be asked anyway.
    if (event === "permission_request") return decide({}, options);
    if (!isGate(event)) return { decision, reason };
    return { decision: "block", reason: `${reason}\n\n${CANNOT_ASK}` };
  }
  if (args !== undefined && !can.includes("rewrite")) {
    return { decision: "block", reason: distinct([reason, offerOf(args)]).join("\n\n") };
  }
  return decision && can.includes(decision) ? { decision, reason } : { reason: "" };
}

export function fit(answer: Answer, options: FitOptions): Fitted {
  const { event, can, waiting } = options;
  // Ending the turn beats going on with it.
  const wanted = isStop(event) && answer.halt !== undefined
    ? { reason: "" }
    : decide(answer, options);
  const obeyed = wanted.decision === undefined || can.includes(wanted.decision);
  const { decision, reason } = obeyed ? wanted : { decision: undefined, reason: "" };
  const halt = can.includes("halt") ? answer.halt : undefined;
  const unheeded = distinct([
    obeyed ? "" : wanted.reason,
    halt === undefined && !decision && !isStop(event) ? answer.halt : "",
  ]);
  const unstopped = !obeyed && isGate(event)
    ? `[nxthooks] This harness cannot block here. A hook said: ${wanted.reason}`
    : "";

  const reasons = distinct([...waiting.reasons, ...unheeded, ...options.uncutContext ?? []]);
  const context = capContext([...waiting.context, ...answer.context ?? []], options.contextLimit);
  const messages = distinct([
    ...waiting.messages,
    answer.message,
    unstopped,
    halt === undefined && !decision ? answer.halt : "",
  ]);
  // A refused prompt takes its context with it.
  const carries = can.includes("context") && !(decision === "block" && event === "prompt_submit");
  const shows = can.includes("message");
  return {
    verdict: {
      decision,
      reason,
      args: decision === "block" || !can.includes("rewrite") ? undefined : options.args,
      output: can.includes("replace") ? answer.output : undefined,
      context: carries ? distinct([...reasons, context.text]).join("\n\n") : "",
      message: shows ? messages.join("\n") : "",
      halt,
    },
    waiting: {
      reasons: carries ? [] : reasons.slice(-MAX_WAITING),
      context: carries
        ? []
        : context.truncated
        ? [context.text]
        : distinct([...waiting.context, ...answer.context ?? []]),
      messages: shows ? [] : messages.slice(-MAX_WAITING),
    },
    truncated: carries && context.truncated,
  };
}
