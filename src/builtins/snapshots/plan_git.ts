// Decides what an undo will do to git's own state. Nothing here changes a repository.
import { realPath, toText } from "../../system/files.ts";
import { linesOf, objectSizes, terminated } from "../../system/git.ts";
import { type GitState, readGitState, type Repository } from "../../workspace/changes/git_state.ts";
import type { Store } from "../../workspace/changes/store.ts";
import { onRepository, repositoryGit } from "../../workspace/changes/store_git.ts";
import {
  commitAt,
  type GitChange,
  type GitItem,
  idOf,
  isBranch,
  type Values,
  valuesOf,
} from "./git_changes.ts";
import { CHANGED_SINCE, gitTrails, type Link, type Recorded, walkBack } from "./trail.ts";

export interface GitRestore extends GitItem {
  /** What it is now. */
  readonly from: string | null;
  readonly to: string | null;
}

export interface GitLeft extends GitItem {
  readonly reason: string;
}

/** One work tree, over all the steps that are taken back. */
export interface GitTree {
  readonly repository: Repository;
  /** The store that holds `first`. */
  readonly store: Store;
  readonly first: GitState;
  readonly last: GitState;
  readonly now: GitState;
}

export interface GitPlan {
  /** By the path of their own git folder. */
  readonly trees: ReadonlyMap<string, GitTree>;
  readonly restores: readonly GitRestore[];
  readonly left: readonly GitLeft[];
}

export const NO_GIT_PLAN: GitPlan = { trees: new Map(), restores: [], left: [] };

const SUBMODULE_MODE = "160000";
const WORK_TREE_ON_A_BRANCH = /^worktree (.+)\nHEAD .+\nbranch (.+)/gm;

/** `keepsFiles` tells whether some of a step's files stay as they are. */
export async function planGit(
  steps: readonly Recorded[],
  keepsFiles: (stepId: string) => boolean,
): Promise<GitPlan> {
  const trails = await gitTrails(steps);
  if (trails.size === 0) return NO_GIT_PLAN;
  const trees = await treesOf(steps);
  const left: GitLeft[] = [];
  let restores: GitRestore[] = [];
  const values = new Map<string, Values | undefined>();

  for (const trail of trails.values()) {
    const { repository, kind, name, id } = trail[0]!.change;
    const tree = trees.get(repository.own)!;
    const cached = `${kind} ${repository.own}`;
    if (!values.has(cached)) {
      values.set(cached, await valuesOf(tree.store, repository, tree.now, kind));
    }
    const from = values.get(cached)?.get(name) ?? null;
    const { value: to, reason } = await walkBack(from, trail, {
      isSame: (a, b) => a === b,
      objection: (link, value) => objection(link, value, keepsFiles),
    });
    if (reason) left.push({ repository, kind, name, id, reason });
    // An undo that was killed may have brought a stash entry back, but not yet to its place.
    const isMisplaced = kind === "stash" && to !== null && !reason && !isStashInOrder(tree);
    if (to !== from || isMisplaced) restores.push({ repository, kind, name, id, from, to });
  }

  // Each check sees what the earlier ones have left, and the last two bear on each other.
  for (const check of [inProgress, pruned, checkedOutElsewhere, underHead, movedOn, underHead]) {
    const whyNot = await check({ trees, restores, left });
    const kept: GitRestore[] = [];
    for (const restore of restores) {
      const reason = whyNot(restore, trees.get(restore.repository.own)!);
      if (reason) left.push({ ...restore, reason });
      else kept.push(restore);
    }
    restores = kept;
  }
  return { trees, restores, left };
}

/** Oldest first: those of `ids` that the stash had at first, in their old order, then the rest. */
export function inStashOrder(ids: readonly string[], { first }: GitTree): string[] {
  const earlier = first.stash.map(({ id }) => id).filter((id) => ids.includes(id)).reverse();
  return [...new Set([...earlier, ...ids])];
}

function isStashInOrder(tree: GitTree): boolean {
  const ids = tree.now.stash.map(({ id }) => id).reverse();
  return ids.join() === inStashOrder(ids, tree).join();
}

async function treesOf(steps: readonly Recorded[]): Promise<Map<string, GitTree>> {
  const spans = new Map<string, Omit<GitTree, "now">>();
  for (const { history, step } of steps) {
    for (const { repository, before, after } of await history.git.endsOf(step)) {
      const span = spans.get(repository.own) ?? { repository, store: history.store, first: before };
      spans.set(repository.own, { ...span, last: after });
    }
  }
  const trees = new Map<string, GitTree>();
  for (const [own, span] of spans) {
    trees.set(own, { ...span, now: await readGitState(span.store, span.repository) });
  }
  return trees;
}

function objection(
  { change, step }: Link<GitChange>,
  value: string | null,
  keepsFiles: (stepId: string) => boolean,
): string | undefined {
  if (change.doubt) return change.doubt;
  if (value !== change.to) return CHANGED_SINCE;
  const isNewStash = change.kind === "stash" && change.from === null;
  return isNewStash && keepsFiles(step.start.id)
    ? "it holds files that do not come back"
    : undefined;
}

type WhyNot = (restore: GitRestore, tree: GitTree) => string | undefined;

