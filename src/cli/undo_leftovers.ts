// Notes on what an undo cannot put right, so that nobody takes its work for complete.
import { factsOf } from "../builtins/snapshots/catalog.ts";
import type { Plan } from "../builtins/snapshots/plan.ts";
import type { Restore } from "../builtins/snapshots/plan_files.ts";
import { basename, dirname } from "../core/paths.ts";
import { quoteForShell } from "../core/quote.ts";
import { attempt, lstat } from "../system/files.ts";
import { isOlderThan } from "../workspace/changes/disk.ts";
import { parentsOf, pathOf } from "../workspace/changes/keys.ts";
import { listOf, oneLine } from "./snapshot_words.ts";

/** The reasons for leaving a file that mean that the store lacks it. */
export const NO_COPY = /not stored|no longer in the store/;

export function notesOnLeftovers(plan: Plan): string[] {
  return [...notesOnMissing(plan), ...notesOnEmptied(plan)];
}

/** In the preview, "leave" reads as if the file were still there. */
function notesOnMissing({ left, restores, snapshot, history: { store } }: Plan): string[] {
  const missing = left.filter(({ reason }) => NO_COPY.test(reason)).map(({ key }) => key)
    .filter((key) => !attempt(() => lstat(pathOf(store, key))));
  if (missing.length === 0) return [];
  const renamed = renamedFolders(restores);
  const notes: string[] = [];
  const gone: string[] = [];
  for (const key of missing) {
    const folder = parentsOf(key).findLast((each) => renamed.has(each));
    const place = folder && pathOf(store, renamed.get(folder) + key.slice(folder.length));
    if (place && isOlderThan(place, factsOf(snapshot).time)) {
      const command = ["mv", place, pathOf(store, key)].map(quoteForShell).join(" ");
      notes.push(oneLine(`${key} was moved, and is safe. To put it back afterwards: ${command}`));
    } else {
      gone.push(key);
    }
  }
  if (gone.length > 0) notes.push(`Deleted or moved, and undo has no copy: ${listOf(gone)}.`);
  return notes;
}

/** The new name of each folder from which a file went to a folder of another name. */
function renamedFolders(restores: readonly Restore[]): Map<string, string> {
  const likeness = ({ key, from, to }: Restore): string => `${(from ?? to)?.blob} ${basename(key)}`;
  const going = new Map(restores.filter(({ to }) => !to).map((each) => [likeness(each), each.key]));
  const renamed = new Map<string, string>();
  for (const restore of restores.filter(({ from }) => !from)) {
    let [old, now] = [restore.key, going.get(likeness(restore))];
    while (now?.includes("/") && old.includes("/") && basename(old) === basename(now)) {
      [old, now] = [dirname(old), dirname(now)];
      renamed.set(old, now);
    }
  }
  return renamed;
}

/** A clone or a work tree that a call made loses its files, and keeps its `.git`. */
function notesOnEmptied({ restores, snapshot, history: { store } }: Plan): string[] {
  const { time } = factsOf(snapshot);
  const folders = new Set(restores.flatMap(({ key, to }) => to ? [] : parentsOf(key)));
  const going = new Set(restores.map(({ key }) => key));
  const made = [...folders].map((folder) => `${folder}/.git`).filter((key) => {
    const born = attempt(() => lstat(pathOf(store, key)))?.birthtime?.getTime() ?? 0;
    return born >= time && !going.has(key);
  });
  return made.length > 0 ? [`Undo deletes no repository, so this stays: ${listOf(made)}.`] : [];
}
