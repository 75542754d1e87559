import { type JsonObject, objectOf, parseJson } from "../core/json.ts";
import { attempt, readText, withLock, writeAtomic } from "./files.ts";

/** One of our own small JSON files. A missing or damaged one is empty. */
export function readStore<T extends object = JsonObject>(path: string): Partial<T> {
  return objectOf(parseJson(attempt(() => readText(path)))) as Partial<T>;
}

/**
 * Reads, changes and replaces it under a lock, so that dispatches at once lose nothing.
 * Where it cannot be stored, `change` still runs once and `stored` is false.
 */
export function updateStore<T extends object, Result>(
  path: string,
  change: (value: Partial<T>) => Result,
): { result: Result; stored: boolean } {
  let changed: { result: Result } | undefined;
  const stored = attempt(() =>
    withLock(`${path.slice(0, path.lastIndexOf("/"))}/.lock`, () => {
      const value = readStore<T>(path);
      const before = JSON.stringify(value);
      changed = { result: change(value) };
      const after = JSON.stringify(value);
      if (after !== before) writeAtomic(path, after);
      return true;
    })
  );
  return { ...changed ?? { result: change(readStore<T>(path)) }, stored: stored ?? false };
}
