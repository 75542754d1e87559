import { withoutAllowed } from "./policy/settings.ts";
import type { Settings } from "./policy/settings.ts";
import { inOrder } from "./detect/finding.ts";
import { locate, type Located } from "./policy/lines.ts";
import { findOwnPatterns } from "./patterns/own_patterns.ts";
import type { PatternFiles } from "./patterns/pattern_files.ts";
import { findSecrets } from "./detect/scanner.ts";

/** Finds what may not be written, by our rules and the user's patterns, less the allow-lists. */
export type Search = (text: string, options?: { ownPatternsOnly?: boolean }) => Promise<Located[]>;

export function createSearch(
  packs: PatternFiles,
  settings: Settings,
  timeLeftMs: () => number,
): Search {
  return async (text, { ownPatternsOnly = false } = {}) => {
    const ours = packs.builtin && !ownPatternsOnly ? findSecrets(text) : [];
    const theirs = findOwnPatterns(text, packs.patterns, timeLeftMs());
    return locate(text, inOrder(await withoutAllowed(text, [...ours, ...theirs], settings)));
  };
}
