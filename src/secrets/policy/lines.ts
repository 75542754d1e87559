// Gives a finding its line and column, and reads the pragma that may excuse it.
import type { Finding } from "../detect/finding.ts";

export const PRAGMA = "nxthooks:allow-secret";
/** Ours, and the two that repositories most often have already. */
export const PRAGMAS = /nxthooks:allow-secret|gitleaks:allow|pragma: ?allowlist[ -]secret/;

export interface Located {
  readonly kind: string;
  readonly value: string;
  readonly doubtful?: boolean;
  /** Both count from 1. */
  readonly line: number;
  readonly column: number;
  /** Its line carries a pragma. For a key, its header's line and the one above count too. */
  readonly excused: boolean;
}

/** The findings must be in order. Each line is read once, however many findings it has. */
export function locate(text: string, findings: readonly Finding[]): Located[] {
  let line = 0;
  let lineAbove = 0;
  let twoLinesAbove = 0;
  let start = 0;
  let end = -1;
  let pragma: boolean | undefined;
  return findings.map((finding) => {
    while (end < finding.start) {
      line++;
      twoLinesAbove = lineAbove;
      lineAbove = start;
      start = end + 1;
      pragma = undefined;
      end = lineEnd(text, start);
    }
    pragma ??= PRAGMAS.test(text.slice(start, end));
    const excused = pragma || (finding.end > end && PRAGMAS.test(text.slice(twoLinesAbove, start)));
    const value = text.slice(finding.start, finding.end);
    return {
      kind: finding.kind,
      value,
      doubtful: finding.doubt !== undefined,
      line,
      column: finding.start - start + 1,
      excused,
    };
  });
}

export function lineEnd(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}
