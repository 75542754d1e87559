// What a snapshot holds for one path, and how that is read from the disk.
import { attempt, lstat, readBytes, toBytes } from "../../system/files.ts";
import type { Keeping } from "./blobs.ts";
import { parentsOf, pathOf } from "./keys.ts";
import type { Stamped } from "./notes.ts";
import { MEGABYTE } from "./settings.ts";
import { storeContent } from "./space.ts";
import type { Store } from "./store.ts";

export const LINK = 0o120000;
export const FILE = 0o100000;

/** A file or a link. `mode` is `LINK`, or `FILE` plus all permission bits. */
export interface Stored {
  readonly mode: number;
  readonly blob: string;
  /** The file has been like this since then, where that is known. */
  readonly since?: number;
}

/** Something is at this path, and we do not hold it. The stamp tells when it changes. */
export interface LeftOut {
  readonly leftOut: string;
  readonly stamp?: string;
}

interface Marks {
  /** It was stored only in case a command deletes it. */
  readonly swept?: true;
  /** Git ignores it, so undo restores it only when it is deleted or named. */
  readonly ignored?: true;
}

/** Null where there is no file, though there may be a folder. */
export type Entry = (Stored | LeftOut) & Marks | null;
export type Entries = [key: string, entry: Entry][];
export type FolderModes = [key: string, mode: number][];

/** The file, link or folder at a path, why it cannot be stored, or null. */
export type Found = Deno.FileInfo | LeftOut | null;

export function isStored(entry: Entry | undefined): entry is Stored {
  return Boolean(entry && "blob" in entry);
}

export function isLeftOut(entry: Entry | undefined): entry is LeftOut {
  return Boolean(entry && "leftOut" in entry);
}

export function isSame(a: Entry, b: Entry): boolean {
  if (isStored(a) && isStored(b)) return a.blob === b.blob && a.mode === b.mode;
  return isLeftOut(a) && isLeftOut(b) ? a.stamp === b.stamp : a === b;
}

export function modeOf({ isSymlink, mode }: Deno.FileInfo): number {
  return isSymlink ? LINK : FILE | (Deno.build.os === "windows" ? 0o644 : (mode ?? 0o644) & 0o7777);
}

export function permissionsOf({ mode }: Deno.FileInfo): number {
  return (mode ?? 0o755) & 0o7777;
}

/** A file's last change. A program can set mtime back, and Deno gives ctime in whole seconds. */
export function changedAt({ mtime, ctime }: Deno.FileInfo): number {
  return Math.max(Number(mtime), Number(ctime));
}

export function stampOf({ size, mtime, ctime, ino, mode }: Deno.FileInfo): string {
  return [size, mtime?.getTime(), ctime?.getTime(), ino, mode].join();
}

/** The size of a file that was left out. A folder has none. */
export function sizeOf({ stamp }: LeftOut): number | undefined {
  return stamp === undefined ? undefined : parseInt(stamp);
}

/** File clocks are coarse: a file that changed this lately can change again and keep its stamp. */
export const SETTLING_MS = 2000;

export function isSettled({ ctime, mtime }: Deno.FileInfo, now: number): boolean {
  return now - ((ctime ?? mtime)?.getTime() ?? Infinity) > SETTLING_MS;
}

/** A file's clock may run a tick behind ours. */
export const CLOCK_TICK_MS = 15;

/** Whether a path was made, or last written, before `time`. False where the disk does not say. */
export function isOlderThan(
  path: string,
  time: number,
  clock: "birthtime" | "mtime" = "birthtime",
): boolean {
  return (attempt(() => lstat(path))?.[clock]?.getTime() || Infinity) < time - CLOCK_TICK_MS;
}

/** An undo stores all that it overwrites up to this size, and touches no larger file. */
export const MAX_OVERWRITTEN_MB = 500;

const UNREADABLE = "not readable";
const NO_SUCH_PATH = ["ELOOP", "ENAMETOOLONG"];

/** One look at the files of a project. It never follows a link, not even in place of a folder. */
export class Disk {
  private readonly folders = new Map<string, Deno.FileInfo | undefined>();

  constructor(
    private readonly store: Store,
    private readonly options: { keep?: Keeping; maxFileMb?: number } = {},
  ) {}

  /** The first of a key's parents that is missing, or is no folder. */
  firstGap(key: string): string | undefined {
    return parentsOf(key).find((parent) => {
      if (!this.folders.has(parent)) {
        this.folders.set(
          parent,
          attempt(() => lstat(pathOf(this.store, parent))),
        );
      }
      return !this.folders.get(parent)?.isDirectory;
    });
  }

  /** The permissions of every folder passed so far. */
  folderModes(): FolderModes {
    return [...this.folders].flatMap(([key, info]) =>
      info?.isDirectory ? [[key, permissionsOf(info)]] : []
    );
  }

  inspect(key: string): Found {
    try {
      const path = pathOf(this.store, key);
      const info = lstat(path);
      if (!info) return key.includes("\ufffd") ? { leftOut: "its name is not UTF-8" } : null;
      if (this.firstGap(key)) return null;
      if (info.isDirectory || info.isSymlink) return info;
      const limit = this.options.maxFileMb ?? this.store.settings.max_file_mb;
      if (!info.isFile) return { leftOut: "not a regular file" };
      if (info.size > limit * MEGABYTE) {
        return { leftOut: `over ${limit} MB`, stamp: stampOf(info) };
      }
      if (info.uid !== Deno.uid() || !((info.mode ?? 0) & 0o400)) Deno.openSync(path).close();
      return info;
    } catch (error) {
      const leadsNowhere = NO_SUCH_PATH.includes((error as { code?: string }).code ?? "");
      return leadsNowhere ? null : { leftOut: UNREADABLE };
    }
  }

  async entry(key: string, found: Found = this.inspect(key)): Promise<Entry> {
    if (found === null || "leftOut" in found) return found;
    if (found.isDirectory) return null;
    const path = pathOf(this.store, key);
    const content = attempt(() =>
      found.isSymlink ? Deno.readLinkSync(path) : readBytes(path) ?? null
    );
    if (content === undefined) return { leftOut: UNREADABLE };
    if (content === null) return null;
    const blob = await storeContent(this.store, key, toBytes(content), this.options.keep);
    return { mode: modeOf(found), blob, since: changedAt(found) };
  }

  /** The entry with its stamp. A file that still has the stamp of `known` is not read again. */
  async stamped(key: string, found: Found, known?: Stamped[0][1]): Promise<Stamped[0][1]> {
    const isSteady = isInfo(found) && isSettled(found, this.store.now());
    const stamp = isSteady ? stampOf(found) : undefined;
    if (stamp && known?.stamp === stamp) return known;
    const entry = await this.entry(key, found);
    const isUnchanged = isStored(entry) && known !== undefined && isSame(entry, known.entry);
    return { entry: isUnchanged ? known.entry : entry, stamp };
  }

  async entries(keys: Iterable<string>): Promise<Entries> {
    const entries: Entries = [];
    for (const key of keys) entries.push([key, await this.entry(key)]);
    return entries;
  }
}

export function isInfo(found: Found): found is Deno.FileInfo {
  return found !== null && !("leftOut" in found);
}
