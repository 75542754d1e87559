/** A stretch of text that is a credential. */
export interface Finding {
  readonly kind: string;
  readonly start: number;
  readonly end: number;
  /** A person may have made it up. Tests and examples are full of such values. */
  readonly doubtful?: boolean;
}

/** In text order, with none overlapping. Of two that overlap, the first names the whole; on a tie, the first given. */
export function inOrder(findings: readonly Finding[]): Finding[] {
  const merged: Finding[] = [];
  for (const finding of findings.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || finding.start >= last.end) merged.push(finding);
    else {
      const doubtful = last.doubtful && finding.doubtful;
      merged[merged.length - 1] = { ...last, end: Math.max(last.end, finding.end), doubtful };
    }
  }
  return merged;
}

/** Runs a sticky or global pattern from a position. */
export function execAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
