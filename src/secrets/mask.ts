// How a credential is shown without its value.
import type { Machine } from "../system/machine.ts";
import { type Finding, inOrder } from "./detect/finding.ts";
import { LINE_PREFIX, MASK_MARK } from "./detect/prefilter.ts";
import { findExposed } from "./detect/scanner.ts";
import { findOwnPatterns, SlowPattern } from "./patterns/own_patterns.ts";
import { hasPatternFiles } from "./patterns/presence.ts";
import { changeStrings, joinStrings } from "./strings.ts";

const MAX_PATTERN_MS = 1000;
/** One of a finding's later lines, less what a viewer, a diff or an indent put before it. */
const LATER_LINE = new RegExp(
  `(?<lead>\\n(?:${LINE_PREFIX.source}|[+-])?[ \\t]*)[^\\r\\n]+`,
  "g",
);

/** Every credential that our own rules find is replaced by a mask that names its kind. */
export function maskSecrets(text: string): string {
  return maskFindings(text, findExposed(text));
}

/** As `maskSecrets`, for every string of a JSON value. */
export function maskJson<T>(value: T): T {
  const findings = findExposed(joinStrings(value));
  return findings.length > 0 ? maskStrings(value, findings) : value;
}

/** Makes text safe to store or print: it hides what our rules and the user's patterns find. */
export async function maskerFor(machine: Machine): Promise<(text: string) => string> {
  if (!hasPatternFiles(machine)) return maskSecrets;
  const { loadPatternFiles } = await import("./patterns/pattern_files.ts");
  const { patterns } = await loadPatternFiles(machine, { dry: true });
  function findTheirs(text: string): Finding[] {
    try {
      return findOwnPatterns(text, patterns, MAX_PATTERN_MS);
    } catch (error) {
      if (!(error instanceof SlowPattern)) throw error;
      return [{ kind: "unchecked text", start: 0, end: text.length }];
    }
  }
  return (text) => maskFindings(text, inOrder([...findExposed(text), ...findTheirs(text)]));
}

/** The findings must be in order. Lines keep their numbers. */
export function maskFindings(text: string, findings: readonly Finding[]): string {
  let masked = "";
  let copied = 0;
  for (const { kind, start, end } of findings) {
    const mask = `[${MASK_MARK}${kind.toLowerCase().replace(/[^a-z\d]+/g, "-")}]`;
    const lines = text.slice(start, end)
      .replace(/^[^\n]*[^\r\n]/, mask)
      .replace(LATER_LINE, `$<lead>${mask}`);
    masked += text.slice(copied, start) + lines;
    copied = end;
  }
  return masked + text.slice(copied);
}

/** Masks a JSON value, and keeps its shape. The findings are those of `joinStrings(value)`. */
export function maskStrings<T>(value: T, findings: readonly Finding[]): T {
  let next = 0;
  return changeStrings(value, (text, start) => {
    const end = start + text.length;
    while (next < findings.length && findings[next]!.end <= start) next++;
    const inside: Finding[] = [];
    for (let at = next; at < findings.length && findings[at]!.start < end; at++) {
      const finding = findings[at]!;
      inside.push({
        ...finding,
        start: Math.max(finding.start, start) - start,
        end: Math.min(finding.end, end) - start,
      });
    }
    return maskFindings(text, inside);
  });
}

/** Enough to know a value by: at most a fifth of it, and none of a short one. */
export function preview(value: string): string {
  return `${value.length >= 20 ? value.slice(0, 4) : ""}****`;
}
