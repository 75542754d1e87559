// Turns what zod and the TOML parser find into messages that name the key and the likely fix.
import { parse, TomlError } from "smol-toml";
import type * as z from "zod/mini";
import { type JsonObject, lookUp, objectOf, valueAt } from "../core/json.ts";
import type { Problem } from "./directory.ts";

export type Complaint = Omit<Problem, "file">;

/** The parts of a file that are sound, by name, and what is wrong with the rest. */
export interface Parsed<T> {
  readonly parts: Map<string, T>;
  readonly complaints: Complaint[];
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: "text in quotes",
  number: "a number, without quotes",
  int: "a whole number",
  boolean: "true or false, without quotes",
  array: 'a list, such as ["a", "b"]',
  object: "a table",
  record: "a table",
};

export function error(message: string): Complaint {
  return { message, severity: "error" };
}

export function warning(message: string): Complaint {
  return { message, severity: "warning" };
}

export function parseToml(text: string, complaints: Complaint[]): JsonObject {
  try {
    // A multi-line command would keep its carriage returns, which a shell reads as part of a word.
    return parse(text.replace(/\r\n?/g, "\n"));
  } catch (cause) {
    if (!(cause instanceof TomlError)) throw cause;
    const line = text.split(/\r\n?|\n/)[cause.line - 1] ?? "";
    const what = cause.message.split("\n")[0]!.replace("Invalid TOML document: ", "");
    const key = /^\s*([\w.-]+)\s*=/.exec(line)?.[1];
    complaints.push(
      error(
        `line ${cause.line}${key ? ` (${key})` : ""} is not valid TOML: ${what}${likelyTypo(line)}`,
      ),
    );
    return {};
  }
}

function likelyTypo(line: string): string {
  if (/[\0\ufffd]/.test(line)) return ". Save the file as UTF-8";
  if (line.startsWith("```")) return ". Remove the lines with ```";
  if (/[“”‘’]/.test(line)) return '. Use straight quotes (")';
  if (line.includes("\u00a0")) return ". It has a non-breaking space; type a plain one";
  if (/"[^"]*\\/.test(line)) return ". Put text that has a backslash in 'single quotes'";
  return /=\s*[A-Za-z~/][^"']*$/.test(line)
    ? '. Put text in "quotes", and write true and false in lower case'
    : "";
}

function distance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, at) => at);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(next[j]! + 1, row[j + 1]! + 1, row[j]! + Number(a[i] !== b[j])));
    }
    row = next;
  }
  return row[b.length]!;
}

/** The candidate that `word` is probably a misspelling of. */
export function closest(word: string, candidates: readonly string[]): string | undefined {
  const typed = word.toLowerCase().slice(0, 64);
  const scored = candidates.map((candidate) => {
    const known = candidate.toLowerCase();
    const begun = typed.length > 4 && known.startsWith(typed);
    const shuffled = [...typed].sort().join() === [...known].sort().join();
    return { candidate, score: Math.min(begun || shuffled ? 1 : Infinity, distance(typed, known)) };
  });
  return scored.filter(({ score }) => score <= (typed.length > 5 ? 2 : 1)).sort((a, b) =>
    a.score - b.score
  )[0]
    ?.candidate;
}

export function didYouMean(word: string, candidates: readonly string[]): string {
  const guess = closest(word, candidates);
  return guess ? `Did you mean "${guess}"?` : `Use one of: ${candidates.join(", ")}`;
}

/** What other tools call the keys that narrow a hook. */
const SYNONYMS: Readonly<Record<string, RegExp>> = {
  matchers: /^tool(s|_?names?)?$/i,
  paths: /^(files?|file_?paths?|globs?|include|exclude)$/i,
  runs: /^(run|cmds?|programs?|exec(utes)?)$/i,
  input: /^(inputs|tool_?input|arguments)$/i,
  commands: /^(patterns?|regexp?|if|when)$/i,
};

export function keyMeant(key: string, known: readonly string[]): string | undefined {
  return known.find((name) => lookUp(SYNONYMS, name)?.test(key)) ?? closest(key, known);
}

/** A key that looks misspelt is an error. Any other may be another tool's, and is a warning. */
export function unknownKey(key: string, known: readonly string[], where: string): Complaint {
  const guess = keyMeant(key, known);
  return guess
    ? error(`${where}unknown key "${key}". Did you mean "${guess}"?`)
    : warning(`${where}unknown key "${key}" is ignored`);
}

function describe(issue: z.core.$ZodIssue, value: unknown): string {
  switch (issue.code) {
    case "invalid_type":
      return value === undefined
        ? "is missing"
        : `must be ${lookUp(TYPE_NAMES, issue.expected) ?? issue.expected}`;
    case "invalid_value":
      return `cannot be ${JSON.stringify(value)}. ${
        didYouMean(String(value), issue.values.map(String))
      }`;
    case "too_small":
      return issue.origin === "number" ? `must be at least ${issue.minimum}` : "must not be empty";
    case "too_big":
      return `must be at most ${issue.maximum}`;
    case "invalid_union": {
      // The alternative that got furthest has the most to say.
      const inner =
        issue.errors.flat().find(({ code, path }) => code !== "invalid_type" || path.length > 0) ??
          issue.errors[0]?.[0];
      return inner ? describe(inner, valueAt(value, inner.path)) : issue.message;
    }
    default:
      return issue.message;
  }
}

/** The validated value, or undefined. Unknown keys at its top are reported and do not reject it. */
export function validate<T>(
  schema: z.ZodMiniType<T>,
  value: unknown,
  { where, complaints }: { where: string; complaints: Complaint[] },
): T | undefined {
  const known = Object.keys(objectOf((schema.def as { shape?: unknown }).shape));
  const strangers = known.length === 0
    ? []
    : Object.keys(objectOf(value)).filter((key) => !known.includes(key));
  complaints.push(...strangers.map((key) => unknownKey(key, known, where)));
  const own = strangers.length === 0
    ? value
    : Object.fromEntries(Object.entries(objectOf(value)).filter(([key]) => known.includes(key)));
  const result = schema.safeParse(own);
  for (const issue of result.error?.issues ?? []) {
    const key = issue.path.filter((step) => typeof step === "string").join(".");
    const what = issue.code === "unrecognized_keys"
      ? `has the unknown key "${issue.keys[0]}"`
      : describe(issue, valueAt(own, issue.path));
    complaints.push(error(`${where}${key ? `"${key}"` : "it"} ${what}`));
  }
  return result.data;
}
