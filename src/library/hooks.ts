import { HOOK_EVENT_NAMES, isGate, MATCHED_FIELD, parseEvent } from "../core/events.ts";
import { isObject, lookUp, messageOf, textOf } from "../core/json.ts";
import { combine } from "../core/merge.ts";
import type { HookEvent } from "../core/typed/types.ts";
import type { Answer } from "../core/verdict.ts";
import { MAX_TIMER_MS } from "../system/timer.ts";
import type {
  CallbackInput,
  CallbackResult,
  HookCallback,
  HookMatcher,
  HookMatchers,
  HookOutcome,
} from "./types.ts";

export interface HooksOptions {
  /** Hears of each callback that throws or runs out of time. The default is `console.warn`. */
  readonly warn?: (message: string) => void;
}

export const HOOK_EVENTS: readonly HookEvent[] = Object.values(HOOK_EVENT_NAMES);

const DEFAULT_TIMEOUT_SECONDS = 60;

/** The hooks of an agent of your own. Register callbacks, and call `run` at each event. */
export class Hooks {
  readonly #matchers = new Map<HookEvent, (HookMatcher & { pattern?: RegExp })[]>();
  readonly #warn: (message: string) => void;

  constructor({ warn = console.warn }: HooksOptions = {}) {
    this.#warn = warn;
  }

  /** Adds a matcher, or a callback for everything, after those that the event has. */
  on(event: HookEvent, hook: HookCallback | HookMatcher): this {
    const given = typeof hook === "function" ? { hooks: [hook] } : hook;
    const { matcher, timeout = 0 } = given;
    if (!(timeout >= 0)) {
      throw new RangeError(`A timeout is a number of seconds, or 0 for none, not ${timeout}`);
    }
    const pattern = matcher && matcher !== "*" ? new RegExp(matcher) : undefined;
    this.#matchers.set(event, [...this.#matchersOf(event), { ...given, pattern }]);
    return this;
  }

  /** Adds matchers for several events, such as the ready-made ones. */
  add(matchers: HookMatchers): this {
    for (const [event, list] of Object.entries(matchers)) {
      for (const one of list) this.on(event as HookEvent, one);
    }
    return this;
  }

  /** Runs the event's callbacks in order. What they throw goes to `warn`. */
  async run(event: HookEvent, given: CallbackInput = {}): Promise<HookOutcome> {
    const matchers = this.#matchersOf(event);
    const subject = subjectOf(event, given);
    const results: CallbackResult[] = [];
    for (const matcher of matchers) {
      if (matcher.pattern && subject.search(matcher.pattern) < 0) continue;
      for (const callback of matcher.hooks) {
        const { updatedOutput } = outcomeOf(results);
        const input = updatedOutput === undefined
          ? given
          : { ...given, tool_result: updatedOutput };
        const result = await callWithin(callback, input, { event, timeout: matcher.timeout })
          .catch((error) => this.#afterFailure(error, event, matcher));
        results.push(result);
        if (result.continue === false || result.decision === "block") return outcomeOf(results);
      }
    }
    return outcomeOf(results);
  }

  #matchersOf(event: HookEvent): (HookMatcher & { pattern?: RegExp })[] {
    // A misspelt event would be a guard that never runs.
    if (!HOOK_EVENTS.includes(event)) {
      throw new TypeError(`Unknown event "${event}". Use: ${HOOK_EVENTS.join(", ")}`);
    }
    return this.#matchers.get(event) ?? [];
  }

  #afterFailure(error: unknown, event: HookEvent, { fail }: HookMatcher): CallbackResult {
    const reason = `[nxthooks] A ${event} hook gave no verdict: ${messageOf(error)}`;
    this.#warn(reason);
    return fail === "closed" && isGate(parseEvent(event)!) ? { decision: "block", reason } : {};
  }
}

async function callWithin(
  callback: HookCallback,
  input: CallbackInput,
  { event, timeout = DEFAULT_TIMEOUT_SECONDS }: { event: HookEvent; timeout?: number },
): Promise<CallbackResult> {
  const control = new AbortController();
  const { signal } = control;
  const aborted = new Promise<never>((_, reject) =>
    signal.addEventListener("abort", () => reject(signal.reason))
  );
  const expire = (): void => control.abort(new Error(`timed out after ${timeout} s`));
  const timer = timeout === 0
    ? undefined
    : setTimeout(expire, Math.min(timeout * 1000, MAX_TIMER_MS));
  try {
    return checked(await Promise.race([callback(input, { event, signal }), aborted]));
  } finally {
    clearTimeout(timer);
  }
}

function checked(result: unknown): CallbackResult {
  if (result === undefined || result === null) return {};
  if (!isObject(result)) throw new TypeError("it must return an object, or nothing");
  // The word that typed hooks use must not let a call through here.
  const decision = result.decision === "deny" ? "block" : result.decision ?? undefined;
  if (decision === undefined || decision === "allow" || decision === "block") {
    return { ...result, decision };
  }
  throw new TypeError(`its decision must be "allow" or "block", not ${JSON.stringify(decision)}`);
}

/** What a matcher is tried against: the tool, the event's own field, or any such field. */
function subjectOf(event: HookEvent, input: CallbackInput): string {
  const own = lookUp(MATCHED_FIELD, parseEvent(event) ?? "") ?? "tool_name";
  const keys = ["tool_name", own, "child_name", ...Object.values(MATCHED_FIELD)];
  return textOf(...keys.map((key) => input[key]));
}

function toAnswer(result: CallbackResult): Answer {
  const { decision, reason, updatedOutput, additionalContext } = result;
  return {
    decision: decision === "allow" ? "approve" : decision,
    reason,
    output: typeof updatedOutput === "string" ? updatedOutput : undefined,
    context: additionalContext ? [additionalContext] : [],
  };
}

/** Merges the results as the dispatcher merges its hooks' answers. */
function outcomeOf(results: readonly CallbackResult[]): HookOutcome {
  const { decision, reason, output, context = [] } = combine(results.map(toAnswer));
  const stop = results.find((result) => result.continue === false);
  return {
    ...decision &&
      { decision: decision === "block" ? "block" : "allow", reason: reason || undefined },
    ...typeof output === "string" && { updatedOutput: output },
    additionalContext: [...context],
    systemMessages: results.flatMap(({ systemMessage }) => systemMessage || []),
    suppressOutput: results.some(({ suppressOutput }) => suppressOutput),
    stopped: stop !== undefined,
    ...stop && { stopReason: stop.stopReason },
  };
}
