// Decides what an undo will do to files. Nothing here changes the project.
import { memoize } from "../../core/memoize.ts";
import { attempt, listDirectory, lstat } from "../../system/files.ts";
import { type OtherGitFolder, sizesOf } from "../../workspace/changes/blobs.ts";
import {
  Disk,
  type Entry,
  isLeftOut,
  isSame,
  isStored,
  MAX_OVERWRITTEN_MB,
  type Stored,
} from "../../workspace/changes/disk.ts";
import { byKey, parentsOf, pathOf } from "../../workspace/changes/keys.ts";
import type { Store } from "../../workspace/changes/store.ts";

/** What a file is to become, before it is known whether that can be done. */
export interface PlannedRestore {
  readonly key: string;
  /** What is on disk now. */
  readonly from: Entry;
  readonly to: Entry;
  /** The git folder that holds the content, if that is not the store's own. */
  readonly source?: OtherGitFolder;
}

export interface Restore extends PlannedRestore {
  readonly from: Stored | null;
  readonly to: Stored | null;
}

export interface Left {
  readonly key: string;
  readonly reason: string;
}

export interface FilePlan {
  readonly restores: readonly Restore[];
  readonly left: readonly Left[];
}

/** One look at the files as an undo sees them: it stores nothing yet, and reads large ones too. */
export function diskForPlan(store: Store): Disk {
  return new Disk(store, { keep: "none", maxFileMb: MAX_OVERWRITTEN_MB });
}

/** Splits the plan into safe restores and files to leave. `opened` folders get their mode back. */
export async function sortOut(
  store: Store,
  planned: readonly PlannedRestore[],
  opened: ReadonlySet<string> = new Set(),
): Promise<FilePlan> {
  const due = planned.filter(({ from, to }) => !isSame(from, to)).sort(byKey);
  const present = await presentContent(store, due);
  const disk = diskForPlan(store);
  const lockOn = memoize((folder: string) => readOnlyFolderAt(store, folder, opened));
  const lockedFolderOf = (key: string): string | undefined => lockOn(parentsOf(key).at(-1) ?? "");
  const deleted = new Set(
    due.filter(({ key, from, to }) => isStored(from) && !to && lockedFolderOf(key) === undefined)
      .map((
        { key },
      ) => key),
  );
  const empties = (folder: string): boolean =>
    listDirectory(pathOf(store, folder)).every(({ name, isDirectory }) =>
      isDirectory ? empties(`${folder}/${name}`) : deleted.has(`${folder}/${name}`)
    );

  function obstacle({ key, from, to }: PlannedRestore): string | undefined {
    if (isLeftOut(to)) return `it was not stored: ${to.leftOut}`;
    if (isLeftOut(from)) return `cannot store what is there now: ${from.leftOut}`;
    if (to && !present.has(to.blob)) return "its content is no longer in the store";
    const locked = lockedFolderOf(key);
    if (locked !== undefined) return `the folder ${locked || "."} is read-only`;
    if (from) return undefined;
    const gap = disk.firstGap(key);
    if (gap) {
      return disk.inspect(gap) && !deleted.has(gap) ? `${gap} is no longer a folder` : undefined;
    }
    return disk.inspect(key) && !empties(key)
      ? "a folder with other files has taken its place"
      : undefined;
  }

  const restores: Restore[] = [];
  const left: Left[] = [];
  for (const file of due) {
    const reason = obstacle(file);
    if (reason) left.push({ key: file.key, reason });
    else restores.push(file as Restore);
  }
  return { restores, left };
}

async function presentContent(
  store: Store,
  planned: readonly PlannedRestore[],
): Promise<Set<string>> {
  const present = new Set<string>();
  for (const [source, some] of Map.groupBy(planned, (file) => file.source)) {
    const blobs = some.flatMap(({ to }) => isStored(to) ? [to.blob] : []);
    for (const blob of (await sizesOf(store, blobs, source)).keys()) present.add(blob);
  }
  return present;
}

/** The nearest folder at or above `key` that exists, if its owner has made it read-only. */
function readOnlyFolderAt(
  store: Store,
  key: string,
  opened: ReadonlySet<string>,
): string | undefined {
  if (Deno.build.os === "windows" || Deno.uid() === 0) return undefined;
  for (const folder of ["", ...parentsOf(key), key].reverse()) {
    const info = attempt(() => lstat(pathOf(store, folder)));
    if (!info) continue;
    const isReadOnly = info.isDirectory && info.uid === Deno.uid() && !((info.mode ?? 0) & 0o200);
    return isReadOnly && !opened.has(folder) ? folder : undefined;
  }
  return undefined;
}
