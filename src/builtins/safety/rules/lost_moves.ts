// A move keeps its files, unless the same call goes on to delete them in their new place.
import type { Command, Effect } from "../../../core/facts.ts";
import { upFrom } from "../../../core/paths.ts";

/** The effects that move away what the call then deletes, as in `mv a b && rm -r b`. */
export function lostMoves(commands: readonly Command[]): Set<Effect> {
  const lost = new Set<Effect>();
  // For each path that a later command takes away: whether that is the end of it.
  const endsThere = new Map<string, boolean>();
  const isDoomed = (path: string): boolean | undefined =>
    upFrom(path).map((each) => endsThere.get(each)).find((ends) => ends !== undefined);

  for (const { effects, operands } of commands.toReversed()) {
    const targets = new Map(effects.map(({ from, path }) => [from, path]));
    for (const effect of effects) {
      if (effect.action !== "delete" || effect.target === "temporary") continue;
      const { moved, path, partial, glob } = effect;
      const target = moved ? targets.get(path) : undefined;
      const isThrownAway = moved && operands.at(-1)?.text === "/dev/null";
      if (isThrownAway || (target && isDoomed(target))) lost.add(effect);
      if (partial || glob !== undefined) continue;
      endsThere.set(path.replace(/\/\*$/, ""), !moved || lost.has(effect));
    }
  }
  return lost;
}
