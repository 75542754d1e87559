// What changed in git's own state while a step ran.
import { memoize } from "../../core/memoize.ts";
import { attempt, remove, writeAtomic } from "../../system/files.ts";
import { objectSizes } from "../../system/git.ts";
import { readBlob, readJsonBlob } from "../../workspace/changes/blobs.ts";
import {
  findRepository,
  type GitState,
  type GitStates,
  type Repository,
} from "../../workspace/changes/git_state.ts";
import type { Step } from "../../workspace/changes/steps.ts";
import type { Store } from "../../workspace/changes/store.ts";
import { onRepository, repositoryGit, rowsOf } from "../../workspace/changes/store_git.ts";
import type { Timeline } from "../../workspace/changes/timeline.ts";

export type GitKind = "head" | "ref" | "stash" | "index";

/**
 * One part of a repository's state. For `head` the value is a branch's full name or a commit, for
 * a `ref` an id, for a `stash` entry (named by its id) its message, and for a path in the `index`
 * a "MODE ID STAGE" line for each stage.
 */
export interface GitItem {
  readonly repository: Repository;
  readonly kind: GitKind;
  readonly name: string;
  /** The same in every store and work tree that sees the item. */
  readonly id: string;
}

export interface GitChange extends GitItem {
  readonly from: string | null;
  readonly to: string | null;
  /** Why it may be someone else's work. */
  readonly doubt?: string;
}

/** One work tree's state at both ends of a step. */
export interface GitEnds {
  readonly repository: Repository;
  readonly before: GitState;
  readonly after: GitState;
}

export type Values = ReadonlyMap<string, string>;

export class GitReader {
  /** A repository that the step made or deleted, or that is gone by now, has no ends. */
  readonly endsOf = memoize((step: Step): Promise<GitEnds[]> => this.findEnds(step));
  readonly observe = memoize((step: Step): Promise<GitChange[]> => this.compareEnds(step));
  /** The stash entries that the step took away, and that git no longer has. */
  readonly prunedStashes = memoize((step: Step): Promise<GitChange[]> => this.findPruned(step));
  private readonly state = memoize((id: string) => readJsonBlob<GitState>(this.timeline.store, id));

  constructor(private readonly timeline: Timeline) {}

  private async findEnds(step: Step): Promise<GitEnds[]> {
    const { start } = step;
    const mayChangeGit = start.kind === "undo" || start.reach === "anything";
    if (!start.git || !mayChangeGit) return [];
    const last = new Map(await this.statesAfter(step));
    const ends: GitEnds[] = [];
    for (const [tree, id] of start.git) {
      if (!last.has(tree)) continue;
      const [before, after] = [await this.state(id), await this.state(last.get(tree)!)];
      const repository = attempt(() => findRepository(this.timeline.store, tree, after.folder));
      if (repository && before.folder === after.folder) ends.push({ repository, before, after });
    }
    return ends;
  }

  private async findPruned(step: Step): Promise<GitChange[]> {
    const pruned: GitChange[] = [];
    for (const change of await this.observe(step)) {
      if (change.kind !== "stash" || change.to !== null) continue;
      const options = onRepository(this.timeline.store, change.repository);
      if ((await objectSizes([change.name], options)).size === 0) pruned.push(change);
    }
    return pruned;
  }

  private async statesAfter({ start, end }: Step): Promise<GitStates | undefined> {
    if (end) return end.git;
    const { lines } = this.timeline;
    const next = lines.slice(lines.indexOf(start) + 1).find(({ git }) => git);
    return (next ?? await this.timeline.present()).git;
  }

  private async compareEnds(step: Step): Promise<GitChange[]> {
    const { store } = this.timeline;
    const changes = new Map<string, GitChange>();
    for (const { repository, before, after } of await this.endsOf(step)) {
      if (before === after) continue;
      for (const kind of ["head", "ref", "stash", "index"] as const) {
        if (kind === "index" && before.index === after.index) continue;
        const old = await valuesOf(store, repository, before, kind);
        const fresh = await valuesOf(store, repository, after, kind);
        if (!old || !fresh) continue;
        for (const name of new Set([...old.keys(), ...fresh.keys()])) {
          const [from, to] = [old.get(name) ?? null, fresh.get(name) ?? null];
          const id = idOf(repository, kind, name);
          if (from !== to) changes.set(id, { repository, kind, name, id, from, to });
        }
      }
    }
    return [...changes.values()];
  }
}

export function idOf({ own, shared }: Repository, kind: GitKind, name: string): string {
  return JSON.stringify([kind === "ref" || kind === "stash" ? shared : own, kind, name]);
}

/** Undefined for an index that can no longer be read. */
export async function valuesOf(
  store: Store,
  repository: Repository,
  state: GitState,
  kind: GitKind,
): Promise<Values | undefined> {
  switch (kind) {
    case "head":
      return new Map([["HEAD", state.head]]);
    case "ref":
      return new Map(state.refs);
    case "stash":
      return new Map(state.stash.map(({ id, message }) => [id, message]));
    case "index": {
      if (!state.index) return new Map();
      const content = await readBlob(store, state.index);
      return content && await readIndex(store, repository, content).catch(() => undefined);
    }
  }
}

export async function readIndex(
  store: Store,
  repository: Repository,
  content: Uint8Array,
): Promise<Values> {
  const file = `${store.folder}/indexes/read-${crypto.randomUUID()}`;
  writeAtomic(file, content);
  try {
    const args = ["ls-files", "-z", "--stage"];
    const listing = await repositoryGit(store, repository, args, {
      env: { GIT_INDEX_FILE: file },
    });
    const entries = new Map<string, string>();
    for (const [path, words] of rowsOf(listing)) {
      const line = words.join(" ");
      entries.set(path, entries.has(path) ? `${entries.get(path)}\n${line}` : line);
    }
    return entries;
  } finally {
    remove(file);
  }
}

export function isBranch(head: string): boolean {
  return head.startsWith("refs/");
}

/** Undefined on a branch that has no commit yet. */
export function commitAt({ head, refs }: GitState, name: string = head): string | undefined {
  return isBranch(name) ? refs.find(([each]) => each === name)?.[1] : name;
}