function inProgress(): WhyNot {
  return (_, { first, now }) => {
    if (now.operation) return `a ${now.operation} is in progress`;
    return first.operation && `a ${first.operation} was in progress then, and cannot be resumed`;
  };
}

async function pruned({ trees, restores }: GitPlan): Promise<WhyNot> {
  const present = new Map<string, ReadonlyMap<string, number>>();
  for (const [own, some] of Map.groupBy(restores, ({ repository }) => repository.own)) {
    const { store, repository } = trees.get(own)!;
    present.set(own, await objectSizes(some.flatMap(objectsOf), onRepository(store, repository)));
  }
  return (restore) => {
    const lost = objectsOf(restore).find((id) => !present.get(restore.repository.own)!.has(id));
    return lost && `git no longer has ${lost.slice(0, 10)}`;
  };
}

function objectsOf({ kind, name, to }: GitRestore): string[] {
  if (to === null || (kind === "head" && isBranch(to))) return [];
  if (kind !== "index") return [kind === "stash" ? name : to];
  return to.split("\n").map((line) => line.split(" "))
    .flatMap(([mode, id = ""]) => mode === SUBMODULE_MODE ? [] : [id]);
}

/** To move a branch under a work tree whose files are not restored would make that tree dirty. */
async function checkedOutElsewhere({ trees, restores }: GitPlan): Promise<WhyNot> {
  const known = new Set([...trees.values()].map(({ repository }) => repository.root));
  const places = new Map<string, string>();
  const branches = restores.filter(({ kind }) => kind === "ref" || kind === "head");
  for (const own of new Set(branches.map(({ repository }) => repository.own))) {
    const { store, repository } = trees.get(own)!;
    const { stdout } = await repositoryGit(store, repository, ["worktree", "list", "--porcelain"]);
    const { head } = trees.get(own)!.now;
    for (const [, path = "", name] of toText(stdout).matchAll(WORK_TREE_ON_A_BRANCH)) {
      if (name !== head && !known.has(realPath(path))) places.set(`${own} ${name}`, path);
    }
  }
  return ({ repository, kind, name, from, to }) => {
    const branch = kind === "head" ? to : name;
    const place = from === null ? undefined : places.get(`${repository.own} ${branch}`);
    return place && `the branch is checked out in ${place}`;
  };
}

/** HEAD and the index belong to the commit that is checked out, so they stay once that changes. */
function movedOn({ left }: GitPlan): WhyNot {
  const stays = new Set(left.map(({ id }) => id));
  return ({ kind, repository }, { first, last, now }) => {
    if (kind !== "head" && kind !== "index") return undefined;
    const isKnown = [first, last].some(({ head }) => head === now.head) &&
      [first, last].some((state) => commitAt(state, now.head) === commitAt(now));
    if (!isKnown) return "there has been a commit or a checkout since";
    const needs = [idOf(repository, "head", "HEAD"), idOf(repository, "ref", first.head)];
    const isLost = commitAt(now, first.head) !== commitAt(first) || kind === "index";
    return isLost && needs.some((id) => stays.has(id))
      ? "its commit does not come back"
      : undefined;
  };
}

/** A branch is not deleted while a work tree stays on it, unless it had no commit then either. */
function underHead({ trees, restores }: GitPlan): WhyNot {
  const leaving = new Set(
    restores.filter(({ kind }) => kind === "head").map(({ repository }) => repository.own),
  );
  return ({ kind, name, to, repository }) => {
    const isInUse = [...trees.values()].some(({ repository: { shared, own }, first, now }) => {
      const wasUnborn = first.head === name && commitAt(first) === undefined;
      return shared === repository.shared && now.head === name && !wasUnborn && !leaving.has(own);
    });
    return kind === "ref" && to === null && isInUse ? "it is checked out" : undefined;
  };
}

/** The commits that an undo takes off a branch or a tag, and that a remote is known to have. */
export async function pushedCommits(
  { trees, restores }: GitPlan,
): Promise<{ id: string; remote: string }[]> {
  const pushed = new Map<string, string>();
  const moves = restores.filter(({ kind, from }) => kind === "ref" && from !== null);
  for (const [own, some] of Map.groupBy(moves, ({ repository }) => repository.own)) {
    const { store, repository, first } = trees.get(own)!;
    const ask = (args: string[], revisions: string[] = []): Promise<string[]> =>
      repositoryGit(store, repository, args, { stdin: terminated(revisions, "\n") })
        .then(({ stdout }) => linesOf(stdout), () => []);
    const range = some.flatMap(({ from, to }) => [
      from!,
      ...to ? [`^${to}`] : first.refs.map(([, id]) => `^${id}`),
    ]);
    const local = new Set(await ask(["rev-list", "--stdin", "--not", "--remotes"], range));
    const id = (await ask(["rev-list", "--stdin"], range)).find((each) => !local.has(each));
    if (!id) continue;
    const format = "--format=%(if)%(symref)%(then)%(else)%(refname:short)%(end)";
    const [remote = "a remote"] = await ask([
      "for-each-ref",
      format,
      "--contains",
      id,
      "refs/remotes",
    ]);
    pushed.set(id, remote);
  }
  return [...pushed].map(([id, remote]) => ({ id, remote }));
}
