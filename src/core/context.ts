const OMISSION = "\n\n[nxthooks] additional advisory context omitted";
const DEFAULT_MAX_LENGTH = 4000;
const MIN_LENGTH = 256;
/** A smaller share would say nothing, so among very many hooks the first ones are heard. */
const MIN_SHARE = 100;
const SEPARATOR = "\n\n";

export function contextLimit(setting: string | undefined): number {
  return /^\s*[-+]?\d+\s*$/.test(setting ?? "")
    ? Math.max(MIN_LENGTH, Number(setting))
    : DEFAULT_MAX_LENGTH;
}

/** Trimmed, without blanks and repeats, in their first order. */
export function distinct(items: readonly (string | undefined)[]): string[] {
  return [...new Set(items.map((item) => item?.trim() ?? "").filter(Boolean))];
}

export function codePoints(text: string): number {
  return text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);
}

/** One text for each hook, without the items that an earlier hook gave. */
export function oneTextEach(hooks: readonly (readonly string[])[]): string[] {
  const seen = new Set<string>();
  return hooks.map((items) => {
    const fresh = distinct(items).filter((item) => !seen.has(item));
    for (const item of fresh) seen.add(item);
    return fresh.join(SEPARATOR);
  });
}

/** Joins texts into `limit` code points. The longest are cut first, so that each gets a share. */
export function capContext(
  items: readonly string[],
  limit: number,
): { text: string; truncated: boolean } {
  const texts = distinct(items);
  const whole = texts.join(SEPARATOR);
  if (codePoints(whole) <= limit) return { text: whole, truncated: false };
  const room = limit - OMISSION.length;
  const separators = SEPARATOR.length * (texts.length - 1);
  const share = Math.max(MIN_SHARE, largestShare(texts.map(codePoints), room - separators));
  const shared = texts.map((text) => startOf(text, share)).join(SEPARATOR);
  return { text: startOf(shared, room) + OMISSION, truncated: true };
}

/** The size to which the longer texts must be cut for all to fit in `room`. */
function largestShare(sizes: readonly number[], room: number): number {
  let left = room;
  for (const [at, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const even = Math.floor(left / (sizes.length - at));
    if (size > even) return even;
    left -= size;
  }
  return room;
}

function startOf(text: string, count: number): string {
  return [...text.slice(0, count * 2)].slice(0, count).join("").trimEnd();
}
