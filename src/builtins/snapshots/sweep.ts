// Stores a few files that no snapshot covers, such as an ignored .env, when a command is about to delete them.
import picomatch from "picomatch/posix.js";
import { basename, escapeGlob, isInside, type Place } from "../../core/paths.ts";
import { parseShell, programOf } from "../../core/shell.ts";
import { shellTargets } from "../../core/shell_targets.ts";
import { attempt, listDirectory, lstat, realPath } from "../../system/files.ts";
import type { Deadline } from "./deadline.ts";
import { Disk } from "./disk.ts";
import { fieldsOf, git, throughIndex } from "./git.ts";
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

const MOST_IN_A_FOLDER = 200;
const MOST_IN_ALL = 1000;
/** More than are stored, so that undo can tell that some were not. */
const MOST_LOOKED_AT = 2000;
const [ANY_TEXT, ANY_ONE] = ["\ue000", "\ue001"];

interface Size {
  readonly files: number;
  readonly bytes: number;
}

interface Command {
  readonly script: string;
  readonly cwd: string;
  readonly picture: Picture;
  readonly deadline: Deadline;
}

export async function sweep(store: Store, { script, cwd, picture, deadline }: Command): Promise<Picture> {
  const named = new Map(picture.named);
  const doomed = doomedPaths(script, { ...store.machine, cwd }).filter((path) => !named.get(keyOf(store, path)));
  const cleans = parseShell(script).map(programOf).some(cleansIgnored);
  if (doomed.length === 0 && !cleans) return picture;

  const ignored = picture.partial ? undefined : await ignoredPaths(store, deadline).catch(() => undefined);
  const hidden = doomed.flatMap((path) => {
    const seen = ignored && isInside(path, store.project) && !ignored.some((each) => isInside(path, each));
    if (!seen || basename(path) === ".git") return [path];
    return isFolder(path) ? [...ignored.filter((each) => isInside(each, path)), `${path}/.git`] : [];
  }).concat(cleans && ignored || []);

  const disk = new Disk(store);
  const room = { files: MOST_IN_ALL, bytes: store.settings.max_file_mb * MEGABYTE };
  const { files = [], folders = [] } = Object.groupBy(new Set(hidden), (path) => isFolder(path) ? "folders" : "files");
  // A lone file is more likely to be someone's work than a folder, which is mostly built.
  for (const path of [...files, ...folders].slice(0, MOST_LOOKED_AT)) {
    const mayWalk = deadline.left > 0 && !isInside(realPath(store.machine.home), path);
    const found = mayWalk && attempt(() => walk(path, { ...room, files: Math.min(room.files, MOST_IN_A_FOLDER) }));
    if (!found) {
      named.set(keyOf(store, path), { leftOut: "ignored or outside the project, and too large", swept: true });
      continue;
    }
    room.files -= found.files;
    room.bytes -= found.bytes;
    for (const each of found.paths) {
      const key = keyOf(store, each);
      const entry = basename(each) === ".git" ? { leftOut: "a repository's history" } : await disk.entry(key);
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

/** What `rm` and `mv` take. `shellTargets` passes over a word with a wildcard, so stand-ins hide those from it. */
function doomedPaths(script: string, place: Place): string[] {
  const found: string[] = [];
  for (const { path, action } of shellTargets(script.replaceAll("*", ANY_TEXT).replaceAll("?", ANY_ONE), place)) {
    if (action !== "delete" || found.length > MOST_LOOKED_AT) continue;
    const [root = "", ...parts] = path.split("/");
    let paths = [root];
    for (const part of parts) paths = paths.flatMap((folder) => expand(folder, part)).slice(0, MOST_LOOKED_AT);
    found.push(...paths.map(placeOf));
  }
  return found.filter((path) => !/^\/(dev|proc|sys)\/|\/\.git\//.test(path));
}

function expand(folder: string, part: string): string[] {
  if (!part.includes(ANY_TEXT) && !part.includes(ANY_ONE)) return [`${folder}/${part}`];
  const matches = picomatch(escapeGlob(part).replaceAll(ANY_TEXT, "*").replaceAll(ANY_ONE, "?"), { noext: true });
  const names = attempt(() => listDirectory(`${folder}/`))?.map(({ name }) => name) ?? [];
  return names.filter((name) => matches(name)).map((name) => `${folder}/${name}`);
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
