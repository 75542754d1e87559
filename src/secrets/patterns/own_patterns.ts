// Runs the user's own patterns, within a time limit.
import { basename } from "../../core/paths.ts";
import { within } from "../../system/patterns.ts";
import type { Finding } from "../detect/finding.ts";

export interface OwnPattern {
  /** Its file and line. The pattern itself may spell out a secret, so it is never shown. */
  readonly origin: string;
  readonly regex: RegExp;
}

/** One of the user's patterns ran out of time, so nobody knows whether the text is clean. */
export class SlowPattern extends Error {}

/** The share of a hook's time that the patterns get. */
export const PATTERN_SHARE = 0.8;
/** Up to this length, a pattern that is at worst quadratic is quick. */
const MAX_UNWATCHED_LENGTH = 8000;

const ESCAPE_OR_CLASS = /\\[^]|\[(?:\\[^]|[^\]\\])*\]/g;
const HARMLESS_SYNTAX = /\(\?|(?<!\))\{\d+\}/g;
/** A repeated group, two repeats, or three choices. */
const MAY_BACKTRACK = /\)[*+{]|[*+{][^]*[*+{]|(?:[?|][^?|]*){3}/;

/** Whether a pattern is at worst quadratic. */
function isTame({ source }: RegExp): boolean {
  return !MAY_BACKTRACK.test(source.replace(ESCAPE_OR_CLASS, "x").replace(HARMLESS_SYNTAX, ""));
}

export function findOwnPatterns(
  text: string,
  patterns: readonly OwnPattern[],
  timeoutMs: number,
): Finding[] {
  let running = "";
  const search = (): Finding[] =>
    patterns.flatMap(({ origin, regex }) => {
      running = origin;
      const kind = `match for ${basename(origin)}`;
      const matches = [...text.matchAll(regex)].filter(([match]) => match !== "");
      return matches.map(({ 0: match, index }) => ({
        kind,
        start: index,
        end: index + match.length,
      }));
    });
  // The watchdog costs as much as starting Deno.
  const isShort = text.length <= MAX_UNWATCHED_LENGTH;
  if (patterns.every(({ regex }) => isShort && isTame(regex))) return search();
  try {
    return within(timeoutMs, search);
  } catch (cause) {
    throw new SlowPattern(
      `The pattern at ${running} did not finish in time. The user must simplify it.`,
      { cause },
    );
  }
}
