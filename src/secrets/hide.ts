// What must be hidden from the model, under the user's settings and patterns.
import type { Machine } from "../system/machine.ts";
import { type Finding, inOrder } from "./detect/finding.ts";
import { findExposed, type Request } from "./detect/scanner.ts";
import { maskFindings } from "./mask.ts";
import { findOwnPatterns, SlowPattern } from "./patterns/own_patterns.ts";
import { hasPatternFiles } from "./patterns/presence.ts";
import { type Settings, withoutAllowed } from "./policy/settings.ts";
import { changeStrings } from "./strings.ts";

export interface HideOptions {
  readonly machine: Machine;
  readonly settings: Settings;
  readonly dry: boolean;
  /** The time that the user's patterns have. */
  readonly timeoutMs: number;
  readonly request?: Request;
  /** Whether to hide a value that a person may have made up. */
  hidesChosen(finding: Finding): boolean;
}

export interface Hidden {
  /** In order. */
  readonly findings: readonly Finding[];
  /** The user's patterns that could not be used. */
  readonly problems: readonly string[];
}

export async function findToHide(text: string, options: HideOptions): Promise<Hidden> {
  const { machine, settings, timeoutMs, request, hidesChosen } = options;
  const files = hasPatternFiles(machine)
    ? await (await import("./patterns/pattern_files.ts")).loadPatternFiles(machine, options)
    : undefined;
  if (files && files.policy !== "enforce") return { findings: [], problems: [] };

  const ours = (files?.builtin === false ? [] : findExposed(text, request))
    .filter((finding) => !finding.doubt || (finding.doubt === "chosen" && hidesChosen(finding)));
  const problems = [...files?.problems ?? []];
  let theirs: Finding[] = [];
  try {
    theirs = findOwnPatterns(text, files?.patterns ?? [], timeoutMs);
  } catch (error) {
    if (!(error instanceof SlowPattern)) throw error;
    problems.push(error.message);
  }
  return {
    findings: inOrder(await withoutAllowed(text, [...ours, ...theirs], settings)),
    problems,
  };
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
