// What a project's snapshots do not hold, in words for the user.
import type { Notice } from "../../core/verdict.ts";
import { stat } from "../../system/files.ts";
import { findGit, GIT_MISSING } from "../../system/git.ts";
import { isLeftOut } from "./disk.ts";
import { pathOf } from "./keys.ts";
import { currentBase, readNote } from "./notes.ts";
import { isWalkable, type Store } from "./store.ts";

export interface SnapshotGap {
  /** "all" leaves most calls with no undo, "folder" a whole folder, and "files" single files. */
  readonly extent: "all" | "folder" | "files";
  readonly message: string;
  readonly fix: string;
}

const MAX_NAMED = 3;

export function findGaps(store: Store): SnapshotGap[] {
  const { project, machine, settings } = store;
  const gaps: SnapshotGap[] = [];
  function add(extent: SnapshotGap["extent"], what: string, fix: string): void {
    gaps.push({ extent, message: `Snapshots of ${project} ${what}`, fix });
  }

  if (!findGit(machine)) {
    add("all", `are off, so nothing can be undone: ${GIT_MISSING}`, "install git");
    return gaps;
  }
  if (!isWalkable(store)) {
    add(
      "all",
      "are partial: in the home folder and in /, only the files that a call names are stored",
      "start the agent in a project's folder",
    );
  }
  const slow = readNote(store, "slow");
  if (slow) {
    add(
      "all",
      `are partial: ${slow.reason}, so for now a call stores only the files that it names, ` +
        "hooks miss what scripts change, and those with `paths` may not run at a stop",
      "add large folders to .gitignore, or raise the limit under [snapshots]",
    );
  }
  const tooLarge = currentBase(store)?.tooLarge.filter((key) => stat(pathOf(store, key))) ?? [];
  if (tooLarge.length > 0) {
    add(
      "folder",
      `leave out ${listOf(tooLarge)}: it is too large to store, so undo cannot bring it back`,
      "add it to .gitignore, or raise max_store_mb and max_files under [snapshots]",
    );
  }
  const gitProblem = readNote(store, "git")?.problem;
  if (gitProblem) {
    add("folder", `do not hold git's state: ${gitProblem}`, "see that `git status` works there");
  }
  const leftOut = (readNote(store, "seen")?.files ?? [])
    .flatMap(([key, { entry }]) =>
      isLeftOut(entry) ? [{ key, isLarge: Boolean(entry.stamp) }] : []
    );
  const unreadable = leftOut.filter(({ isLarge }) => !isLarge).map(({ key }) => key);
  if (unreadable.length > 0) {
    add(
      "files",
      `leave out files that cannot be read: undo cannot bring back ${listOf(unreadable)}`,
      "give them permission to be read, and names in UTF-8",
    );
  }
  const files = leftOut.filter(({ isLarge }) => isLarge).map(({ key }) => key);
  if (files.length > 0) {
    add(
      "files",
      `leave out files over ${settings.max_file_mb} MB: undo cannot bring back ${listOf(files)}`,
      "raise max_file_mb under [snapshots]",
    );
  }
  const thinned = readNote(store, "space")?.thinned;
  if (thinned) {
    add(
      "files",
      `keep only the first and the latest versions of the large file ${listOf([thinned])}`,
      "raise max_store_mb under [snapshots]",
    );
  }
  return gaps;
}

/** A gap that can cost much is told in each session, and one of single files only once. */
export function noticesOfGaps(store: Store): Notice[] {
  return findGaps(store).map(({ extent, message, fix }) => ({
    text: `${message}. To change that, ${fix}.`,
    once: extent === "files" ? "ever" : "session",
  }));
}

function listOf(keys: readonly string[]): string {
  const names = keys.slice(0, MAX_NAMED).map((key) => JSON.stringify(key)).join(", ");
  return keys.length > MAX_NAMED ? `${names} and others` : names;
}
