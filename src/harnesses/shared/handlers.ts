// The layout that most harnesses took from Claude Code: hooks[event] is a list of matcher groups,
// and each group has a list of handlers.
import {
  canonicalJson,
  isObject,
  type JsonObject,
  listOf,
  objectOf,
  parseJson,
} from "../../core/json.ts";
import { attempt, readText } from "../../system/files.ts";

/** A handler in a settings file. Its position is not part of it, since that changes. */
export interface Handler {
  readonly event: string;
  /** Its matcher group, without the handlers. */
  readonly group: JsonObject;
  readonly handler: JsonObject;
}

export interface Placed extends Handler {
  readonly at: readonly [group: number, handler: number];
}

export function handlersIn({ value }: { readonly value: JsonObject }): Placed[] {
  return Object.entries(objectOf(value.hooks)).flatMap(([event, groups]) =>
    listOf(groups).map(objectOf).flatMap(({ hooks, ...group }, outer) =>
      listOf(hooks).flatMap((handler, inner): Placed[] =>
        isObject(handler) ? [{ event, group, handler, at: [outer, inner] }] : []
      )
    )
  );
}

/** A text that is equal for equal handlers, wherever they stand. */
export function identityOf({ event, group, handler }: Handler): string {
  return canonicalJson([event, group, handler]);
}

/** What a JSON settings file has under `hooks`. */
export function hooksIn(file: string): JsonObject {
  return objectOf(objectOf(parseJson(attempt(() => readText(file)))).hooks);
}

/** A warning for each of the user's own handlers for which a harness drops the whole file. */
export function invalidHandlerWarnings(
  file: string,
  isInvalid: (handler: JsonObject) => boolean,
): string[] {
  return handlersIn({ value: { hooks: hooksIn(file) } })
    .filter(({ handler }) => isInvalid(handler))
    .map(({ event, handler: { type, timeout } }) =>
      `no hook in ${file} runs, because one on ${event} has ${JSON.stringify({ type, timeout })}`
    );
}
