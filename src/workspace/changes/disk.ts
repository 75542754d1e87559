import { attempt, lstat, readBytes } from "../../system/files.ts";
import { type Keeping, writeBlob } from "./blobs.ts";
import { MEGABYTE, parentsOf, pathOf, type Store } from "./store.ts";

export const LINK = 0o120000;
export const FILE = 0o100000;

/** A file or a link. `mode` is `LINK`, or `FILE` plus all permission bits. */
export interface Stored {
  readonly mode: number;
  readonly blob: string;
}

/** Something is at this path, and we do not hold it. The stamp tells when it changes. */
export interface LeftOut {
  readonly leftOut: string;
  readonly stamp?: string;
}

/** Null where there is no file, though there may be a folder. A `swept` one was stored in case a command deletes it. */
export type Entry = (Stored | LeftOut) & { readonly swept?: true } | null;
export type Entries = [key: string, entry: Entry][];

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

export function stampOf({ size, mtime, ctime, ino, mode }: Deno.FileInfo): string {
  return [size, mtime?.getTime(), ctime?.getTime(), ino, mode].join();
}

/** File clocks are coarse: a file that changed this lately can change again and keep its stamp. */
export const SETTLING_MS = 2000;

export function isSettled({ ctime, mtime }: Deno.FileInfo): boolean {
  return Date.now() - ((ctime ?? mtime)?.getTime() ?? Infinity) > SETTLING_MS;
}

/** A file's clock may run a tick behind ours. */
const CLOCK_TICK_MS = 15;

/** Whether a file or folder was made, or last written, before `time`. False where the file system does not say. */
export function isOlderThan(
  path: string,
  time: number,
  clock: "birthtime" | "mtime" = "birthtime",
): boolean {
  return (lstat(path)?.[clock]?.getTime() || Infinity) < time - CLOCK_TICK_MS;
}

/** An undo stores all that it overwrites, whatever `max_file_mb` says, and touches no file larger than this. */
export const OVERWRITTEN_FILE_MB = 500;

const UNREADABLE = "not readable";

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
  folderModes(): [key: string, mode: number][] {
    return [...this.folders].flatMap(([key, info]) =>
      info?.isDirectory ? [[key, (info.mode ?? 0o755) & 0o7777]] : []
    );
  }

  /** The file, link or folder at a key, or why it cannot be stored. */
  inspect(key: string): Deno.FileInfo | LeftOut | null {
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
    } catch {
      return { leftOut: UNREADABLE };
    }
  }

  async entry(key: string, found = this.inspect(key)): Promise<Entry> {
    if (found === null || "leftOut" in found) return found;
    if (found.isDirectory) return null;
    const path = pathOf(this.store, key);
    const content = attempt(() =>
      found.isSymlink ? Deno.readLinkSync(path) : readBytes(path) ?? null
    );
    if (content === undefined) return { leftOut: UNREADABLE };
    if (content === null) return null;
    return { mode: modeOf(found), blob: await writeBlob(this.store, content, this.options.keep) };
  }

  async entries(keys: Iterable<string>): Promise<Entries> {
    const entries: Entries = [];
    for (const key of keys) entries.push([key, await this.entry(key)]);
    return entries;
  }
}

export function isInfo(found: Deno.FileInfo | LeftOut | null): found is Deno.FileInfo {
  return found !== null && !("leftOut" in found);
}
