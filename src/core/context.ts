const OMISSION = "\n\n[nxthooks] additional advisory context omitted";
const DEFAULT_LIMIT = 4000;
const SMALLEST_LIMIT = 256;

export function contextLimit(setting: string | undefined): number {
  return /^\s*[-+]?\d+\s*$/.test(setting ?? "")
    ? Math.max(SMALLEST_LIMIT, Number(setting))
    : DEFAULT_LIMIT;
}

/** Trimmed, without blanks and repeats, in their first order. */
export function distinct(items: readonly (string | undefined)[]): string[] {
  return [...new Set(items.map((item) => item?.trim() ?? "").filter(Boolean))];
}

export function codePoints(text: string): number {
  return text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);
}

/** Joins items while they fit in `limit` code points, and says so when some did not. */
export function capContext(
  items: readonly string[],
  limit: number,
): { text: string; truncated: boolean } {
  const kept: string[] = [];
  let size = -2;
  for (const item of distinct(items)) {
    size += 2 + codePoints(item);
    if (size > limit) {
      const start = [...(kept.length > 0 ? kept.join("\n\n") : item).slice(0, limit * 2)];
      return {
        text: start.slice(0, limit - OMISSION.length).join("").trimEnd() + OMISSION,
        truncated: true,
      };
    }
    kept.push(item);
  }
  return { text: kept.join("\n\n"), truncated: false };
}
