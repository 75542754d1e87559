export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The first candidate that is a non-empty string, else "". */
export function textOf(...candidates: unknown[]): string {
  return candidates.find((value): value is string => typeof value === "string" && value !== "") ??
    "";
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string | undefined): unknown {
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** An escaped backslash, half of a surrogate pair, or what some readers take for a line break. */
const NEEDS_CARE = /\\\\|\\ud[89a-f][0-9a-f]{2}|[\u0085\u2028\u2029]/g;

/**
 * JSON that every reader accepts, on one line. Text that was cut inside an emoji holds half of a
 * surrogate pair, for which a strict reader drops the whole answer, a denial included.
 */
export function wellFormedJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!/\\ud|[\u0085\u2028\u2029]/.test(json)) return json;
  return json.replace(NEEDS_CARE, (found) => {
    if (found.length === 1) return escapeForJson(found);
    return found.length === 2 ? found : "\ufffd";
  });
}

export function escapeForJson(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Whether a harness would see text in it. Each language trims other control characters. */
export function hasText(text: string | undefined): text is string {
  return text !== undefined && text !== "" && /[^\s\p{Cc}]/u.test(text);
}

/** Looks up a key that came from outside, so that "constructor" finds nothing. */
export function lookUp<T>(table: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

export function valueAt(root: unknown, path: readonly PropertyKey[]): unknown {
  return path.reduce<unknown>(
    (value, key) =>
      typeof value === "object" && value && Object.hasOwn(value, key)
        ? Reflect.get(value, key)
        : undefined,
    root,
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** JSON with keys sorted at every level, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(
    value,
    (_, item) =>
      isObject(item)
        ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => a < b ? -1 : 1))
        : item,
  );
}
