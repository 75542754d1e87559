// Tells, before a delete, whether undo could bring back what it takes. Nothing here is kept.
import type { Call } from "../../core/call.ts";
import { messageOf } from "../../core/json.ts";
import { basename, isInside, relative } from "../../core/paths.ts";
import { attempt, listDirectory, lstat, remove, writeAtomic } from "../../system/files.ts";
import { fieldsOf, findGit, runGit } from "../../system/git.ts";
import type { Machine } from "../../system/machine.ts";
import { isRealFolder, Quota } from "./quota.ts";
import { sortIgnored } from "./ignore.ts";
import { keyOf, pathOf, placeOf } from "./keys.ts";
import { currentBase, readNote } from "./notes.ts";
import { maxBytesAtOnce, MEGABYTE, type SnapshotSettings } from "./settings.ts";
import {
  isWalkable,
  locateStore,
  sessionStore,
  type Store,
  storesFolder,
  treesInScope,
} from "./store.ts";

/** A built-in's `host` is one. */
export interface CoverageContext {
  readonly machine: Machine;
  readonly project: string;
  /** Absent while snapshots are off. */
  readonly snapshots?: SnapshotSettings;
  /** The call will not run, so no file may be written for it. */
  readonly dry?: boolean;
}

export interface Gap {
  /** The deleted path, or the part of it that would be lost. */
  readonly path: string;
  /** Completes "undo cannot bring it back, because ...". */
  readonly reason: string;
}

interface Search {
  readonly store: Store;
  readonly quota: Quota;
  readonly isDisposable: (path: string) => boolean;
  /** What the walk may still pass before the whole counts as too large. */
  readonly left: { files: number; bytes: number };
}

const GIT_TIMEOUT_MS = 5000;

/**
 * The first thing that a delete of these absolute paths would take and undo would not hold.
 * A path that does not exist loses nothing, nor does one that `isDisposable`, wherever it lies.
 */
export async function findUndoGap(
  paths: readonly string[],
  call: Pick<Call, "cwd" | "startDirectory" | "repositories" | "outOfScope">,
  context: CoverageContext & { isDisposable?: (path: string) => boolean },
): Promise<Gap | undefined> {
  const { machine, snapshots: settings, isDisposable = () => false } = context;
  const present = paths.map(placeOf)
    .filter((path) => attempt(() => lstat(path)) && !isDisposable(path));
  const [first] = present;
  if (first === undefined) return undefined;
  if (!settings) return { path: first, reason: "snapshots are off" };
  if (!findGit(machine)) return { path: first, reason: "snapshots need git, which is missing" };
  const failure = context.dry ? undefined : whyUnwritable(machine);
  if (failure) return { path: first, reason: `snapshots cannot be written (${failure})` };

  const search: Search = {
    store: sessionStore(call, { ...context, settings }),
    quota: new Quota(settings),
    isDisposable,
    left: { files: settings.max_files, bytes: maxBytesAtOnce(settings) },
  };
  for (const path of present) {
    const gap = await gapAt(path, { ...search, store: storeHolding(path, search.store, call) });
    if (gap) return gap;
  }
  return undefined;
}

/** A call that touches another repository gets a snapshot there as well. */
function storeHolding(
  path: string,
  own: Store,
  call: Pick<Call, "repositories" | "outOfScope">,
): Store {
  if (isInside(path, own.project) && isWalkable(own)) return own;
  const tree = treesInScope(call).find((each) => isInside(path, each));
  const other = tree === undefined ? undefined : locateStore(tree, own);
  return other && isWalkable(other) ? other : own;
}

/** A full disk is just when an agent starts to delete things. */
function whyUnwritable(machine: Machine): string | undefined {
  const probe = `${storesFolder(machine)}/probe-${crypto.randomUUID()}`;
  try {
    writeAtomic(probe, "probe");
    remove(probe);
    return undefined;
  } catch (error) {
    return messageOf(error).split(" (os error")[0];
  }
}

async function gapAt(path: string, search: Search): Promise<Gap | undefined> {
  const { store } = search;
  if (!isRealFolder(path)) return gapInFile(path, search);
  const whyUnseen = whyNotInSnapshots(path, store);
  if (whyUnseen) return gapInUnseen(path, whyUnseen, search);
  // A small folder is stored whatever the rules say, so most deletes need no git process.
  if (new Quota(store.settings).take(path)?.every((file) => basename(file) !== ".git")) {
    if (search.quota.take(path)) return undefined;
  }
  const ignored = await ignoredPaths(workTreeAround(path, store), store);
  if (!ignored) return { path, reason: "git cannot tell what in it is ignored" };
  const isIgnored = [...ignored].some((folder) => isInside(path, folder));
  if (isIgnored) return gapInUnseen(path, "it is ignored", search);
  return await gapInFolder(path, ignored, search);
}

