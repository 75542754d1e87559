// Finds our own entries in a settings file of any layout, by the marker in their command.
import { isObject } from "../../core/json.ts";
import type { KeyPath, Settings } from "../../system/settings/mod.ts";
import { isOurCommand } from "./marker.ts";

/** An object in a list that holds a command. */
export interface Handler {
  readonly path: KeyPath;
  readonly command: string;
}

export function findHandlers(value: unknown, test = isOurCommand, path: KeyPath = []): Handler[] {
  if (Array.isArray(value)) {
    return value.flatMap((item, at) => findHandlers(item, test, [...path, at]));
  }
  if (!isObject(value)) return [];
  const command = typeof path.at(-1) === "number" ? Object.values(value).find(test) : undefined;
  if (command !== undefined) return [{ path, command }];
  return Object.entries(value).flatMap(([key, inner]) => findHandlers(inner, test, [...path, key]));
}

/** The path of the handler's matcher group where it is alone in one, else its own. */
export function extentOf({ path }: Handler, settings: Settings): KeyPath {
  const grouped = path.at(-2) === "hooks" && typeof path.at(-3) === "number";
  return grouped && (settings.get(path.slice(0, -1)) as unknown[]).length === 1
    ? path.slice(0, -2)
    : path;
}

export function isBelow(list: KeyPath): (handler: Handler) => boolean {
  return ({ path }) => list.every((key, at) => path[at] === key);
}

export function removeHandlers(settings: Settings, handlers: readonly Handler[]): Settings {
  return handlers.reduceRight((next, handler) => next.remove(extentOf(handler, next)), settings);
}

export function withoutOurs(settings: Settings): Settings {
  return removeHandlers(settings, findHandlers(settings.value));
}
