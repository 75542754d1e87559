/**
 * Why a value may be no real credential. "chosen": a person may have made it up, as tests and
 * examples do. "typed": it runs along the alphabet, so nobody needs it hidden.
 */
export type Doubt = "chosen" | "typed";

/** A stretch of text that is a credential. */
export interface Finding {
  readonly kind: string;
  readonly start: number;
  readonly end: number;
  readonly doubt?: Doubt;
}

/**
 * Sorts findings into text order, and joins those that overlap. The first of them names the whole,
 * and on a tie the first that was given.
 */
export function inOrder(findings: readonly Finding[]): Finding[] {
  const merged: Finding[] = [];
  for (const finding of findings.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || finding.start >= last.end) merged.push(finding);
    else {
      const doubt = finding.doubt && last.doubt;
      merged[merged.length - 1] = { ...last, end: Math.max(last.end, finding.end), doubt };
    }
  }
  return merged;
}

/** The finding for a match that ends with its group `value`. */
export function findingAtEnd(kind: string, match: RegExpExecArray, doubt?: Doubt): Finding {
  const end = match.index + match[0].length;
  return { kind, start: end - match.groups!.value!.length, end, doubt };
}
