// How a credential is shown without its value.
import type { Machine } from "../system/machine.ts";
import { type Finding, inOrder } from "./detect/finding.ts";
import { MASK_MARK } from "./detect/prefilter.ts";
import { findOwnPatterns, SlowPattern } from "./patterns/own_patterns.ts";
import { hasPatternFiles } from "./patterns/presence.ts";
import { findSecrets } from "./detect/scanner.ts";

const PATTERN_LIMIT_MS = 1000;

/** Every credential that our own rules find is replaced by a mask that names its kind. */
export function maskSecrets(text: string): string {
  return maskFindings(text, findSecrets(text));
}

/** Makes text safe to store: it hides what our rules find, and what the user's patterns match. */
export async function maskerFor(machine: Machine): Promise<(text: string) => string> {
  if (!hasPatternFiles(machine)) return maskSecrets;
  const { patterns } = await (await import("./patterns/pattern_files.ts")).loadPatternFiles(
    machine,
    { dry: true },
  );
  function theirs(text: string): Finding[] {
    try {
      return findOwnPatterns(text, patterns, PATTERN_LIMIT_MS);
    } catch (error) {
      if (error instanceof SlowPattern) {
        return [{ kind: "unchecked text", start: 0, end: text.length }];
      }
      throw error;
    }
  }
  return (text) => maskFindings(text, inOrder([...findSecrets(text), ...theirs(text)]));
}

/** The findings must be in order. Lines keep their numbers. */
export function maskFindings(text: string, findings: readonly Finding[]): string {
  let masked = "";
  let copied = 0;
  for (const { kind, start, end } of findings) {
    const mask = `[${MASK_MARK}${kind.toLowerCase().replace(/[^a-z\d]+/g, "-")}]`;
    masked += text.slice(copied, start) + text.slice(start, end).replace(/[^\r\n]+/g, mask);
    copied = end;
  }
  return masked + text.slice(copied);
}

/** Enough to know a value by: at most a fifth of it, and none of a short one. */
export function preview(value: string): string {
  return `${value.length >= 20 ? value.slice(0, 4) : ""}****`;
}
