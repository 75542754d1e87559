// Stores a few files that no snapshot covers, such as an ignored .env, when a command is about to delete them.
import type { FileChange } from "../../core/call.ts";
import { basename, isInside } from "../../core/paths.ts";
import { parseShell, programOf } from "../../core/shell.ts";
import { attempt, lstat, realPath } from "../../system/files.ts";
import type { Deadline } from "./deadline.ts";
import { Disk } from "./disk.ts";
import { fieldsOf, git, throughIndex } from "./store_git.ts";
import { ignoreFlags } from "./ignore.ts";
import type { Picture } from "./log.ts";
import {
  type CurrentBase,
  indexOf,
  keyOf,
  MEGABYTE,
  pathOf,
  placeOf,
  readNote,
  rulesFileOf,
  type Store,
} from "./store.ts";

const MAX_IN_A_FOLDER = 200;
const MAX_IN_ALL = 1000;
/** More than are stored, so that undo can tell that some were not. */
const MAX_LOOKED_AT = 2000;

interface Size {
  readonly files: number;
  readonly bytes: number;
}

interface Command {
  readonly script: string;
  readonly targets: readonly FileChange[];
  readonly picture: Picture;
  readonly deadline: Deadline;
}

export async function sweep(
  store: Store,
  { script, targets, picture, deadline }: Command,
): Promise<Picture> {
  const named = new Map(picture.named);
  const doomed = targets.filter(({ action }) => action === "delete").slice(0, MAX_LOOKED_AT)
    .map(({ path }) => placeOf(path))
    .filter((path) =>
      !/^\/(dev|proc|sys)\/|\/\.git\//.test(path) && !named.get(keyOf(store, path))
    );
  const cleans = parseShell(script).map(programOf).some(cleansIgnored);
  if (doomed.length === 0 && !cleans) return picture;

  const ignored = picture.partial
    ? undefined
    : await ignoredPaths(store, deadline).catch(() => undefined);
  const hidden = doomed.flatMap((path) => {
    const seen = ignored && isInside(path, store.project) &&
      !ignored.some((each) => isInside(path, each));
    if (!seen || basename(path) === ".git") return [path];
    return isFolder(path)
      ? [...ignored.filter((each) => isInside(each, path)), `${path}/.git`]
      : [];
  }).concat(cleans && ignored || []);

  const disk = new Disk(store);
  const room = { files: MAX_IN_ALL, bytes: store.settings.max_file_mb * MEGABYTE };
  const { files = [], folders = [] } = Object.groupBy(
    new Set(hidden),
    (path) => isFolder(path) ? "folders" : "files",
  );
  // A lone file is more likely to be someone's work than a folder, which is mostly built.
  for (const path of [...files, ...folders].slice(0, MAX_LOOKED_AT)) {
    const mayWalk = deadline.left > 0 && !isInside(realPath(store.machine.home), path);
    const found = mayWalk &&
      attempt(() => walk(path, { ...room, files: Math.min(room.files, MAX_IN_A_FOLDER) }));
    if (!found) {
      named.set(keyOf(store, path), {
        leftOut: "ignored or outside the project, and too large",
        swept: true,
      });
      continue;
    }
    room.files -= found.files;
    room.bytes -= found.bytes;
    for (const each of found.paths) {
      const key = keyOf(store, each);
      const entry = basename(each) === ".git"
        ? { leftOut: "a repository's history" }
        : await disk.entry(key);
      if (entry && !named.get(key)) named.set(key, { ...entry, swept: true });
    }
  }
  return { ...picture, named: [...named], folders: disk.folderModes() };
}

function isFolder(path: string): boolean {
  return attempt(() => lstat(path))?.isDirectory ?? false;
}

function cleansIgnored({ program, args }: ReturnType<typeof programOf>): boolean {
  return program === "git" && args.some(({ text }) => text === "clean") &&
    args.some(({ text }) => /^-\w*x/i.test(text));
}

/** Git names an ignored folder without walking it. */
async function ignoredPaths(store: Store, deadline: Deadline): Promise<string[]> {
  const { id } = readNote<CurrentBase>(store, "base")!;
  const args = [
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--directory",
    ...ignoreFlags(rulesFileOf(store, id)),
  ];
  const keys = fieldsOf(await git(store, args, throughIndex(store, indexOf(store, id), deadline)));
  return keys.map((key) => pathOf(store, key.replace(/\/$/, "")));
}

/** Everything at `top`, or nothing if that is over `limit`: half of a folder is worse than none. */
function walk(top: string, limit: Size): Size & { paths: string[] } | undefined {
  const [waiting, paths] = [[top], [] as string[]];
  let bytes = 0;
  for (const path of waiting) {
    const info = lstat(path);
    if (info?.isDirectory && basename(path) !== ".git") {
      for (const { name } of Deno.readDirSync(path)) {
        if (waiting.push(`${path}/${name}`) > limit.files) return undefined;
      }
    } else if (info) {
      paths.push(path);
      bytes += info.size;
    }
  }
  return bytes > limit.bytes || paths.length > limit.files
    ? undefined
    : { paths, bytes, files: paths.length };
}
