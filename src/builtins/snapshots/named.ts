// The files that a call names. They are stored wherever they are, even if ignored.
import type { ToolCall } from "../../core/call.ts";
import { textOf } from "../../core/json.ts";
import { attempt, lstat, realPath } from "../../system/files.ts";
import type { Deadline } from "./deadline.ts";
import { Disk, type Entries, isLeftOut, isOlderThan } from "./disk.ts";
import { type Line, type Picture, readLog } from "./log.ts";
import type { Reach } from "./reach.ts";
import { stepsOf } from "./steps.ts";
import { keyOf, pathOf, placeOf, type Store } from "./store.ts";

/** An edit tool's own file is stored up to this size, whatever `max_file_mb` says. */
const EDITED_FILE_MB = 64;
/** Devices, and git's locks: to bring one of those back would jam the repository. */
const NEVER_STORED = /^\/(dev|proc|sys)\/|\/\.git\/.*\.lock$/;

/** A write lands where a link points, and a deletion takes the link itself, so both are kept. */
export function storeNamed(store: Store, { uses }: ToolCall, reach?: Reach): Promise<Entries> {
  const paths = uses.flatMap(({ files }) => files).filter(({ action }) => action !== "read")
    .flatMap(({ path }) => [realPath(path), placeOf(path)]).filter((path) => !NEVER_STORED.test(path));
  const maxFileMb = Math.max(store.settings.max_file_mb, reach === "files" ? EDITED_FILE_MB : 0);
  return new Disk(store, { maxFileMb }).entries(new Set(paths.map((path) => keyOf(store, path))));
}

/** Adds to a picture what it misses of the folders that a command is about to delete, move or clean. */
export async function withSwept(store: Store, { uses }: ToolCall, picture: Picture, deadline: Deadline) {
  const folders = uses.flatMap(({ files }) => files).filter(({ action }) => action === "delete")
    .map(({ path }) => placeOf(path)).filter((path) => attempt(() => lstat(path))?.isDirectory);
  if (
    uses.some(({ input }) => /\bgit\s[^\n;&|]{0,200}?\bclean\b[^\n;&|]{0,200}\s-\w{0,9}x/i.test(textOf(input.command)))
  ) {
    folders.push(`${store.project}/`);
  }
  return folders.length > 0 ? await (await import("./sweep.ts")).sweep(store, folders, picture, deadline) : picture;
}

/** The files that a command named as it began. By its end, the same words may mean others: it may have changed folder. */
export async function storeNamedAgain(store: Store, end: Line): Promise<Entries | undefined> {
  const startIn = (lines: Line[]) => stepsOf([...lines, end]).find((step) => step.end === end)?.start;
  const start = startIn(readLog(store, { recent: true })) ?? startIn(readLog(store));
  if (!start) return undefined;
  const disk = new Disk(store);
  const entries: Entries = [];
  for (const [key, entry] of start.named ?? []) {
    const survived = isLeftOut(entry) && !entry.stamp && attempt(() => isOlderThan(pathOf(store, key), start.time));
    entries.push([key, survived ? entry : await disk.entry(key)]);
  }
  return entries;
}
