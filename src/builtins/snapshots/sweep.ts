// A folder that is about to go may hold files that no snapshot covers, such as an ignored .env. A few are stored.
import { basename, isInside } from "../../core/paths.ts";
import { attempt, lstat, realPath } from "../../system/files.ts";
import type { Deadline } from "./deadline.ts";
import { Disk, type Entries } from "./disk.ts";
import { fieldsOf, git, throughIndex } from "./git.ts";
import { ignoreFlags } from "./ignore.ts";
import type { Picture } from "./log.ts";
import { type CurrentBase, indexOf, keyOf, MEGABYTE, pathOf, readNote, rulesFileOf, type Store } from "./store.ts";

const MOST_IN_A_FOLDER = 200;
const MOST_IN_ALL = 1000;

interface Size {
  readonly files: number;
  readonly bytes: number;
}

/** A folder that ends in "/" stays, and loses only what is ignored. */
export async function sweep(store: Store, folders: string[], picture: Picture, deadline: Deadline): Promise<Picture> {
  const ignored = picture.partial ? undefined : await ignoredPaths(store, deadline).catch(() => undefined);
  const hidden = folders.flatMap((folder) => {
    const within = ignored?.filter((path) => isInside(path, folder)) ?? [];
    if (folder.endsWith("/")) return within;
    const seen = ignored && isInside(folder, store.project) && !ignored.some((path) => isInside(folder, path));
    return seen && !folder.includes("/.git/") && basename(folder) !== ".git" ? [...within, `${folder}/.git`] : [folder];
  });

  const disk = new Disk(store);
  const named: Entries = [];
  const room = { files: MOST_IN_ALL, bytes: store.settings.max_file_mb * MEGABYTE };
  const isFolder = (path: string): number => Number(attempt(() => lstat(path))?.isDirectory ?? false);
  // A lone file is more likely to be someone's work than a folder, which is mostly built.
  for (const path of [...new Set(hidden)].sort((a, b) => isFolder(a) - isFolder(b))) {
    const mayWalk = deadline.left > 0 && !isInside(realPath(store.machine.home), path);
    const found = mayWalk && attempt(() => walk(path, { ...room, files: Math.min(room.files, MOST_IN_A_FOLDER) }));
    if (!found) {
      named.push([keyOf(store, path), { leftOut: "ignored or outside the project, and too large" }]);
      continue;
    }
    room.files -= found.files;
    room.bytes -= found.bytes;
    for (const each of found.paths) {
      const key = keyOf(store, each);
      named.push([key, basename(each) === ".git" ? { leftOut: "a repository's history" } : await disk.entry(key)]);
    }
  }
  return { ...picture, named: [...new Map([...picture.named ?? [], ...named])], folders: disk.folderModes() };
}

/** Git names an ignored folder without walking it. */
async function ignoredPaths(store: Store, deadline: Deadline): Promise<string[]> {
  const { id } = readNote<CurrentBase>(store, "base")!;
  const args = ["ls-files", "-z", "--others", "--ignored", "--directory", ...ignoreFlags(rulesFileOf(store, id))];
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
  return bytes > limit.bytes || paths.length > limit.files ? undefined : { paths, bytes, files: paths.length };
}
