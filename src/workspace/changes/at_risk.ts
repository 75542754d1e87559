// Stores what a command is about to destroy, where the snapshot of the project does not hold it.
import type { ToolCall } from "../../core/call.ts";
import { basename, isInside } from "../../core/paths.ts";
import { attempt, realPath } from "../../system/files.ts";
import { fieldsOf } from "../../system/git.ts";
import { isRealFolder, Quota } from "./quota.ts";
import { Deadline } from "./deadline.ts";
import { Disk, type Entry } from "./disk.ts";
import { findRepository } from "./git_state.ts";
import { ignoreFlags, sortIgnored } from "./ignore.ts";
import { keyOf, pathOf, placeOf } from "./keys.ts";
import type { DiskState } from "./log.ts";
import { changedFilesOf } from "./named.ts";
import { currentBase } from "./notes.ts";
import { commandsOf } from "./reach.ts";
import type { Store } from "./store.ts";
import { git, indexOf, repositoryGit, rulesFileOf, throughIndex } from "./store_git.ts";

/** More than are stored, so that undo can tell that some were not. */
const MAX_LOOKED_AT = 2000;
const MAX_UNCOMMITTED = 1000;
const NEVER_SAVED = /^\/(dev|proc|sys)\/|\/\.git\//;
const TOO_LARGE: Entry = { leftOut: "ignored or outside the project, and too large", swept: true };

/** Adds the ignored files, and those outside the project, that the call's deletes would take. */
export async function saveBeforeDelete(
  store: Store,
  tool: ToolCall,
  seen: DiskState,
  deadline: Deadline,
): Promise<DiskState> {
  const named = new Map(seen.named);
  const doomed = changedFilesOf(tool).filter(({ action }) => action === "delete")
    .slice(0, MAX_LOOKED_AT).map(({ path }) => placeOf(path))
    .filter((path) => !NEVER_SAVED.test(path) && !named.get(keyOf(store, path)));
  if (doomed.length === 0) return seen;
  const ignored = seen.partial
    ? undefined
    : await ignoredPaths(store, deadline).catch(() => undefined);
  const usesGit = commandsOf(tool).some(({ git }) => git);
  const unseen = new Set([
    ...usesGit ? doomed.flatMap((path) => recordOfWorkTree(path, store)) : [],
    ...doomed.flatMap((path) => unseenAt(path, store, ignored)),
  ]);

  const disk = new Disk(store);
  const quota = new Quota(store.settings);
  const home = realPath(store.machine.home);
  // A lone file is more likely to be someone's work than a folder, which is mostly built.
  const { files = [], folders = [] } = Object.groupBy(
    unseen,
    (path) => isRealFolder(path) ? "folders" : "files",
  );
  for (const top of [...files, ...folders].slice(0, MAX_LOOKED_AT)) {
    const paths = isInside(home, top) ? undefined : quota.take(top);
    // A folder that is saved file by file is no longer one that the snapshot lacks.
    named.set(keyOf(store, top), paths ? named.get(keyOf(store, top)) ?? null : TOO_LARGE);
    for (const path of paths ?? []) {
      const key = keyOf(store, path);
      const isHistory = basename(path) === ".git" && isRealFolder(path);
      const entry = isHistory ? { leftOut: "a repository's history" } : await disk.entry(key);
      if (entry && !named.get(key)) named.set(key, { ...entry, swept: true });
    }
  }
  return { ...seen, named: [...named] };
}

/** Git removes a linked work tree along with its folder in `.git`, without which it is dead. */
function recordOfWorkTree(path: string, store: Store): string[] {
  const repository = attempt(() => findRepository(store, keyOf(store, path)));
  return repository && repository.own !== repository.shared ? [repository.own] : [];
}

/** The parts of `path` that the snapshot skipped. With no list of ignored paths, that is all. */
function unseenAt(path: string, { project }: Store, ignored?: readonly string[]): string[] {
  const isUnseen = !ignored || !isInside(path, project) || basename(path) === ".git" ||
    ignored.some((each) => isInside(path, each));
  if (isUnseen) return [path];
  return isRealFolder(path) ? ignored.filter((each) => isInside(each, path)) : [];
}

/** Git names an ignored folder without walking it. */
async function ignoredPaths(store: Store, deadline: Deadline): Promise<string[]> {
  const { id } = currentBase(store)!;
  const args = ["ls-files", "-z", "--others", "--ignored", "--directory"];
  const options = throughIndex(store, indexOf(store, id), deadline);
  const { stdout } = await git(store, [...args, ...ignoreFlags(rulesFileOf(store, id))], options);
  const { files, folders } = sortIgnored(fieldsOf(stdout));
  return [...files, ...folders].map((key) => pathOf(store, key));
}

/** Adds the uncommitted work, for a git command in a project that could not be stored whole. */
export async function saveUncommitted(store: Store, seen: DiskState): Promise<DiskState> {
  const args = ["diff-index", "-z", "--name-only", "--ignore-submodules", "HEAD", "--"];
  const deadline = new Deadline(store.settings.wait_ms);
  const changed = await repositoryGit(store, { root: store.project }, args, { deadline })
    .then(({ stdout }) => fieldsOf(stdout), () => []);
  const entries = await new Disk(store).entries(changed.slice(0, MAX_UNCOMMITTED));
  return { ...seen, named: [...entries, ...seen.named ?? []] };
}
