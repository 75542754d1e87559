// The whole value of an entry such as `NAME=value` or `"name": "value"`, where the name is a
// credential's and the value is random. It may be short, and may hold any symbol.
import { anyOf, execAt } from "../../core/regex.ts";
import { bitsForChance } from "./chance.ts";
import { type Finding } from "./finding.ts";
import { type Link, linkBefore } from "./links.ts";
import { isIdUnder, namesOnlyCredential } from "./names.ts";
import { ENTRY_CUE } from "./prefilter.ts";
import { isDrawn } from "./values.ts";

const CUE = new RegExp(ENTRY_CUE, "g");
const QUOTED_VALUE = anyOf([
  /(?<=\\")[^\s"]{8,8192}?(?=\\")/,
  /(?<=")(?:[^\s"\\]|\\\S){8,8192}(?=")/,
  /(?<=')[^\s']{8,8192}(?=')/,
], "y");
/** An escaped line break, a closing tag, a last comma, or the quote around the whole entry. */
const VALUE_END = /\\[nr]|<\/|[;,](?!\S)|["'](?:[,\]}\s]|$)/;
/** Where the next parameter of a URL or a connection string starts. */
const NEXT_PARAMETER = /[&;,][A-Za-z][a-z_]{1,24}(?: ?[A-Z][a-z]+){0,3}=/;
const BARE_VALUE = valueUpTo(VALUE_END);
const PARAMETER_VALUE = valueUpTo(anyOf([VALUE_END, NEXT_PARAMETER]));
/** What may follow a bare value that a space parts from its name: nothing, or more of a .netrc. */
const ENTRY_END = /[ \t]{0,40}(?:[\r\n#|]|\\n|$|(?:login|account|machine) )/y;
const VARIABLE_NAME = /^[+-]?[A-Z][A-Z\d_]*$/;
/** Brackets, dots and operators make a bare value look like code. */
const CODE = /[()[\]{}<>`"']|^[\w$]+(?:(?:\??\.|->|::)[\w$]+)+$|^[!&*@~./$-]/;
/** Odds for chance, in bits, at which a value that ends its line is no code, whatever it holds. */
const UNLIKE_CODE = 16;
/** The search goes on after a longer value, and not inside it, so that it stays quick. */
const MAX_REREAD_LENGTH = 128;

function valueUpTo(end: RegExp): RegExp {
  return new RegExp(`(?:(?!${end.source})[!-~]){8,8192}`, "y");
}

export function findEntries(text: string): Finding[] {
  const findings: Finding[] = [];
  for (let cue = execAt(CUE, text, 0); cue; cue = CUE.exec(text)) {
    const start = CUE.lastIndex;
    const entry = entryAt(text, start);
    if (!entry) continue;
    const end = start + entry.value.length;
    const isFound = holdsCredential(entry, text, end);
    const kind = /pass|pwd/i.test(entry.link.name) ? "password" : "secret value";
    if (isFound) findings.push({ kind, start, end });
    if (isFound || entry.value.length > MAX_REREAD_LENGTH) CUE.lastIndex = end;
  }
  return findings;
}

interface Entry {
  readonly link: Link;
  readonly value: string;
  /** The value is in quotes or is an environment variable's, so it is no code. */
  readonly isText: boolean;
}

function entryAt(text: string, start: number): Entry | undefined {
  const link = linkBefore(text, start);
  if (!link || !namesOnlyCredential(link.name)) return undefined;
  const isQuoted = `"'`.includes(text[start - 1]!);
  const isParameter = /[?&;,]/.test(text[link.start - 1] ?? "");
  const isVariable = VARIABLE_NAME.test(link.name) && link.gap === "=" && !isParameter;
  const mayHaveNext = link.gap === "=" && !isVariable;
  const pattern = mayHaveNext ? PARAMETER_VALUE : BARE_VALUE;
  const value = execAt(isQuoted ? QUOTED_VALUE : pattern, text, start)?.[0];
  return value === undefined ? undefined : { link, value, isText: isQuoted || isVariable };
}

function holdsCredential({ link, value, isText }: Entry, text: string, end: number): boolean {
  // A name that only colons part from its neighbours is a part of an ARN.
  if (link.gap === ":" && text[link.start - 1] === ":") return false;
  const endsLine = execAt(ENTRY_END, text, end) !== null;
  if (link.loose && !link.name.startsWith("-") && !endsLine) return false;
  // In a sentence or a command, a commit may follow the word "token".
  if (link.gap === " " && /^[Tt]oken$/.test(link.name) && /^[\da-f]+$/.test(value)) return false;
  if (!isText && CODE.test(value) && !(endsLine && isUnlikeCode(value))) return false;
  return !isIdUnder(link, value) && isDrawn(value);
}

function isUnlikeCode(value: string): boolean {
  return value.length <= MAX_REREAD_LENGTH && bitsForChance(value) >= UNLIKE_CODE;
}
