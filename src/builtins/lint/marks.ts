import type { LintFinding, LintInput } from "./linter.ts";

/**
 * A finding as it is remembered: a hash of what it says, and one of its line. The second only tells
 * twins apart, so it is too short to confirm a guess at the line, which may hold a password.
 */
export type Mark = readonly [says: number, line: number];

export interface Marked {
  readonly finding: LintFinding;
  readonly mark: Mark;
  /** The text of its line, trimmed. Empty in a notebook. */
  readonly text: string;
}

/** FNV-1a in 32 bits, which unlike `fingerprint` is quick enough for a whole file. */
export function digest(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}

export function markFindings(findings: readonly LintFinding[], source: LintInput): Marked[] {
  const lines = findings.length > 0 ? source.text.split("\n") : [];
  // A minified file has all its findings on one line.
  const digests: number[] = [];
  return findings.map((finding) => {
    const text = finding.cell === undefined ? lines[finding.line - 1]?.trim() ?? "" : "";
    // A message may point at another line, which moves with every edit above it.
    const says = digest(`${finding.code} ${finding.message.replace(/\b(line|cell) \d+/g, "$1")}`);
    digests[finding.line] ??= digest(text) >>> 22;
    return { finding, text, mark: [says, digests[finding.line]!] };
  });
}

/** What is left of `found` once each of `known` has claimed one, on its own line if it can. */
export function without(found: readonly Marked[], known: readonly Mark[]): Marked[] {
  const onLine = tally(known.map(String));
  const anywhere = tally(known.map(([says]) => says));
  return found
    .filter(({ mark }) => !(claim(onLine, String(mark)) && claim(anywhere, mark[0])))
    .filter(({ mark }) => !claim(anywhere, mark[0]));
}

function tally<Key>(keys: readonly Key[]): Map<Key, number> {
  return keys.reduce(
    (counts, key) => counts.set(key, (counts.get(key) ?? 0) + 1),
    new Map<Key, number>(),
  );
}

function claim<Key>(counts: Map<Key, number>, key: Key): boolean {
  const left = counts.get(key) ?? 0;
  if (left > 0) counts.set(key, left - 1);
  return left > 0;
}