function whyNotInSnapshots(path: string, store: Store): string | undefined {
  if (!isInside(path, store.project)) return "it lies outside the project";
  if (!isWalkable(store)) return "the home folder is not stored whole";
  if (keyOf(store, path).split("/").includes(".git")) return "it is part of a repository's history";
  const slow = readNote(store, "slow");
  if (slow) return `snapshots are partial (${slow.reason})`;
  const skipped = currentBase(store)?.tooLarge.map((key) => pathOf(store, key))
    .find((each) => isInside(each, path) || isInside(path, each));
  if (skipped) return `snapshots leave out ${keyOf(store, skipped)}`;
  return undefined;
}

/** A folder that snapshots skip is still stored before a delete, if it is small. */
function gapInUnseen(path: string, why: string, search: Search): Gap | undefined {
  const files = search.quota.take(path);
  if (!files && holdsOnlyDisposable(path, search)) return undefined;
  if (!files) return { path, reason: `${why}, and it is too large to store on its own` };
  const history = files.find((file) =>
    basename(file) === ".git" && isRealFolder(file) && !search.isDisposable(file)
  );
  return history ? { path: history, reason: "it is a repository's history" } : undefined;
}

/** A folder that is too large is stored not at all, so one file that matters in it is lost. */
function holdsOnlyDisposable(folder: string, search: Search): boolean {
  const entries = isRealFolder(folder) ? attempt(() => listDirectory(folder)) : undefined;
  search.left.files -= entries?.length ?? 0;
  return entries !== undefined && search.left.files >= 0 &&
    entries.every(({ name, isDirectory }) => {
      const path = `${folder}/${name}`;
      return search.isDisposable(path) || (isDirectory && holdsOnlyDisposable(path, search));
    });
}

function gapInFile(path: string, { store, left }: Search): Gap | undefined {
  const { max_file_mb } = store.settings;
  const size = attempt(() => lstat(path))?.size ?? 0;
  if (size > max_file_mb * MEGABYTE) return { path, reason: `it is over ${max_file_mb} MB` };
  left.files -= 1;
  left.bytes -= size;
  return undefined;
}

async function gapInFolder(
  folder: string,
  ignoredAround: ReadonlySet<string>,
  search: Search,
): Promise<Gap | undefined> {
  const entries = attempt(() => listDirectory(folder));
  if (!entries) return { path: folder, reason: "it is not readable" };
  const history = entries.find(({ name }) => name === ".git");
  if (history?.isDirectory && !search.isDisposable(`${folder}/.git`)) {
    return { path: `${folder}/.git`, reason: "it is a repository's history" };
  }
  const ignoredInside = history ? await ignoredPaths(folder, search.store) : undefined;
  const ignored = ignoredInside ? ignoredAround.union(ignoredInside) : ignoredAround;

  for (const { name, isDirectory } of entries) {
    const path = `${folder}/${name}`;
    if (search.isDisposable(path)) continue;
    let gap: Gap | undefined;
    if (ignored.has(path)) gap = gapInUnseen(path, "it is ignored", search);
    else if (isDirectory) gap = await gapInFolder(path, ignored, search);
    else gap = gapInFile(path, search);
    if (gap) return gap;
    if (search.left.files < 0 || search.left.bytes < 0) {
      return { path: folder, reason: "it is too large to store" };
    }
  }
  return undefined;
}

/** The innermost repository that holds `path`, or the project. Git does not enter nested ones. */
function workTreeAround(path: string, { project }: Store): string {
  const names = relative(project, path).split("/");
  for (let depth = names.length - 1; depth > 0; depth--) {
    const folder = `${project}/${names.slice(0, depth).join("/")}`;
    if (attempt(() => lstat(`${folder}/.git`))) return folder;
  }
  return project;
}

/** The ignored files and folders of a work tree. Undefined where git fails. */
async function ignoredPaths(tree: string, store: Store): Promise<Set<string> | undefined> {
  const { machine, settings } = store;
  const scratch = lstat(`${tree}/.git`) ? undefined : makeEmptyRepository();
  const args = ["ls-files", "-z", "--others", "--ignored", "--directory", "--exclude-standard"];
  try {
    const { code, stdout } = await runGit(
      [...args, ...settings.exclude.map((rule) => `--exclude=${rule}`)],
      {
        machine,
        environment: "configured",
        cwd: tree,
        env: scratch ? { GIT_DIR: scratch, GIT_WORK_TREE: tree } : {},
        timeoutMs: GIT_TIMEOUT_MS,
      },
    );
    if (code !== 0) return undefined;
    const { files, folders } = sortIgnored(fieldsOf(stdout));
    return new Set([...files, ...folders].map((key) => `${tree}/${key}`));
  } finally {
    if (scratch) remove(scratch);
  }
}

/** Git reads ignore rules only for a repository, so a plain folder borrows one. */
function makeEmptyRepository(): string {
  const folder = Deno.makeTempDirSync({ prefix: "nxthooks-rules-" });
  for (const name of ["objects", "refs"]) Deno.mkdirSync(`${folder}/${name}`);
  writeAtomic(`${folder}/HEAD`, "ref: refs/heads/unused\n");
  return folder;
}
