// What some steps changed in all, from before the first to after the last.
import type { OtherGitFolder } from "../../workspace/changes/blobs.ts";
import type { Change } from "../../workspace/changes/compare.ts";
import { isSame } from "../../workspace/changes/disk.ts";
import { byKey } from "../../workspace/changes/keys.ts";
import type { Step } from "../../workspace/changes/steps.ts";
import type { GitChange } from "./git_changes.ts";
import type { History } from "./history.ts";
import { fileTrails, gitTrails, inEveryStore, sourceOf } from "./trail.ts";

export interface SourcedChange extends Change {
  /** The git folder that holds its contents, if that is not the store's own. */
  readonly source?: OtherGitFolder;
}

export async function netChanges(
  history: History,
  steps: readonly Step[],
): Promise<{ changes: SourcedChange[]; git: GitChange[] }> {
  const recorded = inEveryStore(history, steps);
  const changes = [...await fileTrails(history.store, recorded)].map(([key, trail]) => {
    const first = trail.at(-1)!;
    return {
      ...trail[0]!.change,
      key,
      from: first.change.from,
      source: sourceOf(first, history.store),
    };
  });
  const git = [...(await gitTrails(recorded)).values()]
    .map((trail) => ({ ...trail[0]!.change, from: trail.at(-1)!.change.from }));
  return {
    changes: changes.filter(({ from, to }) => !isSame(from, to)).sort(byKey),
    git: git.filter(({ from, to }) => from !== to),
  };
}
