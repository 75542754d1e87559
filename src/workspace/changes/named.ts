// The files that a call names. They are stored wherever they are, even if ignored.
import type { Call, ToolCall, ToolUse } from "../../core/call.ts";
import { textOf } from "../../core/json.ts";
import { basename } from "../../core/paths.ts";
import { attempt, realPath, stat } from "../../system/files.ts";
import type { Deadline } from "./deadline.ts";
import { Disk, type Entries, isOlderThan } from "./disk.ts";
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
  const paths = uses.flatMap(changedPaths).flatMap((path) => [realPath(path), placeOf(path)])
    .filter((path) => !NEVER_STORED.test(path));
  const maxFileMb = Math.max(store.settings.max_file_mb, reach === "files" ? EDITED_FILE_MB : 0);
  return new Disk(store, { maxFileMb }).entries(new Set(paths.map((path) => keyOf(store, path))));
}

/** `cp` and `mv` write into a target that is a folder. A wildcard may match much, and is left to the sweep's limits. */
function changedPaths({ files }: ToolUse): string[] {
  return files.filter(({ by_wildcard }) => !by_wildcard).flatMap(({ path, action }, at, files) => {
    const source = files[at - 1];
    const intoFolder = action === "write" &&
      (source?.action === "read" || source?.action === "delete") &&
      attempt(() => stat(path))?.isDirectory;
    return action === "read"
      ? []
      : intoFolder
      ? [path, `${path}/${basename(source.path)}`]
      : [path];
  });
}

/** Adds to a picture what it misses of that which a command may be about to delete. */
export async function withSwept(
  store: Store,
  call: Call,
  picture: Picture,
  deadline: Deadline,
): Promise<Picture> {
  const use = call.tool?.uses.find(({ name }) => name === "Bash");
  const script = textOf(use?.input.command);
  if (!use || !/\b(rm|mv|clean)\b/.test(script)) return picture;
  return await (await import("./sweep.ts")).sweep(store, {
    script,
    targets: use.files,
    picture,
    deadline,
  });
}

/** The files that a command named as it began. By its end, the same words may mean others: it may have changed folder. */
export async function storeNamedAgain(store: Store, end: Line): Promise<Entries | undefined> {
  const startIn = (lines: Line[]) =>
    stepsOf([...lines, end]).find((step) => step.end === end)?.start;
  const start = startIn(readLog(store, { recent: true })) ?? startIn(readLog(store));
  if (!start) return undefined;
  const disk = new Disk(store);
  const entries: Entries = [];
  for (const [key, entry] of start.named ?? []) {
    const survived = entry?.swept && attempt(() => isOlderThan(pathOf(store, key), start.time));
    entries.push([key, survived ? entry : await disk.entry(key)]);
  }
  return entries;
}
