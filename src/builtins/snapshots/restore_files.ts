// Carries out the part of a plan that is about files and folders.
import { attempt, listDirectory, lstat, remove } from "../../system/files.ts";
import { nameOf } from "../../system/git.ts";
import { readBlobs } from "../../workspace/changes/blobs.ts";
import {
  Disk,
  type Entries,
  isSame,
  LINK,
  MAX_OVERWRITTEN_MB,
  stampOf,
} from "../../workspace/changes/disk.ts";
import { TEMPORARY_ENDING } from "../../workspace/changes/ignore.ts";
import { byKey, isOutside, parentsOf, pathOf } from "../../workspace/changes/keys.ts";
import type { Store } from "../../workspace/changes/store.ts";
import type { Left, Restore } from "./plan_files.ts";
import { folderModeAt, type FolderRestore } from "./plan_folders.ts";
import type { Work } from "./reversal.ts";

type Stamps = ReadonlyMap<string, string | undefined>;

/** One name for each folder, so that a second run replaces what a killed one left there. */
const STAGED_NAME = `.undo${TEMPORARY_ENDING}`;
const OWNER_MAY_ALL = 0o700;

/** Stores and syncs what the restores will overwrite. Throws if that is not what the plan saw. */
export async function storeOverwritten(
  store: Store,
  restores: readonly Restore[],
): Promise<{ named: Entries; stamps: Stamps }> {
  const disk = new Disk(store, { keep: "durable", maxFileMb: MAX_OVERWRITTEN_MB });
  const named: Entries = [];
  const stamps = new Map<string, string | undefined>();
  for (const { key, from } of restores) {
    if (from) stamps.set(key, stampAt(pathOf(store, key)));
    const entry = await disk.entry(key);
    if (!isSame(entry, from)) {
      throw new Error(`${key} has changed since the preview. Nothing was changed: run it again`);
    }
    named.push([key, entry]);
  }
  return { named, stamps };
}

function stampAt(path: string): string | undefined {
  const info = lstat(path);
  // Changing one name of a hard-linked file moves the ctime of the others.
  return info && !info.isDirectory ? stampOf({ ...info, ctime: null }) : undefined;
}

/** Gives the files that the system refused. Those stop no other. */
export async function restoreFiles(
  store: Store,
  { restores, folders }: Work,
  stamps: Stamps,
): Promise<Left[]> {
  const refused: Left[] = [];
  const outermostFirst = folders.toSorted(byKey);
  const modes = new Map(folders.map(({ key, to }) => [key, to]));
  function change(key: string, action: (path: string, checkUntouched: () => void) => void): void {
    const path = pathOf(store, key);
    try {
      // An agent may still be at work, so each file is looked at once more, at the last moment.
      action(path, () => {
        if (stampAt(path) !== stamps.get(key)) {
          throw new Error(`${key} changed while the undo was running`);
        }
      });
    } catch (error) {
      if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
      refused.push({ key, reason: "permission denied" });
    }
  }

  for (const { key, to } of outermostFirst) {
    if (to !== null) setFolderMode(store, key, to | OWNER_MAY_ALL);
  }
  for (const { key } of restores.filter(({ to }) => !to)) {
    change(key, (path, checkUntouched) => {
      checkUntouched();
      Deno.removeSync(path);
    });
  }
  for (const [source, some] of Map.groupBy(restores.filter(({ to }) => to), (it) => it.source)) {
    const writes = Map.groupBy(some, ({ to }) => to!.blob);
    for await (const [blob, content] of readBlobs(store, [...writes.keys()], source)) {
      for (const { key, to } of writes.get(blob)!) {
        change(key, (path, checkUntouched) => {
          makeFolders(store, parentsOf(key), modes);
          put(path, { mode: to!.mode, content }, checkUntouched);
        });
      }
      writes.delete(blob);
    }
    if (writes.size > 0) throw new Error("Some content went missing from the store");
  }
  finishFolders(store, outermostFirst, modes);
  return refused;
}

/** A folder that is in use stays, and so does whatever has taken the place of one. */
function finishFolders(
  store: Store,
  outermostFirst: readonly FolderRestore[],
  modes: ReadonlyMap<string, number | null>,
): void {
  for (const { key, to } of outermostFirst) {
    if (to !== null) attempt(() => makeFolders(store, [...parentsOf(key), key], modes));
  }
  for (const { key, to } of outermostFirst.toReversed()) {
    if (to !== null) setFolderMode(store, key, to);
    else if (folderModeAt(store, key) !== null) attempt(() => Deno.removeSync(pathOf(store, key)));
  }
}

function setFolderMode(store: Store, key: string, mode: number): void {
  const isFolder = folderModeAt(store, key) !== null && !new Disk(store).firstGap(key);
  if (isFolder && Deno.build.os !== "windows") {
    attempt(() => Deno.chmodSync(pathOf(store, key), mode));
  }
}

/** Makes those that are missing. They stay writable until their files are in. */
function makeFolders(
  store: Store,
  keys: string[],
  modes: ReadonlyMap<string, number | null>,
): void {
  if (!keys.some(isOutside)) Deno.mkdirSync(store.project, { recursive: true });
  for (const key of keys) {
    const info = lstat(pathOf(store, key));
    if (info && !info.isDirectory) {
      throw new Error(`Cannot restore into ${key}: it is not a folder`);
    }
    if (!info) {
      Deno.mkdirSync(pathOf(store, key), { mode: (modes.get(key) ?? 0o777) | OWNER_MAY_ALL });
    }
  }
}

/** By rename, so the file is never half written, and a link in its place is not followed. */
function put(
  path: string,
  { mode, content }: { mode: number; content: Uint8Array },
  lastCheck: () => void,
): void {
  const staged = path.replace(/[^/]*$/, STAGED_NAME);
  try {
    remove(staged);
    if (mode === LINK) {
      Deno.symlinkSync(nameOf(content), staged, { type: "file" });
    } else {
      Deno.writeFileSync(staged, content, { createNew: true, mode: 0o600 });
      if (Deno.build.os !== "windows") Deno.chmodSync(staged, mode & 0o7777);
    }
    lastCheck();
    if (lstat(path)?.isDirectory) removeEmptyTree(path);
    Deno.renameSync(staged, path);
  } catch (error) {
    attempt(() => Deno.removeSync(staged));
    throw error;
  }
}

/** Fails, rather than delete a file. */
function removeEmptyTree(path: string): void {
  for (const { name, isDirectory } of listDirectory(path)) {
    if (isDirectory) removeEmptyTree(`${path}/${name}`);
  }
  Deno.removeSync(path);
}
