// Reads what a hook's process did as an answer.
import { isObject, type JsonObject, lookUp, objectOf, parseJson, textOf } from "./json.ts";
import { combine } from "./merge.ts";
import type { Answer, Decision } from "./verdict.ts";

export interface Exit {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
  /** Set when the process did not end by itself, or printed past the limit. */
  readonly fault?: string;
}

const DECISIONS: Readonly<Record<string, Decision>> = {
  deny: "block",
  block: "block",
  ask: "ask",
  allow: "approve",
  approve: "approve",
};
const ANSWER_KEY = /^\s*\{[^]{0,2000}?"(hookSpecificOutput|permissionDecision|decision|continue)"/m;
const MAX_JSON_STARTS = 64;

/** Without `contextLines`, a line that starts `CTX:` is text like any other. */
export function readExit({ code, stdout, stderr, fault }: Exit, { contextLines = true } = {}): Answer {
  const objects = jsonObjectsIn(stdout);
  const said = combine(objects.map(readJsonAnswer));
  if (code === 2) return { decision: "block", reason: stderr.trim() || (said.decision === "block" ? said.reason : "") };
  const broken = objects.length === 0 && ANSWER_KEY.test(stdout) ? "printed JSON that does not parse" : undefined;
  const cause = fault ?? (code === 0 ? broken : `exit ${code}`);
  if (cause === undefined) {
    const lines = contextLines ? stdout.split("\n").filter((line) => line.startsWith("CTX:")) : [];
    return { ...said, context: [...lines.map((line) => line.slice(4).trim()), ...said.context ?? []] };
  }
  // A denial counts however the hook ended.
  const denial = said.decision === "block" ? { decision: said.decision, reason: said.reason } : {};
  return { ...denial, failure: { cause, detail: stderr.trim() || stdout.trim() } };
}

/** The objects in an output that may also hold log lines. Each starts a line, and is on one line or ends at a `}` that starts one. */
export function jsonObjectsIn(stdout: string): JsonObject[] {
  const whole = parseJson(stdout.trim() || undefined);
  if (isObject(whole)) return [whole];
  const starts = [...stdout.matchAll(/^\{.*/gm)];
  const tried = starts.length > MAX_JSON_STARTS * 2
    ? [...starts.slice(0, MAX_JSON_STARTS), ...starts.slice(-MAX_JSON_STARTS)]
    : starts;
  return tried.map(({ 0: line, index }) => {
    const closing = stdout.indexOf("\n}", index);
    return parseJson(line) ?? parseJson(stdout.slice(index, closing + 2)) ?? parseJson(stdout.slice(index));
  }).filter(isObject);
}

/** Claude Code's JSON. It is read generously: a denial in the wrong place is still a denial. */
export function readJsonAnswer(json: JsonObject): Answer {
  const specific = { ...json, ...objectOf(json.hookSpecificOutput) };
  const permission = objectOf(specific.decision);
  const decided = (word: unknown, ...reasons: unknown[]): Answer => (
    { decision: lookUp(DECISIONS, textOf(word).toLowerCase()), reason: textOf(...reasons, specific.reason) }
  );
  const input = permission.updatedInput ?? specific.updatedInput;
  return {
    ...combine([
      decided(specific.permissionDecision, specific.permissionDecisionReason),
      decided(permission.behavior ?? specific.decision, permission.message),
      decided(json.decision),
    ]),
    input: isObject(input) ? input : undefined,
    output: specific.updatedToolOutput ?? specific.updatedMCPToolOutput ?? undefined,
    context: [textOf(specific.additionalContext)].filter(Boolean),
    message: textOf(json.systemMessage),
    halt: json.continue === false ? textOf(json.stopReason, json.reason, "A hook ended the turn.") : undefined,
  };
}
