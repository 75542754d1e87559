// The matcher groups of a settings file, which Claude Code, Codex and Neox all have.
import { canonicalJson, isObject, listOf, objectOf } from "../../core/json.ts";
import type { Settings } from "../../system/settings/mod.ts";
import type { Handler } from "./found.ts";

export interface Placed extends Handler {
  readonly at: readonly [group: number, handler: number];
}

export function handlersIn({ value }: Pick<Settings, "value">): Placed[] {
  return Object.entries(objectOf(value.hooks)).flatMap(([event, groups]) =>
    listOf(groups).map(objectOf).flatMap(({ hooks, ...group }, outer) =>
      listOf(hooks).flatMap((handler, inner): Placed[] =>
        isObject(handler) ? [{ event, group, handler, at: [outer, inner] }] : []
      )
    )
  );
}

export function identityOf({ event, group, handler }: Handler): string {
  return canonicalJson([event, group, handler]);
}

export function withoutHandlers(settings: Settings, handlers: readonly Handler[]): Settings {
  const going = new Set(handlers.map(identityOf));
  return handlersIn(settings).filter((one) => going.has(identityOf(one))).reduceRight(
    (next, { event, at }) => {
      const group = ["hooks", event, at[0]];
      return next.remove(
        listOf(next.get([...group, "hooks"])).length === 1 ? group : [...group, "hooks", at[1]],
      );
    },
    settings,
  );
}

/** Appends those that the file lacks, so that nothing in it moves. */
export function withHandlers(settings: Settings, handlers: readonly Handler[]): Settings {
  const present = new Set(handlersIn(settings).map(identityOf));
  return handlers.filter((one) => !present.has(identityOf(one))).reduce(
    (next, { event, group, handler }) =>
      next.append(["hooks", event], { ...group, hooks: [handler] }),
    settings,
  );
}
