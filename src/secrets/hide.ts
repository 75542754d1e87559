// What must be hidden from the model, under the user's settings and patterns.
import type { Machine } from "../system/machine.ts";
import { type Finding, inOrder } from "./detect/finding.ts";
import { findExposed, type Request } from "./detect/scanner.ts";
import { findOwnPatterns, SlowPattern } from "./patterns/own_patterns.ts";
import { hasPatternFiles } from "./patterns/presence.ts";
import { type Settings, withoutAllowed } from "./policy/settings.ts";

export interface HideOptions {
  readonly machine: Machine;
  readonly settings: Settings;
  readonly dry: boolean;
  /** The time that the user's patterns have. */
  readonly timeoutMs: number;
  readonly request?: Request;
  /** Credentials that only the source of the text gives away. */
  readonly known?: readonly Finding[];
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
  const { machine, settings, timeoutMs, request, known = [], hidesChosen } = options;
  const files = hasPatternFiles(machine)
    ? await (await import("./patterns/pattern_files.ts")).loadPatternFiles(machine, options)
    : undefined;
  if (files && files.policy !== "enforce") return { findings: [], problems: [] };

  const ours = (files?.builtin === false ? [] : [...known, ...findExposed(text, request)])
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
