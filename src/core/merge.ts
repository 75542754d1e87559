import { distinct } from "./context.ts";
import { type EventName, isGate } from "./events.ts";
import type { Hook } from "./hook.ts";
import { hasText } from "./json.ts";
import type { Answer, Failure } from "./verdict.ts";

const PRECEDENCE = ["block", "ask", "approve"] as const;
const MAX_DETAIL_LENGTH = 400;

/** Several answers as one. The strongest decision wins, with the reasons of all who gave it. */
export function combine(answers: readonly Answer[]): Answer {
  const decision = PRECEDENCE.find((wanted) =>
    answers.some((answer) => answer.decision === wanted)
  );
  const deciding = decision ? answers.filter((answer) => answer.decision === decision) : [];
  const failures = answers.flatMap(({ failure }) => failure ?? []);
  return {
    decision,
    reason: distinct(deciding.map(({ reason }) => reason)).join("\n\n"),
    input: answers.findLast(({ input }) => input !== undefined)?.input,
    output: answers.findLast(({ output }) => output !== undefined)?.output,
    context: answers.flatMap(({ context }) => context ?? []),
    message: distinct(answers.map(({ message }) => message)).join("\n"),
    notices: answers.flatMap(({ notices }) => notices ?? []),
    matched: deciding.find(({ matched }) => matched)?.matched,
    halt: answers.find(({ halt }) => halt !== undefined)?.halt,
    failure: failures.find(({ hitLimit }) => hitLimit) ?? failures[0],
  };
}

export function describeFailure({ cause, detail }: Failure): string {
  return detail ? `${cause}: ${detail.slice(0, MAX_DETAIL_LENGTH)}` : cause;
}

/** Whether a gate stays shut when the hook gives no verdict. See `Failure.hitLimit`. */
export function blocksOnFailure(hook: Hook, hitLimit = false): boolean {
  return hook.policy === "enforce" && failsClosed(hook, hitLimit);
}

function failsClosed({ fail, async }: Hook, hitLimit = false): boolean {
  return !async && (fail === "closed" || hitLimit);
}

/** What a hook's answer counts for, given its `policy`. */
export function applyPolicy(hook: Hook, answer: Answer, event: EventName): Answer {
  if (hook.policy === "shadow") return {};
  if (hook.policy === "enforce") return asEnforced(hook, answer, event);
  const { context = [], message, notices, failure, halt, input } = answer;
  // A failure of a hook that only advises stops nothing, and so is no advice.
  const { reason } = asEnforced(hook, { ...answer, failure: undefined }, event);
  const suggestion = input && `${hook.name} suggests this input: ${JSON.stringify(input)}`;
  const notes = distinct([reason, halt, suggestion]).map((note) => `[advise] ${note}`);
  return { context: [...notes, ...context], message, notices, failure };
}

/** What an answer counts for when it is enforced, given the hook's `fail` and `approve`. */
export function asEnforced(hook: Hook, answer: Answer, event: EventName): Answer {
  let { decision, reason } = answer;
  const { failure, halt } = answer;
  if (decision !== "block" && isGate(event)) {
    if (failure && failsClosed(hook, failure.hitLimit)) {
      decision = "block";
      reason = `[${hook.name}] blocked, because this guard gave no verdict: ${
        describeFailure(failure)
      }`;
    } else if (halt !== undefined) {
      // Some harnesses run the tool before they end the turn.
      decision = "block";
      reason = halt;
    }
  }
  if (decision === "approve" && !(hook.approve && !failure)) decision = undefined;
  const objects = decision === "block" || decision === "ask";
  const usualReason = `[${hook.name}] ${decision === "block" ? "blocked" : "wants approval"}`;
  if (!hasText(reason)) reason = usualReason;
  reason = objects ? reason.trim() : "";
  return { ...answer, decision, reason };
}
