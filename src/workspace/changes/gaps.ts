// What a project's snapshots do not hold, in words for the user.
import type { Notice } from "../../core/verdict.ts";
import { findGit, GIT_MISSING } from "../../system/git.ts";
import { isLeftOut } from "./disk.ts";
import { currentBase, readNote } from "./notes.ts";
import { isWalkable, type Store } from "./store.ts";

const MAX_NAMED = 3;

/** A gap that can cost uncommitted work is told in each session, and a lasting one only once. */
export function gapsOf(store: Store, gitProblem?: string): Notice[] {
  const { project, machine, settings } = store;
  if (!findGit(machine)) {
    return [{
      text: `Snapshots are off, and nothing can be undone: ${GIT_MISSING}.`,
      once: "session",
    }];
  }
  const gaps: Notice[] = [];
  function tell(once: Notice["once"], what: string): void {
    gaps.push({ text: `Snapshots of ${project} ${what}`, once });
  }

  if (!isWalkable(store)) {
    tell(
      "session",
      "are partial: the home folder and / are never stored whole, only the files that a call " +
        "names. Start the agent in a project's folder.",
    );
  }
  const slow = readNote(store, "slow");
  if (slow) {
    tell(
      "session",
      `are partial: ${slow.reason}. For now a call stores only the files that it names. ` +
        "Add large folders to .gitignore, or raise [snapshots] wait_ms or the limit.",
    );
  }
  const tooLarge = currentBase(store)?.tooLarge ?? [];
  if (tooLarge.length > 0) {
    tell(
      "session",
      `leave out ${listOf(tooLarge)}: it is too large for the store, so undo cannot bring it ` +
        "back. The rest is stored. Add it to .gitignore, or raise [snapshots] max_store_mb.",
    );
  }
  const files = (readNote(store, "seen")?.files ?? [])
    .flatMap(([key, { entry }]) => isLeftOut(entry) && entry.stamp ? [key] : []);
  if (files.length > 0) {
    tell(
      "ever",
      `leave out files over ${settings.max_file_mb} MB, so undo cannot bring back ` +
        `${listOf(files)}. To store them, raise [snapshots] max_file_mb.`,
    );
  }
  const thinned = readNote(store, "space")?.thinned;
  if (thinned) {
    tell(
      "ever",
      `keep only the first and the latest versions of ${listOf([thinned])}, as it is large.`,
    );
  }
  if (gitProblem) tell("session", `do not hold branches, the stash or the index: ${gitProblem}`);
  return gaps;
}

function listOf(keys: readonly string[]): string {
  const names = keys.slice(0, MAX_NAMED).map((key) => JSON.stringify(key)).join(", ");
  return keys.length > MAX_NAMED ? `${names} and others` : names;
}
