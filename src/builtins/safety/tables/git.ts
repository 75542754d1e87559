// The git commands that lose work, from git's own manual.
import type { Danger } from "../patterns.ts";

export interface Discard extends Danger {
  /** The files whose loss it is. It passes in a tree where nothing is uncommitted. */
  readonly takes?: "changed" | "not in conflict" | "untracked" | "ignored" | "work tree";
}

export const DISCARDS_CHANGES: Discard = {
  programs: "git",
  runs: `reset --hard, reset --merge, checkout --force, checkout --patch,
    checkout --pathspec-from-file, switch --force, switch --discard-changes, restore --worktree,
    read-tree --reset -u, checkout-index --force, submodule deinit --force,
    submodule update --force`,
  takes: "changed",
  loss: "discards uncommitted changes",
  safer: "`git stash` would set them aside instead",
};

export const GIT_DISCARDS: readonly Discard[] = [
  DISCARDS_CHANGES,
  {
    ...DISCARDS_CHANGES,
    runs: "checkout --ours *, checkout --theirs *, restore --ours *, restore --theirs *",
    takes: "not in conflict",
  },
  {
    ...DISCARDS_CHANGES,
    runs: "restore *, restore --patch, restore --pathspec-from-file",
    unless: "--staged",
  },
  { ...DISCARDS_CHANGES, runs: "rm --force", unless: "--cached" },
  {
    programs: "git",
    runs: "clean -x, clean -X",
    unless: "--interactive",
    takes: "ignored",
    loss: "deletes ignored files, such as local settings and data",
    safer: "list them with `git clean -n`, and delete by name those that should go",
  },
  {
    programs: "git",
    runs: "clean --force, -c clean.requireForce=* clean",
    unless: "--interactive",
    takes: "untracked",
    loss: "deletes untracked work",
    safer: "list it with `git clean -n`, or set it aside with `git stash -u`",
  },
  {
    programs: "git",
    runs: "worktree remove --force",
    takes: "work tree",
    loss: "removes a work tree with its uncommitted changes",
    safer: "commit or stash them there, and remove it without --force",
  },
  {
    programs: "git",
    runs: "stash drop, stash clear",
    loss: "throws stashed work away",
    safer: "`git stash pop` or `git stash branch` would keep it",
  },
  {
    programs: "git",
    runs: "branch -D, branch --delete --force, update-ref -d",
    unless: "branch --remotes",
    loss: "deletes a branch even if its commits are nowhere else",
    safer: "`git branch -d` deletes only one that is merged",
  },
  {
    programs: "git",
    runs: `reflog expire, reflog delete, reflog drop, prune, gc --prune=now, gc --prune=all,
      -c gc.pruneExpire=now gc, -c gc.reflogExpire*=now gc`,
    unless: "remote prune, worktree prune, lfs prune, notes prune",
    loss: "erases git's way back to lost commits",
    safer: "a plain `git gc` keeps it",
  },
  {
    programs: "git",
    runs: "filter-branch, filter-repo",
    unless: "--analyze",
    loss: "rewrites the repository's whole history",
    safer: "do that in a fresh clone",
  },
];

export const GIT_PUSHES: readonly Danger[] = [
  {
    programs: "git",
    runs: "push --mirror, push --prune",
    loss: "overwrites or deletes the remote's branches to match this repository",
    safer: "push by name the branches that you mean",
  },
  {
    programs: "git",
    runs: "push --delete, push :?*",
    loss: "deletes a branch or a tag on the remote, for everyone",
    safer: "leave that to the user, or to the merge of its pull request",
  },
  {
    programs: "git",
    runs: "push --force, push +*, send-pack --force",
    loss: "overwrites the remote's history, with any commits that others have pushed",
    safer: "`--force-with-lease` refuses to overwrite what you have not seen",
  },
];
