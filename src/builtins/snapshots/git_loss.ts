// Whether a call lost some of git's state. One that only adds to it, as a commit does, did not.
import type { Step } from "../../workspace/changes/steps.ts";
import type { Store } from "../../workspace/changes/store.ts";
import { repositoryGit, rowsOf } from "../../workspace/changes/store_git.ts";
import { commitAt, type GitChange, type GitEnds, isBranch } from "./git_changes.ts";
import type { History } from "./history.ts";

export async function losesGitState(history: History, step: Step): Promise<boolean> {
  const changes = (await history.gitChanges(step)).filter(({ doubt }) => !doubt);
  for (const ends of changes.length > 0 ? await history.git.endsOf(step) : []) {
    const own = changes.filter(({ repository }) => repository.own === ends.repository.own);
    for (const change of own) {
      if (await isLoss(history.store, change, ends)) return true;
    }
    const onlyIndex = own.length > 0 && own.every(({ kind }) => kind === "index");
    if (onlyIndex && await unstages(history.store, own, ends)) return true;
  }
  return false;
}

async function isLoss(
  store: Store,
  change: GitChange,
  { before, after }: GitEnds,
): Promise<boolean> {
  const { kind, name, from, to, repository } = change;
  if (kind === "index" || from === null) return false;
  if (to === null || name.startsWith("refs/tags/")) return true;
  if (kind === "head" && (isBranch(from) || isBranch(to))) {
    const isNewBranch = commitAt(before, to) === undefined && commitAt(before) === commitAt(after);
    return !isNewBranch;
  }
  const args = ["merge-base", "--is-ancestor", from, to];
  return await repositoryGit(store, repository, args).then(() => false, () => true);
}

/** Whether a staged change went back to what the commit has, as with `git reset`. */
async function unstages(
  store: Store,
  changes: GitChange[],
  { repository, after }: GitEnds,
): Promise<boolean> {
  const commit = commitAt(after);
  const args = ["ls-tree", "-z", "-r", commit ?? ""];
  const rows = commit ? await repositoryGit(store, repository, args).then(rowsOf, () => []) : [];
  const committed = new Map(rows.map(([path, [mode, , id]]) => [path, `${mode} ${id} 0`]));
  return changes.some(({ name, to }) => (committed.get(name) ?? null) === to);
}
