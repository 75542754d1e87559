import { withoutAllowed } from "./allowed_values.ts";
import type { Settings } from "./declaration.ts";
import { inOrder } from "./finding.ts";
import { locate, type Located } from "./lines.ts";
import { findOwnPatterns } from "./own_patterns.ts";
import type { Packs } from "./packs.ts";
import { findSecrets } from "./scanner.ts";

/** Our rules and the user's patterns, less the allow-lists. The hook and `nxthooks scan` share it. */
export type Search = (text: string, options?: { ownPatternsOnly?: boolean }) => Promise<Located[]>;

export function createSearch(packs: Packs, settings: Settings, timeLeftMs: () => number): Search {
  return async (text, { ownPatternsOnly = false } = {}) => {
    const ours = packs.builtin && !ownPatternsOnly ? findSecrets(text) : [];
    const theirs = findOwnPatterns(text, packs.patterns, timeLeftMs());
    return locate(text, inOrder(await withoutAllowed(text, [...ours, ...theirs], settings)));
  };
}
