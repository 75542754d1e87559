import type { Machine } from "../../system/machine.ts";
import { type Finding, inOrder } from "./finding.ts";
import { maskFindings } from "./masks.ts";
import { findOwnPatterns, SlowPattern } from "./own_patterns.ts";
import { hasPacks } from "./pack_files.ts";
import { findSecrets } from "./scanner.ts";

const PATTERN_LIMIT_MS = 1000;

/** Every credential that our own rules find is replaced by a mask that names its kind. */
export function maskSecrets(text: string): string {
  return maskFindings(text, findSecrets(text));
}

/** Makes text safe to store: it hides what our rules find, and what the user's patterns match. */
export async function maskerFor(machine: Machine): Promise<(text: string) => string> {
  if (!hasPacks(machine)) return maskSecrets;
  const { patterns } = await (await import("./packs.ts")).loadPacks(machine, { dry: true });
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
