// Stores what a repository's own state is: HEAD, branches, tags, the stash and the index.
// It only reads the repository, and starts git only when one of git's files has changed.
import { messageOf } from "../../core/json.ts";
import { resolvePath } from "../../core/paths.ts";
import {
  attempt,
  listDirectory,
  namesIn,
  readBytes,
  readText,
  realPath,
  stat,
} from "../../system/files.ts";
import { linesOf } from "../../system/git.ts";
import { fingerprint } from "../../system/hash.ts";
import { writeJsonBlob } from "./blobs.ts";
import type { Deadline } from "./deadline.ts";
import { isSettled, stampOf } from "./disk.ts";
import { keyIn, keyOf, pathOf } from "./keys.ts";
import { currentBase, readNote, writeNote } from "./notes.ts";
import { storeContent } from "./space.ts";
import type { Store } from "./store.ts";
import { repositoryGit } from "./store_git.ts";

export interface StashEntry {
  readonly id: string;
  readonly message: string;
}

/** One work tree's repository at one time. It is kept as a blob. */
export interface GitState {
  /** The key of its git folder. */
  readonly folder: string;
  /** The full name of a branch, or a commit's id. */
  readonly head: string;
  readonly refs: [name: string, id: string][];
  /** What the branches track. Git forgets that when it deletes one. */
  readonly upstreams?: [name: string, remote: string, merge: string][];
  /** Newest first. */
  readonly stash: StashEntry[];
  /** The blob that holds the index file, if there is one. */
  readonly index?: string;
  /** What is in progress, such as "rebase". */
  readonly operation?: string;
}

/** The id of a `GitState` for each work tree in the project, by its key. */
export type GitStates = [tree: string, state: string][];

/** A work tree with its repository. Linked work trees share the refs and the stash. */
export interface Repository {
  /** The work tree's key, and its path. */
  readonly tree: string;
  readonly root: string;
  readonly own: string;
  readonly shared: string;
}

/** The file or folder that git keeps while each operation is in progress. */
const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  "MERGE_HEAD": "merge",
  "CHERRY_PICK_HEAD": "cherry-pick",
  "REVERT_HEAD": "revert",
  "sequencer": "cherry-pick or revert",
};
const REFTABLE = "reftable/tables.list";
const OWN_FILES = ["HEAD", "index", REFTABLE, ...Object.keys(OPERATIONS)];
const SHARED_FILES = ["config", "packed-refs", "refs/stash", "logs/refs/stash", REFTABLE];
const REF_FOLDERS = ["refs/heads", "refs/tags"];
const REF_FIELDS = [
  "refname",
  "objectname",
  "HEAD",
  "symref",
  "upstream:remotename",
  "upstream:remoteref",
];
export const STASH = "refs/stash";

/** A repository that cannot be read is left out, and the note says why. */
export async function captureGit(
  store: Store,
  deadline: Deadline,
): Promise<GitStates> {
  const note = readNote(store, "git");
  const earlier = note?.known ?? [];
  const known = new Map(earlier);
  const current: typeof earlier = [];
  let problem: string | undefined;
  for (const tree of ["", ...currentBase(store)?.nested ?? []]) {
    try {
      const repository = findRepository(store, tree);
      if (!repository) continue;
      const stamp = stampOfGit(repository, store.now());
      const last = known.get(tree);
      const state = stamp && last?.stamp === stamp
        ? last.state
        : await writeJsonBlob(store, await readGitState(store, repository, deadline));
      current.push([tree, { state, stamp }]);
    } catch (error) {
      problem ??= messageOf(error);
    }
  }
  const isNews = problem !== note?.problem || JSON.stringify(current) !== JSON.stringify(earlier);
  if (isNews) writeNote(store, "git", { known: current, problem });
  return current.map(([tree, { state }]) => [tree, state]);
}

/** `folder` is where its git folder was, which a submodule keeps when its work tree is deleted. */
export function findRepository(
  store: Store,
  tree: string,
  folder?: string,
): Repository | undefined {
  const follow = (cwd: string, path: string): string =>
    realPath(resolvePath(path.trim(), { ...store.machine, cwd }));
  const root = pathOf(store, tree);
  const info = stat(`${root}/.git`);
  let own = `${root}/.git`;
  if (info?.isFile) own = follow(root, (readText(own) ?? "").replace(/^gitdir:/, ""));
  if (!info && folder) own = pathOf(store, folder);
  if (!stat(`${own}/HEAD`)) return undefined;
  const common = readText(`${own}/commondir`);
  return { tree, root, own, shared: common ? follow(own, common) : own };
}

/** Git replaces a ref by renaming, so its folder changes too. Undefined while a file is young. */
function stampOfGit({ own, shared }: Repository, now: number): string | undefined {
  const withFoldersBelow = (folder: string): string[] => [
    folder,
    ...listDirectory(folder).filter(({ isDirectory }) => isDirectory)
      .flatMap(({ name }) => withFoldersBelow(`${folder}/${name}`)),
  ];
  // To look for a file that is not there costs more than to list its folder.
  const present = (folder: string, names: readonly string[]): string[] => {
    const listed = namesIn(folder);
    return names.filter((name) => listed.includes(name.split("/")[0]!)).map((name) =>
      `${folder}/${name}`
    );
  };
  const paths = [
    ...present(own, OWN_FILES),
    ...present(shared, SHARED_FILES),
    ...REF_FOLDERS.flatMap((name) => withFoldersBelow(`${shared}/${name}`)),
  ];
  const infos = paths.map((path) => attempt(() => stat(path)));
  if (infos.some((info) => info && !isSettled(info, now))) return undefined;
  return fingerprint(infos.map((info) => info && stampOf(info)).join(" "));
}

export async function readGitState(
  store: Store,
  repository: Repository,
  deadline?: Deadline,
): Promise<GitState> {
  const { tree, own } = repository;
  async function ask(...args: string[]): Promise<string[]> {
    const options = { deadline, mayFindNothing: true };
    return linesOf((await repositoryGit(store, repository, args, options)).stdout);
  }

  const format = `--format=${REF_FIELDS.map((field) => `%(${field})`).join("%00")}`;
  const rows = (await ask("for-each-ref", format, ...REF_FOLDERS, STASH)).map((line) => {
    const [name = "", id = "", mark, alias, remote, merge] = line.split("\0");
    return { name, id, mark, alias, remote, merge };
  });
  const head = rows.find(({ mark }) => mark === "*")?.name ??
    (await ask("symbolic-ref", "--quiet", "HEAD"))[0] ??
    (await ask("rev-parse", "--verify", "HEAD"))[0]!;
  const stashLines = rows.some(({ name }) => name === STASH)
    ? await ask("log", "--walk-reflogs", "--no-show-signature", "--format=%H%x00%gs", STASH, "--")
    : [];
  const index = readBytes(`${own}/index`);
  return {
    folder: keyOf(store, own),
    head,
    refs: rows.flatMap(({ name, id, alias }) => name === STASH || alias ? [] : [[name, id]]),
    upstreams: rows.flatMap(({ name, remote, merge }) =>
      remote && merge ? [[name, remote, merge]] : []
    ),
    stash: stashLines.map((line) => line.split("\0")).map(([id = "", message = ""]) => ({
      id,
      message,
    })),
    index: index && await storeContent(store, keyIn(tree, ".git/index"), index),
    operation: operationIn(repository),
  };
}

export function operationIn({ own }: Repository): string | undefined {
  return Object.entries(OPERATIONS).find(([name]) => stat(`${own}/${name}`))?.[1];
}
