import { basename } from "../../core/paths.ts";
import { within } from "../../system/patterns.ts";
import { withoutAllowed } from "./allowances.ts";
import type { Settings } from "./declaration.ts";
import { type Finding, inOrder } from "./finding.ts";
import { locate, type Located } from "./lines.ts";
import type { OwnPattern, Packs } from "./packs.ts";
import { findSecrets } from "./scanner.ts";

/** Our rules and the user's patterns, less the allow-lists. The hook and `nxthooks scan` share it. */
export type Search = (text: string, options?: { ownPatternsOnly?: boolean }) => Promise<Located[]>;

/** One of the user's patterns ran out of time, so nobody knows whether the text is clean. */
export class SlowPattern extends Error {}

export function createSearch(packs: Packs, settings: Settings, timeLeftMs: () => number): Search {
  return async (text, { ownPatternsOnly = false } = {}) => {
    const ours = packs.builtin && !ownPatternsOnly ? findSecrets(text) : [];
    const theirs = text && packs.patterns.length > 0 ? findOwnPatterns(text, packs.patterns, timeLeftMs()) : [];
    return locate(text, inOrder(await withoutAllowed(text, [...ours, ...theirs], settings)));
  };
}

function findOwnPatterns(text: string, patterns: readonly OwnPattern[], timeoutMs: number): Finding[] {
  let running = "";
  try {
    return within(timeoutMs, () =>
      patterns.flatMap(({ origin, regex }) => {
        running = origin;
        const kind = `match for ${basename(origin)}`;
        const matches = [...text.matchAll(regex)].filter(([match]) => match !== "");
        return matches.map(({ 0: match, index }) => ({ kind, start: index, end: index + match.length }));
      }));
  } catch (cause) {
    throw new SlowPattern(`The pattern at ${running} did not finish in time. The user must simplify it.`, { cause });
  }
}
