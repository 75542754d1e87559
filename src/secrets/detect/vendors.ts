// Tokens in the formats that vendors give them.
import { execAt } from "../../core/regex.ts";
import type { Run } from "./prefilter.ts";
import { type Finding } from "./finding.ts";
import { type Format, FORMATS } from "./formats.ts";
import { isPartlyTyped, isStandIn } from "./values.ts";

const ALPHABETS: Readonly<Record<string, string>> = {
  hex: "[0-9a-fA-F]",
  upper: "[A-Z0-9]",
  lower: "[a-z0-9]",
  b62: "[A-Za-z0-9]",
  word: "[A-Za-z0-9_]",
  url: "[A-Za-z0-9_-]",
  b64: "[A-Za-z0-9+/]",
  uuid: "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
};

/** A word may also start right after an escape, such as `\n` or `%3D`. */
const WORD_START = /(?<![A-Za-z0-9])|(?<=\\[nrt]|%[0-9A-F]{2})/y;
/** A plus sign in a long stretch of base64 starts no word. */
const IN_BASE64 = /(?<=[A-Za-z\d+/]{40}\+)/y;
/** All that an open-ended format can run over. */
const TOKEN_RUN = /[\w+/=.~%:@-]*/y;
/** Each try may read to the end of its run, so a limit on tries keeps the scan linear. */
const MAX_TRIES_PER_RUN = 32;
/** How far before its random part a keyword may start. */
const MAX_LEAD_LENGTH = 200;
const SPACE = 32;
const HASH_MASK = 0x7fff;

interface Rule {
  readonly keyword: string;
  readonly format: Format;
  patterns?: { readonly after: RegExp; readonly before?: RegExp };
}

/** Rules by the hash of their keyword's first three characters. `known` is faster to ask. */
let index: { readonly known: Uint8Array; readonly rules: Map<number, Rule[]> } | undefined;

function buildIndex(): NonNullable<typeof index> {
  const known = new Uint8Array(HASH_MASK + 1);
  const rules = new Map<number, Rule[]>();
  for (const format of FORMATS) {
    for (const keyword of format[1].split(" ")) {
      const hash =
        (keyword.charCodeAt(0) << 10 ^ keyword.charCodeAt(1) << 5 ^ keyword.charCodeAt(2)) &
        HASH_MASK;
      if (known[hash]) rules.get(hash)!.push({ keyword, format });
      else rules.set(hash, [{ keyword, format }]);
      known[hash] = 1;
    }
  }
  return { known, rules };
}

export function expandAlphabets(pattern: string): string {
  return pattern.replace(/<(\w+)>/g, (_, name: string) => ALPHABETS[name]!);
}

function compile([, , after, before]: Format): NonNullable<Rule["patterns"]> {
  // A huge token overflows V8's stack in `x{20,}`, which keeps an entry for each turn.
  // `x*` keeps none.
  const tail = expandAlphabets(after).replace(/(\[[^\]]+\])\{(\d+),\}/g, "$1{$2}$1*");
  return {
    after: new RegExp(`${tail}(?![A-Za-z0-9])`, "y"),
    before: before ? new RegExp(`(?<=(${expandAlphabets(before)}))`, "y") : undefined,
  };
}

function match(rule: Rule, text: string, at: number): Finding | undefined {
  rule.patterns ??= compile(rule.format);
  const { after, before } = rule.patterns;
  const head = before ? execAt(before, text, at)?.[1] : "";
  if (head === undefined) return undefined;
  const tail = execAt(after, text, at + rule.keyword.length)?.[0];
  if (tail === undefined || isStandIn(head + tail)) return undefined;
  const end = at + rule.keyword.length + tail.length;
  return {
    kind: rule.format[0],
    start: at - head.length,
    end,
    doubt: isPartlyTyped(head + tail) ? "typed" : undefined,
  };
}

/** Searches only the words that hold an odd run, and compiles a rule when its keyword is seen. */
export function findVendorTokens(text: string, runs: readonly Run[]): Finding[] {
  index ??= buildIndex();
  const { known, rules } = index;
  const findings: Finding[] = [];
  let [next, hash, runEnd, tries] = [0, 0, 0, 0];
  for (const { start, end } of runs) {
    let from = start;
    while (from > next && from > start - MAX_LEAD_LENGTH && text.charCodeAt(from - 1) > SPACE) {
      from--;
    }
    for (next = Math.max(next, from); next < end;) {
      hash = (hash << 5 ^ text.charCodeAt(next++)) & HASH_MASK;
      if (known[hash] === 0) continue;
      const at = next - 3;
      for (const rule of rules.get(hash)!) {
        if (!text.startsWith(rule.keyword, at)) continue;
        const [, , , before] = rule.format;
        if (!before && (!execAt(WORD_START, text, at) || execAt(IN_BASE64, text, at))) continue;
        if (at >= runEnd) {
          runEnd = at + execAt(TOKEN_RUN, text, at)![0].length;
          tries = 0;
        }
        const finding = match(rule, text, at);
        if (finding) findings.push(finding);
        else if (++tries < MAX_TRIES_PER_RUN) continue;
        next = Math.max(next, finding?.end ?? runEnd);
        break;
      }
    }
  }
  return findings;
}
