// The files and folders that a call names. They are stored wherever they are, even if ignored.
import type { FileChange, ToolCall } from "../../core/call.ts";
import { attempt, lstat, realPath } from "../../system/files.ts";
import {
  Disk,
  type Entries,
  type Entry,
  type FolderModes,
  isLeftOut,
  isOlderThan,
  permissionsOf,
} from "./disk.ts";
import { keyIn, keyOf, parentsOf, pathOf, placeOf } from "./keys.ts";
import type { DiskState, Line } from "./log.ts";
import type { Reach } from "./reach.ts";
import type { Store } from "./store.ts";

/** An edit tool's own file is stored up to this size, whatever `max_file_mb` says. */
const MAX_EDITED_MB = 64;
/** In the folders that a call names, this many entries are searched for more folders. */
const MAX_ENTRIES_SEARCHED = 3000;
/** Devices, and git's locks: to bring one of those back would jam the repository. */
const NEVER_STORED = /^\/(dev|proc|sys)\/|\/\.git\/.*\.lock$/;

type Named = Required<Pick<DiskState, "named" | "folders">>;

export function changedFilesOf({ uses }: ToolCall): FileChange[] {
  return uses.flatMap(({ files }) => files).filter(({ action }) => action !== "read");
}

/** A write lands where a link points, and a deletion takes the link itself, so both are kept. */
export async function storeNamed(store: Store, tool: ToolCall, reach: Reach): Promise<Named> {
  const files = changedFilesOf(tool);
  const keysOf = (some: readonly FileChange[]): string[] =>
    some.flatMap(({ path }) => [realPath(path), placeOf(path)])
      .filter((path) => !NEVER_STORED.test(path)).map((path) => keyOf(store, path));
  // A wildcard may match much, and is left to the limits of `saveBeforeDelete`.
  const keys = new Set(keysOf(files.filter(({ by_wildcard }) => !by_wildcard)));
  return {
    named: await diskFor(store, reach).entries(keys),
    folders: folderModes(store, { within: keysOf(files), at: [...keys].flatMap(parentsOf) }),
  };
}

/** What the same keys hold at the call's end. By then its words may mean other files. */
export async function storeNamedAgain(store: Store, start: Line): Promise<Named> {
  const disk = diskFor(store, start.reach);
  const named: Entries = [];
  for (const [key, entry] of start.named ?? []) {
    const survived = entry?.swept && isOlderThan(pathOf(store, key), start.time);
    named.push([key, survived ? await survivorAt(key, entry, disk) : await disk.entry(key)]);
  }
  const within = named.map(([key]) => key);
  const at = [...within.flatMap(parentsOf), ...(start.folders ?? []).map(([key]) => key)];
  return { named, folders: folderModes(store, { within, at }) };
}

/** A file that the command might have deleted, and did not, is an ignored file like any other. */
async function survivorAt(key: string, before: Entry, disk: Disk): Promise<Entry> {
  const entry = isLeftOut(before) ? before : await disk.entry(key);
  return entry && { ...entry, ignored: true };
}

function diskFor(store: Store, reach?: Reach): Disk {
  const maxFileMb = Math.max(store.settings.max_file_mb, reach === "files" ? MAX_EDITED_MB : 0);
  return new Disk(store, { maxFileMb });
}

/** The permissions of the folders `at` some keys, and of all `within` others, empty ones too. */
function folderModes(
  store: Store,
  { within, at }: { within: string[]; at: string[] },
): FolderModes {
  const modeAt = (key: string): number | undefined => {
    const info = attempt(() => lstat(pathOf(store, key)));
    return info?.isDirectory && !key.split("/").includes(".git") ? permissionsOf(info) : undefined;
  };
  const inside = new Set(within);
  let searched = 0;
  for (const key of inside) {
    if (searched >= MAX_ENTRIES_SEARCHED || modeAt(key) === undefined) continue;
    attempt(() => {
      for (const { name, isDirectory } of Deno.readDirSync(pathOf(store, key))) {
        if (isDirectory) inside.add(keyIn(key, name));
        searched += 1;
        if (searched === MAX_ENTRIES_SEARCHED) break;
      }
    });
  }
  return [...new Set([...inside, ...at])].flatMap((key): FolderModes => {
    const mode = modeAt(key);
    return mode === undefined ? [] : [[key, mode]];
  });
}
