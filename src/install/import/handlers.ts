// Takes handlers out of a settings file, and puts them back.
import { listOf } from "../../core/json.ts";
import { type Handler, handlersIn, identityOf } from "../../harnesses/shared/handlers.ts";
import type { Settings } from "../../system/settings/mod.ts";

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
