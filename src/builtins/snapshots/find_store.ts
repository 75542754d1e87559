// Finds the snapshots that a person means from the folder where they stand.
import { isInside, upFrom } from "../../core/paths.ts";
import { lstat } from "../../system/files.ts";
import { pathOf } from "../../workspace/changes/keys.ts";
import { isWhollyUndone, type Step } from "../../workspace/changes/steps.ts";
import {
  adoptRenamed,
  isWalkable,
  locateStore,
  type StoreContext,
  storeExists,
} from "../../workspace/changes/store.ts";
import { History } from "./history.ts";

export interface Place {
  readonly directory: string;
  /** The work tree around `directory`, else that directory. */
  readonly project: string;
}

export interface Candidate {
  readonly history: History;
  /** In the store of a session that began further up, only calls that changed this folder count. */
  readonly within?: string;
}

/** The stores at and above the directory, the one with the latest call there first. */
export async function findStores(
  place: Place,
  context: StoreContext,
  session = "",
): Promise<Candidate[]> {
  const candidates = storesAbove(place, context);
  if (candidates.length === 0) {
    return [{ history: new History(locateStore(place.project, context)) }];
  }
  if (candidates.length === 1) return candidates;
  let [best, bestTime] = [candidates[0]!, -Infinity];
  for (const candidate of candidates) {
    for (const step of candidate.history.steps.toReversed()) {
      const { kind, time, session: id = "" } = step.start;
      if (time <= bestTime) break;
      if (kind !== "before" || !id.startsWith(session) || isWhollyUndone(step)) continue;
      if (await changesSomething(candidate, step)) [best, bestTime] = [candidate, time];
    }
  }
  return [best, ...candidates.filter((each) => each !== best)];
}

function storesAbove({ directory, project }: Place, context: StoreContext): Candidate[] {
  const candidates: Candidate[] = [];
  let innermost: string | undefined;
  for (const folder of upFrom(directory)) {
    const store = locateStore(folder, context);
    if (!isWalkable(store) && folder !== directory) innermost ??= directory;
    const exists = storeExists(store) || adoptRenamed(store);
    if (exists) candidates.push({ history: new History(store), within: innermost });
    if (exists || (folder === project && lstat(`${folder}/.git`))) innermost ??= folder;
  }
  return candidates;
}

export async function changesSomething(
  { history, within }: Candidate,
  step: Step,
): Promise<boolean> {
  const isHere = (path: string): boolean => within === undefined || isInside(path, within);
  const files = await history.observe(step);
  if (files.some(({ key, to }) => !to?.ignored && isHere(pathOf(history.store, key)))) return true;
  return (await history.git.observe(step)).some(({ repository }) => isHere(repository.root));
}
