// Plans the taking back of steps' own changes, last first.
import { isInside } from "../../core/paths.ts";
import { objectSizes } from "../../system/git.ts";
import type { Change } from "../../workspace/changes/compare.ts";
import {
  type Entry,
  isLeftOut,
  isOlderThan,
  isSame,
  isStored,
} from "../../workspace/changes/disk.ts";
import { operationIn } from "../../workspace/changes/git_state.ts";
import { byKey, isWithin, keyOf, parentsOf, pathOf } from "../../workspace/changes/keys.ts";
import { isUndone, type Step } from "../../workspace/changes/steps.ts";
import type { Store } from "../../workspace/changes/store.ts";
import { onRepository } from "../../workspace/changes/store_git.ts";
import { isFollowUp } from "./follow_up.ts";
import { keepCopies, losesUnstored, lostSince, mayHaveCopied } from "./only_copy.ts";
import {
  diskForPlan,
  type FilePlan,
  type Left,
  type PlannedRestore,
  type Restore,
  sortOut,
} from "./plan_files.ts";
import { type FolderRestore, type Origin, reverseFolders, withParents } from "./plan_folders.ts";
import { type GitPlan, NO_GIT_PLAN, planGit } from "./plan_git.ts";
import {
  CHANGED_SINCE,
  fileTrails,
  type Link,
  type Recorded,
  sourceOf,
  walkBack,
} from "./trail.ts";

export interface Work extends FilePlan {
  readonly folders: readonly FolderRestore[];
  readonly git: GitPlan;
  /** Ignored files that changed, and that are restored only when named. */
  readonly ignored: readonly string[];
}

type Trails = ReadonlyMap<string, Link<Change>[]>;

/** `steps` are oldest first. Files under `paths` are restored whoever changed them. */
export async function planReversal(
  store: Store,
  steps: readonly Recorded[],
  paths?: string[],
): Promise<Work> {
  const allTrails = await fileTrails(store, steps);
  const { trails, ignored } = chooseTrails(allTrails, paths);
  const { planned, left, taken } = await walkAll(store, trails, { isForced: paths !== undefined });

  const knownFolders = await reverseFolders(store, steps, paths);
  const opened = new Set(
    knownFolders.filter(({ from, to }) => to !== null && from !== to).map(({ key }) => key),
  );
  const possible = await sortOut(store, planned, opened);
  const sorted = { restores: possible.restores, left: [...left, ...possible.left], opened };
  const files = await keepOnlyCopies(store, sorted, { trails: allTrails, taken, paths });

  const keeping = new Set(files.left.flatMap(({ key }) => trails.get(key)!).map(idOfStep));
  const withOrigins = files.restores
    .map((restore) => [restore, originOf(taken.get(restore.key)!.at(-1)!)] as const);
  return {
    restores: files.restores,
    left: files.left.toSorted(byKey),
    folders: await withParents(store, withoutHusks(knownFolders, files.left), withOrigins),
    git: paths ? NO_GIT_PLAN : await planGit(steps, (id) => keeping.has(id)),
    ignored,
  };
}

/** The empty folders of something that was not stored would only look as if it were back. */
function withoutHusks(folders: readonly FolderRestore[], left: readonly Left[]): FolderRestore[] {
  const lost = new Set(left.map(({ key }) => key));
  return folders.filter(({ key, from }) =>
    from !== null || ![key, ...parentsOf(key)].some((each) => lost.has(each))
  );
}

function idOfStep({ step }: Recorded): string {
  return step.start.id;
}

function originOf({ history, step }: Recorded): Origin {
  const { time, folders } = step.start;
  return { store: history.store, time, folders, view: () => history.viewAt(step) };
}

/** Programs write logs and caches all the time, so a changed ignored file needs naming. */
function chooseTrails(all: Trails, paths?: string[]): { trails: Trails; ignored: string[] } {
  const trails = new Map<string, Link<Change>[]>();
  const ignored: string[] = [];
  for (const [key, whole] of all) {
    const trail = whole.filter(({ step }) => step.start.kind === "undo" || !isUndone(step, key));
    if (trail.length === 0 || !isWithin(key, paths)) continue;
    const isNew = trail.at(-1)!.change.from === null;
    const isNamed = isNew ? paths?.includes(key) : paths !== undefined;
    if (isNamed || trail.some(({ change }) => !change.to?.ignored)) trails.set(key, trail);
    else if (isStored(trail.at(-1)!.change.from)) ignored.push(key);
  }
  return { trails, ignored };
}

