// Asks undo whether it would hold what a call deletes in the project.
import { basename, relative } from "../../../core/paths.ts";
import { matchesWildcard } from "../../../core/wildcards.ts";
import { attempt, lstat } from "../../../system/files.ts";
import { findUndoGap } from "../../../workspace/changes/coverage.ts";
import type { Risk } from "../rule.ts";
import { isFiltered } from "./moved_paths.ts";
import type { Places } from "./places.ts";
import type { Removal } from "./removals.ts";

export async function* undoGaps(removals: readonly Removal[], places: Places): AsyncIterable<Risk> {
  const { call, host } = places.subject;
  // What one command takes counts together against undo's limits. A filter needs its own walk.
  const groups = Map.groupBy(removals, (each) => isFiltered(each.effect) ? each : each.command);
  for (const group of groups.values()) {
    const first = group[0]!;
    const paths = group.flatMap(({ path, effect }) => effect.matches ?? [path]);
    const gap = await findUndoGap(paths, call, {
      ...host,
      isDisposable: (path) => isSpared(path, first) || places.isDisposable(path),
    });
    if (!gap) continue;
    const what = places.name(gap.path);
    yield {
      loss: `${first.verb} ${what}, which undo cannot bring back, because ${gap.reason}`,
      safer: "move it aside instead",
      command: first.command,
      matched: gap.path,
    };
  }
}

/** Whether a delete with a filter leaves this path, and has no need to look below it. */
function isSpared(path: string, removal: Removal): boolean {
  const { glob } = removal.effect;
  if (isFiltered(removal.effect) && basename(path) === ".git") return true;
  if (glob === undefined || glob.includes("/")) return false;
  const names = relative(removal.path, path).split("/");
  return !names.some((name) => matchesWildcard(glob, name)) &&
    attempt(() => lstat(path))?.isDirectory !== true;
}
