// The shape of `dispatch --out json`.
import { codePoints } from "../core/context.ts";
import type { JsonObject } from "../core/json.ts";
import { asEnforced, describeFailure } from "../core/merge.ts";
import { toBytes } from "../system/files.ts";
import type { Outcome } from "./outcome.ts";

export function jsonReport(
  { call, verdict, runs, skipped, alerts, truncated, fault }: Outcome,
): JsonObject {
  const results = runs.map(({ hook, raw: answer, ms }) => {
    const enforced = asEnforced(hook, answer, call.event);
    return {
      hook: hook.name,
      policy: hook.policy,
      fail: hook.fail,
      ran: !answer.failure?.unavailable,
      verdict: enforced.decision === "block" || enforced.decision === "ask" ? "block" : "allow",
      reason: enforced.reason,
      context: answer.context ?? [],
      error: answer.failure ? describeFailure(answer.failure) : "",
      ms: Math.round(ms),
    };
  });
  return {
    verdict: verdict.decision === "block" ? "block" : "allow",
    reason: verdict.reason,
    context: verdict.context ? [verdict.context] : [],
    ran: results.filter(({ ran }) => ran),
    unavailable: results.filter(({ ran }) => !ran),
    context_chars: codePoints(verdict.context),
    context_tokens: Math.ceil(toBytes(verdict.context).length / 4),
    context_truncated: truncated,
    skipped: skipped.map(({ name }) => name),
    alerts,
    message: verdict.message,
    error: fault,
  };
}