async function walkAll(
  store: Store,
  trails: Trails,
  { isForced }: { isForced: boolean },
): Promise<{ planned: PlannedRestore[]; left: Left[]; taken: Trails }> {
  const disk = diskForPlan(store);
  const planned: PlannedRestore[] = [];
  const left: Left[] = [];
  const allTaken = new Map<string, Link<Change>[]>();
  for (const [key, trail] of trails) {
    const from = await disk.entry(key);
    const { value: to, taken, reason } = await walkBack(from, trail, {
      isSame: (a, b) => isSame(a, b) && !isLeftOut(a),
      objection: (link, value) => isForced ? undefined : objection(link, value),
    });
    if (reason) left.push({ key, reason });
    const source = taken.length > 0 ? sourceOf(taken.at(-1)!, store) : undefined;
    planned.push({ key, from, to, source });
    allTaken.set(key, taken);
  }
  return { planned, left, taken: allTaken };
}

async function objection(
  link: Link<Change>,
  current: Entry,
): Promise<string | undefined> {
  const { from, to, doubt } = link.change;
  if (isLeftOut(from)) return `it was not stored: ${from.leftOut}`;
  if (isLeftOut(to)) return `cannot tell whether it has changed since: ${to.leftOut}`;
  const refusal = doubt ?? await partOfOperation(link) ?? await fromPrunedStash(link);
  if (refusal || isSame(current, to)) return refusal;
  return await isFollowUp(current, link) ? undefined : CHANGED_SINCE;
}

/** Git can neither finish nor abort a merge or a rebase once its files have been taken back. */
async function partOfOperation(
  { history, step, change }: Link<Change>,
): Promise<string | undefined> {
  const path = pathOf(history.store, change.key);
  for (const { repository, before, after } of await history.git.endsOf(step)) {
    const isPart = after.operation && before !== after && isInside(path, repository.root);
    const ongoing = isPart && operationIn(repository);
    if (ongoing) return `a ${ongoing} is in progress`;
  }
  return undefined;
}

/** Once git has pruned a popped stash entry, the files hold the only copy of that work. */
async function fromPrunedStash(
  { history, step, change: { to } }: Link<Change>,
): Promise<string | undefined> {
  if (!isStored(to)) return undefined;
  for (const { repository } of await history.git.prunedStashes(step)) {
    const inGit = await objectSizes([to.blob], onRepository(history.store, repository));
    if (inGit.size === 0) return "it may be the only copy of a stash entry that git has pruned";
  }
  return undefined;
}

/** What a call made stays when its source cannot come back, unless the user names that file. */
async function keepOnlyCopies(
  store: Store,
  plan: FilePlan,
  { trails, taken, paths }: { trails: Trails; taken: Trails; paths?: string[] },
): Promise<FilePlan> {
  const staying = new Set(plan.left.map(({ key }) => key));
  const lostBy = new Map<string, string>();
  const returning = new Set<string>();
  for (const [key, trail] of trails) {
    for (const link of trail) {
      const { from, to } = link.change;
      const isTaken = !staying.has(key);
      if (isStored(from) && isTaken) returning.add(from.blob);
      const isLost = losesUnstored(link.history.store, link.change) ||
        (isStored(from) && !to && !isTaken);
      if (isLost) lostBy.set(idOfStep(link), key);
    }
  }
  const lostLater = await lostAfterEach(store, plan, taken);
  function copiedBy({ step }: Recorded, key: string): string | undefined {
    const path = lostLater.get(step)?.find((each) => mayHaveCopied(step, each, pathOf(store, key)));
    return path && keyOf(store, path);
  }
  function originalOf({ key, to }: Restore): string | undefined {
    if (paths?.includes(key)) return undefined;
    const links = taken.get(key)!;
    const { step, change } = links.at(-1)!;
    if (isStored(change.to) && !to && returning.has(change.to.blob)) return undefined;
    const lost = links.map((link) => lostBy.get(idOfStep(link)) ?? copiedBy(link, key))
      .find((each) => each !== undefined);
    // A file that is older than the call was moved here, from a place that we did not see.
    const wasMoved = !to && isOlderThan(pathOf(store, key), step.start.time);
    return lost ?? (wasMoved ? "a file that was moved here" : undefined);
  }
  return await keepCopies(store, plan, originalOf);
}

/** For each step that is taken back, the paths that were lost since and that the plan lacks. */
async function lostAfterEach(
  store: Store,
  { restores }: FilePlan,
  taken: Trails,
): Promise<Map<Step, string[]>> {
  const returning = new Set(restores.flatMap(({ key, to }) => to ? [key, ...parentsOf(key)] : []));
  const lost = new Map<Step, string[]>();
  for (const link of [...taken.values()].flat()) {
    if (lost.has(link.step)) continue;
    const paths = await lostSince(link);
    lost.set(link.step, paths.filter((path) => !returning.has(keyOf(store, path))));
  }
  return lost;
}
