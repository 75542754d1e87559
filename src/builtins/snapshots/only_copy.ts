// Keeps an undo from deleting the only copy of something, such as the .gz of a file that was too
// large to store.
import { isInside } from "../../core/paths.ts";
import { attempt, lstat } from "../../system/files.ts";
import { sizesOf } from "../../workspace/changes/blobs.ts";
import type { Change } from "../../workspace/changes/compare.ts";
import { isLeftOut, isStored, sizeOf } from "../../workspace/changes/disk.ts";
import { isExcludedFolder } from "../../workspace/changes/ignore.ts";
import { pathOf } from "../../workspace/changes/keys.ts";
import { MEGABYTE } from "../../workspace/changes/settings.ts";
import type { Step } from "../../workspace/changes/steps.ts";
import type { Store } from "../../workspace/changes/store.ts";
import { type FilePlan, type Left, type Restore, sortOut } from "./plan_files.ts";
import type { Recorded } from "./trail.ts";

/** A file that has more than doubled, and by this much, may have taken another one in. */
const MIN_GROWTH_BYTES = 4096;
const ARCHIVE_ENDING = /\.(7z|bak|bundle|bz2|dump|gz|lz4|parquet|rar|sql|tar|tgz|xz|zip|zst)$/i;

/** Whether a change deleted or shortened something that was never stored. */
export function losesUnstored(store: Store, { key, from, to }: Change): boolean {
  if (!isLeftOut(from) || isExcludedFolder(store, key)) return false;
  if (!to) return true;
  const size = sizeOf(from);
  return size !== undefined && sizeOnDisk(store, key) < size;
}

/** The paths that a command could read and no snapshot held, and that are gone or shorter now. */
export async function lostSince({ history, step }: Recorded): Promise<string[]> {
  const { store, steps, archive } = history;
  const { kind, reach, state } = step.start;
  if (kind !== "before" || reach === "files") return [];
  const entries = [
    ...state ? (await archive.state(state)).files : [],
    ...steps.slice(steps.indexOf(step)).flatMap(({ start }) => start.named ?? []),
  ];
  return entries.filter(([, entry]) => isLeftOut(entry)).flatMap(([key, from]) => {
    const path = pathOf(store, key);
    const to = attempt(() => lstat(path)) ? from : null;
    return losesUnstored(store, { key, from, to }) ? [path] : [];
  });
}

/** Builds delete ignored folders all day, so a loss in another call needs a sign of a copy. */
export function mayHaveCopied({ start }: Step, original: string, copy: string): boolean {
  const isRead = start.reads?.some((path) => isInside(path, original) || isInside(original, path));
  const size = attempt(() => lstat(copy))?.size ?? 0;
  return isRead || ARCHIVE_ENDING.test(copy) || size >= MEGABYTE;
}

/** Leaves each file that may hold a lost one. `originalOf` names what a restore's call lost. */
export async function keepCopies(
  store: Store,
  { restores, left, opened }: FilePlan & { opened?: ReadonlySet<string> },
  originalOf: (restore: Restore) => string | undefined,
): Promise<FilePlan> {
  const suspects = restores.filter((restore) => restore.from && originalOf(restore) !== undefined);
  const sizes = await sizesOf(store, suspects.flatMap(({ to }) => isStored(to) ? [to.blob] : []));
  const copies = new Set(suspects.filter(({ key, to }) => {
    const size = sizeOnDisk(store, key);
    if (!to) return size > 0;
    const earlier = sizes.get(to.blob) ?? 0;
    return size > 2 * earlier && size - earlier > MIN_GROWTH_BYTES;
  }));
  const kept = [...copies].map((restore): Left => ({
    key: restore.key,
    reason: `it may be the only copy of ${originalOf(restore)}, which cannot come back`,
  }));
  if (kept.length === 0) return { restores, left };
  // A file that now stays may be in the way of another.
  const rest = await sortOut(store, restores.filter((each) => !copies.has(each)), opened);
  return { restores: rest.restores, left: [...left, ...kept, ...rest.left] };
}

function sizeOnDisk(store: Store, key: string): number {
  return attempt(() => lstat(pathOf(store, key)))?.size ?? 0;
}
