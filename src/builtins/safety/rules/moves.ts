// Follows files through a call's moves. While the call is judged they are still in their old
// places, so that is where a later delete must be judged: `mv a b && rm b/x` deletes `a/x`.
import type { Command, Effect } from "../../../core/facts.ts";
import { arrivalsOf, isFiltered, type Moved, namesOf, type Part, partOf } from "./moved_paths.ts";

// Each change is checked against each place that holds something moved, and a move to what may be a
// folder doubles its places. Past either limit, all that is moved counts as deleted.
const MAX_CHECKS = 1_000_000;
const MAX_PLACES = 5000;

/** What a call deletes or overwrites after moving it, as effects on the old places. */
export function effectsInOldPlaces(commands: readonly Command[]): Map<Command, Effect[]> {
  const found = new Map<Command, Effect[]>();
  const add = (command: Command, effect: Effect): void => {
    if (!found.has(command)) found.set(command, []);
    found.get(command)!.push({ ...effect, moved: undefined });
  };
  const ordered = inRunningOrder(commands);
  let moved: Moved[] = [];
  let checks = 0;

  for (const command of ordered) {
    const arrived: Moved[] = [];
    for (const [at, effect] of command.effects.entries()) {
      if (effect.action !== "delete" && !isOverwrite(effect)) continue;
      checks += moved.length;
      if (checks > MAX_CHECKS || moved.length > MAX_PLACES) return everyMove(ordered);
      const parts = partsOf(moved, effect);
      if (effect.action === "write") {
        for (const { source } of parts.filter(isOnePath)) {
          add(command, { ...effect, path: source.path });
        }
        continue;
      }
      const gone = takenWhole(parts);
      if (gone.size > 0) moved = moved.filter(({ source }) => !gone.has(source));
      if (!effect.moved) {
        for (const { by, source } of parts) add(by, { ...source, recursive: effect.recursive });
      } else if (movesToNowhere(command)) {
        for (const { source } of [{ source: effect }, ...parts]) add(command, source);
      } else {
        for (const each of arrivalsOf(command, at, parts)) arrived.push(each);
      }
    }
    for (const each of arrived) moved.push(each);
  }
  return found;
}

/** Where the call may have put a thing in either of two places, one that is taken whole decides. */
function partsOf(moved: readonly Moved[], effect: Effect): Part[] {
  if (moved.length === 0) return [];
  const names = namesOf(effect);
  const parts = moved.flatMap((each) => partOf(each, effect, names) ?? []);
  const whole = takenWhole(parts);
  return parts.filter((part) => !part.of || !whole.has(part.of));
}

function takenWhole(parts: readonly Part[]): Set<Effect> {
  return new Set(parts.filter(({ isWhole }) => isWhole).map(({ source }) => source));
}

function movesToNowhere({ operands }: Command): boolean {
  return operands.at(-1)?.text === "/dev/null";
}

function isOverwrite({ action, target, keepsText }: Effect): boolean {
  return action === "write" && target === "path" && !keepsText;
}

/** A write to a folder's own path destroys nothing that has been moved into the folder. */
function isOnePath({ source, names }: Part): boolean {
  return names.length === 1 && source.target === "path" && !isFiltered(source);
}

/** What a `trap` holds is written early and runs last. */
function inRunningOrder(commands: readonly Command[]): Command[] {
  const isTrapped = ({ startedBy }: Command): boolean =>
    startedBy !== undefined && commands[startedBy]?.program === "trap";
  return [...commands.filter((each) => !isTrapped(each)), ...commands.filter(isTrapped)];
}

/** Each move that comes before a delete, as a delete. */
function everyMove(commands: readonly Command[]): Map<Command, Effect[]> {
  const last = commands.findLastIndex((command) =>
    command.effects.some(({ action, moved }) =>
      action === "delete" && (!moved || movesToNowhere(command))
    )
  );
  return new Map(
    commands.slice(0, last + 1).map((command) => [
      command,
      command.effects.filter(({ moved }) => moved).map((each) => ({ ...each, moved: undefined })),
    ]),
  );
}
