// Git on a store's own repository, and on the user's.
import { dirname } from "../../core/paths.ts";
import { stat } from "../../system/files.ts";
import { fieldsOf, gitFailure, type GitOptions, type GitResult, runGit } from "../../system/git.ts";
import { Deadline } from "./deadline.ts";
import type { Store } from "./store.ts";

export interface StoreGitOptions {
  readonly env?: Record<string, string>;
  readonly cwd?: string;
  readonly stdin?: string;
  readonly deadline?: Deadline;
  /** Exit 1 means "none found". */
  readonly mayFindNothing?: boolean;
}

export const indexOf = ({ folder }: Store, id: string): string => `${folder}/indexes/${id}`;
export const rulesFileOf = (store: Store, id: string): string => `${indexOf(store, id)}.rules`;

/** How to run git on the store, or on the git folder `source`, with nothing of the user's setup. */
export function onStore({ machine, folder }: Store, source?: string): GitOptions {
  const env = { GIT_DIR: source ?? `${folder}/git` };
  return { machine, environment: "isolated", cwd: machine.home, env };
}

/** A work tree of the user's, and its git folder if that is not found through `.git`. */
export interface WorkTree {
  readonly root: string;
  readonly own?: string;
}

/** How to run git on the user's repository: with no hook, and no fetch of a missing object. */
export function onRepository({ machine }: Store, { root, own }: WorkTree): GitOptions {
  // Git checks who owns a repository only when it finds it by itself.
  const place: Record<string, string> = own && !stat(`${root}/.git`)
    ? { GIT_DIR: own, GIT_WORK_TREE: root }
    : { GIT_CEILING_DIRECTORIES: dirname(root) };
  const env = {
    ...place,
    GIT_OPTIONAL_LOCKS: "0",
    GIT_ALLOW_PROTOCOL: "none",
    GIT_CONFIG_PARAMETERS: "'core.hooksPath=/dev/null'",
  };
  return { machine, environment: "configured", cwd: stat(root) ? root : machine.home, env };
}

/** Options that make git look at the project through an index. */
export function throughIndex(store: Store, index: string, deadline: Deadline): StoreGitOptions {
  const { project } = store;
  return { cwd: project, env: { GIT_WORK_TREE: project, GIT_INDEX_FILE: index }, deadline };
}

/** Runs git on the store. Throws unless it succeeds in time. */
export function git(
  store: Store,
  args: string[],
  options: StoreGitOptions = {},
): Promise<GitResult> {
  return runChecked(onStore(store), args, options);
}

/** Runs git on the user's repository. Throws unless it succeeds in time. */
export function repositoryGit(
  store: Store,
  tree: WorkTree,
  args: string[],
  options: StoreGitOptions = {},
): Promise<GitResult> {
  return runChecked(onRepository(store, tree), args, options);
}

export async function runChecked(
  where: GitOptions,
  args: string[],
  { env, cwd = where.cwd, stdin, deadline = Deadline.distant(), mayFindNothing }: StoreGitOptions,
): Promise<GitResult> {
  deadline.check();
  const result = await runGit(args, {
    ...where,
    cwd,
    stdin,
    env: { ...where.env, ...env },
    timeoutMs: deadline.left,
  });
  if (result.code === 0 || (result.code === 1 && mayFindNothing)) return result;
  throw result.timedOut ? deadline.missed() : gitFailure(args, result);
}

/** The rows of `ls-tree -z` or `ls-files -z --stage`: a path, and the words before it. */
export function rowsOf({ stdout }: GitResult): [path: string, words: string[]][] {
  return fieldsOf(stdout).map((row) => {
    const tab = row.indexOf("\t");
    return [row.slice(tab + 1), row.slice(0, tab).split(" ")];
  });
}
