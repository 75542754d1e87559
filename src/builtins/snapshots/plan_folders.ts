// Decides which folders an undo makes, removes or gives their permissions back.
import { attempt, lstat, namesIn } from "../../system/files.ts";
import { isOlderThan, isStored, permissionsOf } from "../../workspace/changes/disk.ts";
import {
  isOutside,
  isWithin,
  keyIn,
  keyOf,
  parentsOf,
  pathOf,
} from "../../workspace/changes/keys.ts";
import { isUndone } from "../../workspace/changes/steps.ts";
import type { Store } from "../../workspace/changes/store.ts";
import type { View } from "../../workspace/changes/view.ts";
import type { Restore } from "./plan_files.ts";
import { type Recorded, trailsOf, walkBack } from "./trail.ts";

/** A folder's permissions, or null where there is none. Only an empty one is ever removed. */
type Mode = number | null;

export interface FolderRestore {
  readonly key: string;
  readonly from: Mode;
  readonly to: Mode;
}

export function folderModeAt(store: Store, key: string): Mode {
  const info = attempt(() => lstat(pathOf(store, key)));
  return info?.isDirectory ? permissionsOf(info) : null;
}

/** Takes back what the steps are known to have done to folders. */
export async function reverseFolders(
  store: Store,
  steps: readonly Recorded[],
  paths?: string[],
): Promise<FolderRestore[]> {
  const trails = await trailsOf<FolderRestore>(
    steps,
    async (recorded) =>
      (await folderChanges(recorded)).flatMap((change) => {
        const key = keyOf(store, pathOf(recorded.history.store, change.key));
        const isDone = recorded.step.start.kind !== "undo" && isUndone(recorded.step, key);
        return isWithin(key, paths) && !isDone ? [[key, change]] : [];
      }),
  );
  const restores: FolderRestore[] = [];
  for (const [key, trail] of trails) {
    const from = folderModeAt(store, key);
    const { value: to } = await walkBack(from, trail, {
      isSame: (a, b) => a === b,
      objection: ({ change }, value) => value === change.to ? undefined : "changed since",
    });
    restores.push({ key, from, to });
  }
  return restores;
}

async function folderChanges({ history, step }: Recorded): Promise<FolderRestore[]> {
  const { start, end } = step;
  const before = new Map<string, Mode>(start.folders);
  const after = new Map<string, Mode>(start.resultFolders ?? end?.folders ?? start.folders);

  // A script names no folder. Where it changed the mode of files, their folders are compared too.
  const chmodded = (await history.changes(step))
    .filter(({ from, to, doubt }) =>
      !doubt && isStored(from) && isStored(to) && from.mode !== to.mode
    );
  if (start.reach === "anything" && chmodded.length > 0) {
    const first = await history.archive.view(start);
    const last = await history.archive.view(await history.endOf(step));
    for (const key of new Set(chmodded.flatMap((change) => parentsOf(change.key)))) {
      const [from, to] = [first.folderMode(key), last.folderMode(key)];
      if (from === undefined || to === undefined || before.has(key)) continue;
      before.set(key, from);
      after.set(key, to);
    }
  }
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((key) => ({ key, from: before.get(key) ?? null, to: after.get(key) ?? null }))
    .filter(({ from, to }) => from !== to);
}

/** Where a restored file stood before: its store, the time, and the snapshot of that time. */
export interface Origin {
  readonly store: Store;
  readonly time: number;
  /** The folders that are known to have been there. */
  readonly folders?: readonly [key: string, mode: number][];
  view(): Promise<View>;
}

/** Adds the folders that returning files need, and those that came with the files that go. */
export async function withParents(
  store: Store,
  known: readonly FolderRestore[],
  restores: readonly (readonly [Restore, Origin])[],
): Promise<FolderRestore[]> {
  const folders = new Map(known.map((folder) => [folder.key, folder]));
  const checked = new Set<string>();
  for (const [restore, origin] of restores) {
    const ownKey = keyOf(origin.store, pathOf(store, restore.key));
    for (const parent of parentsOf(ownKey)) {
      const key = keyOf(store, pathOf(origin.store, parent));
      const question = `${Boolean(restore.to)} ${origin.time} ${key}`;
      if (folders.has(key) || checked.has(question)) continue;
      checked.add(question);
      const from = folderModeAt(store, key);
      if (restore.to && from === null) {
        const to = (await origin.view()).folderMode(parent);
        if (to !== undefined) folders.set(key, { key, from, to });
      } else if (!restore.to && !isOutside(parent) && cameSince(parent, origin)) {
        folders.set(key, { key, from, to: null });
      }
    }
  }
  const going = new Set(restores.filter(([{ to }]) => !to).map(([{ key }]) => key));
  const empties = (key: string): boolean =>
    namesIn(pathOf(store, key)).map((name) => keyIn(key, name))
      .every((inner) => going.has(inner) || (folders.get(inner)?.to === null && empties(inner)));
  return [...folders.values()].filter(({ key, from, to }) =>
    from !== to && (to !== null || empties(key))
  );
}

/** For a folder that holds added files. If it has gained no entry, it was moved here with them. */
function cameSince(key: string, { store, time, folders }: Origin): boolean {
  if (folders?.some(([each]) => each === key)) return false;
  const path = pathOf(store, key);
  return !isOlderThan(path, time) || isOlderThan(path, time, "mtime");
}
