// The rule for a `matcher` that Claude Code has, and that others and our typed hooks took from it.

/**
 * Plain names, joined by a pipe or a comma, are exact. Anything else is a regular expression with
 * no anchors.
 */
export function namesOrPattern(pattern: string): string {
  return /^[\w\s|,-]+$/.test(pattern)
    ? pattern.trim().split(/\s*[|,]\s*/).join("|")
    : `.*(?:${pattern}).*`;
}
