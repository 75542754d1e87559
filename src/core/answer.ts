// Reads what a hook's process did as an answer.
import type { EventName } from "./events.ts";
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
/** Also as Python and Node print an object that was never turned into JSON. */
const ANSWER_KEY = /[{,]\s*["']?(hookSpecificOutput|permissionDecision|decision|continue)["']?\s*:/;
const OBJECT_START = /^([ \t]{0,80})\{.*/gm;
/**
 * The search for objects ends after this many false starts, each of which may read the whole
 * output.
 */
const MAX_MISSES = 64;

/**
 * A hook's answer. As in Claude Code, plain text at the start of a session or a turn is context.
 */
export function readAnswer(exit: Exit, event: EventName, { contextLines = true } = {}): Answer {
  const answer = readExit(exit, { contextLines });
  const takesText = event === "session_start" || event === "prompt_submit";
  if (!takesText || exit.code !== 0 || answer.failure || answer.context?.length) return answer;
  const text = exit.stdout.trim();
  const isAnswer = jsonObjectsIn(text).length > 0 && (text.startsWith("{") || answer.decision);
  return isAnswer || !text ? answer : { ...answer, context: [text] };
}

/** Without `contextLines`, a line that starts `CTX:` is text like any other. */
export function readExit(
  { code, stdout, stderr, fault }: Exit,
  { contextLines = true } = {},
): Answer {
  const { objects, broken } = readOutput(stdout);
  const said = combine(objects.map(readJsonAnswer));
  if (code === 2) {
    return {
      decision: "block",
      reason: stderr.trim() || (said.decision === "block" ? said.reason : ""),
    };
  }
  const unclear = broken
    ? "printed JSON that does not parse"
    : objects.map(unknownDecision).find(Boolean);
  const cause = fault ?? (code === 0 ? unclear : `exit ${code}`);
  if (cause === undefined) {
    const lines = contextLines ? stdout.split("\n").filter((line) => line.startsWith("CTX:")) : [];
    return {
      ...said,
      context: [...lines.map((line) => line.slice(4).trim()), ...said.context ?? []],
    };
  }
  // A denial counts however the hook ended.
  const denial = said.decision === "block" ? { decision: said.decision, reason: said.reason } : {};
  return { ...denial, failure: { cause, detail: stderr.trim() || stdout.trim() } };
}

function jsonObjectsIn(stdout: string): JsonObject[] {
  return readOutput(stdout).objects;
}

/**
 * The objects in an output that may also hold log lines. Each starts a line, and ends on it, at the
 * first `}` that is indented no further, or with the output. `broken` tells that something looks
 * like an answer and is none.
 */
function readOutput(stdout: string): { objects: JsonObject[]; broken: boolean } {
  const whole = parseObject(stdout.trim());
  if (whole) return { objects: [whole], broken: false };
  const objects: JsonObject[] = [];
  let broken = false;
  let misses = 0;
  let end = 0;
  for (const { 0: line, 1: indent = "", index } of stdout.matchAll(OBJECT_START)) {
    if (index < end) continue;
    const rest = stdout.slice(index);
    if (misses === MAX_MISSES) return { objects, broken: broken || ANSWER_KEY.test(rest) };
    const closed = parseObject(line) ? line : upToClosingBrace(rest, indent);
    const text = [closed, rest].find(parseObject);
    if (text === undefined) {
      misses++;
      broken ||= ANSWER_KEY.test(line.trimEnd().endsWith("}") ? line : closed);
    } else {
      objects.push(parseObject(text)!);
      end = index + text.length;
    }
  }
  return { objects, broken };
}

function upToClosingBrace(text: string, indent: string): string {
  const closing = new RegExp(`\\n[ \\t]{0,${indent.length}}\\}`).exec(text);
  return closing ? text.slice(0, closing.index + closing[0].length) : text;
}

function parseObject(text: string): JsonObject | undefined {
  const value = text.trimEnd().endsWith("}") ? parseJson(text) : undefined;
  return isObject(value) ? value : undefined;
}

/** A guard that says "denied" must not pass for one that has no objection. */
function unknownDecision(json: JsonObject): string | undefined {
  const specific = { ...json, ...objectOf(json.hookSpecificOutput) };
  const words = [
    specific.permissionDecision,
    objectOf(specific.decision).behavior,
    specific.decision,
  ];
  const isKnown = (word: string): boolean =>
    word === "" || word === "defer" || Object.hasOwn(DECISIONS, word);
  if (words.every((word) => isKnown(textOf(word).toLowerCase()))) return undefined;
  return 'gave a decision that is none of "deny", "block", "ask" and "allow"';
}

/** Claude Code's JSON. It is read generously: a denial in the wrong place is still a denial. */
function readJsonAnswer(json: JsonObject): Answer {
  const specific = { ...json, ...objectOf(json.hookSpecificOutput) };
  const permission = objectOf(specific.decision);
  const decided = (word: unknown, ...reasons: unknown[]): Answer => (
    {
      decision: lookUp(DECISIONS, textOf(word).toLowerCase()),
      reason: textOf(...reasons, specific.reason),
    }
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
    halt: json.continue === false
      ? textOf(json.stopReason, json.reason, "A hook ended the turn.")
      : undefined,
  };
}
