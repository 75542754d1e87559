// Decides what an undo will do. Nothing here changes the project.
import { listDirectory } from "../../system/files.ts";
import type { Source } from "../../workspace/changes/blobs.ts";
import {
  Disk,
  type Entry,
  FILE,
  isLeftOut,
  isOlderThan,
  isSame,
  isStored,
  LINK,
  OVERWRITTEN_FILE_MB,
  type Stored,
} from "../../workspace/changes/disk.ts";
import type { Change, History } from "./history.ts";
import { type PythonSnapshot, pythonView } from "./python.ts";
import { isSameSession, isUndone, type Step } from "../../workspace/changes/steps.ts";
import { isWithin, pathOf, type Store } from "../../workspace/changes/store.ts";
import type { View } from "../../workspace/changes/view.ts";

export type Snapshot = Step | PythonSnapshot;

export interface Restore {
  readonly key: string;
  /** What is on disk now. */
  readonly from: Stored | null;
  readonly to: Stored | null;
}

export interface Plan {
  readonly snapshot: Snapshot;
  readonly view: View;
  readonly source?: Source;
  /** The steps that count as undone afterwards, within `paths` if there are any. */
  readonly undoes: readonly Step[];
  readonly paths?: string[];
  readonly restores: readonly Restore[];
  readonly left: readonly { key: string; reason: string }[];
}

export interface Request {
  readonly snapshot?: Snapshot;
  /** The user has named these files or folders, so they are restored whoever changed them. */
  readonly paths?: string[];
  /** The steps to choose from, oldest first. */
  readonly among: readonly Step[];
}

type PlannedRestore = { key: string; from: Entry; to: Entry } | { key: string; reason: string };

export const isStep = (snapshot: Snapshot): snapshot is Step => "start" in snapshot;

/** Undefined when there is nothing to undo. */
export async function planUndo(
  history: History,
  { snapshot, paths, among }: Request,
): Promise<Plan | undefined> {
  if (snapshot && (paths || !isStep(snapshot))) return await planCheckout(history, snapshot, paths);
  if (snapshot) {
    const { start } = snapshot;
    const since = history.steps.slice(history.steps.indexOf(snapshot));
    return await planReversal(history, since.filter((step) => isSameSession(start, step.start)));
  }
  const calls = among.filter(({ start }) => start.kind === "before").reverse();
  for (const call of calls) {
    const plan = await planReversal(history, [call], paths);
    if (plan && plan.restores.length + plan.left.length > 0) return plan;
  }
  // No call changed these paths, so someone else did. The latest snapshot has them, unless an undo just went past it.
  const restored = history.steps.at(-1)?.start.result?.some(([key]) => isWithin(key, paths));
  const latest = among.findLast(({ start }) => start.kind !== "undo");
  return paths && latest && !restored ? await planCheckout(history, latest, paths) : undefined;
}

/** Takes back the steps' own changes, last first, and stops for a file where someone else has changed it. */
async function planReversal(
  history: History,
  steps: Step[],
  paths?: string[],
): Promise<Plan | undefined> {
  const trails = new Map<string, Change[]>();
  for (const step of steps.toReversed()) {
    if (step.start.kind !== "undo" && step.undoneBy.some(({ paths }) => !paths)) continue;
    for (const change of await history.changes(step)) {
      if (
        !isWithin(change.key, paths) || (step.start.kind !== "undo" && isUndone(step, change.key))
      ) continue;
      trails.get(change.key)?.push(change) ?? trails.set(change.key, [change]);
    }
  }
  if (trails.size === 0) return undefined;
  const disk = diskOf(history.store);
  const wishes: PlannedRestore[] = [];
  /** Content that the steps took from a place to which it now returns, and content that they brought to a new one. */
  const [returning, brought] = [new Set<string>(), new Map<string, string>()];
  for (const [key, trail] of trails) {
    const from = await disk.entry(key);
    let to = from;
    for (const change of trail) {
      if (isSame(to, change.from) && !isLeftOut(to)) continue;
      const reason = paths ? undefined : objection(change, to);
      if (reason) {
        wishes.push({ key, reason: to === from ? reason : `earlier changes stay: ${reason}` });
        break;
      }
      if (isStored(change.from)) returning.add(change.from.blob);
      else if (isStored(change.to)) brought.set(key, change.to.blob);
      to = change.from;
    }
    wishes.push({ key, from, to });
  }
  const snapshot = steps[0]!;
  const view = await history.archive.view(snapshot.start);
  // To delete a file that was moved out of an ignored folder, say, would be to delete the only copy.
  const isOnlyCopy = (key: string): boolean =>
    !paths && !returning.has(brought.get(key) ?? "") &&
    isOlderThan(pathOf(history.store, key), snapshot.start.time);
  const safe = wishes.map((wish) =>
    "to" in wish && wish.from && !wish.to && isOnlyCopy(wish.key)
      ? { key: wish.key, reason: "it was moved here, and cannot be put back" }
      : wish
  );
  return { snapshot, view, undoes: steps, paths, ...sortOut(history.store, safe) };
}

function objection({ from, to, doubt }: Change, current: Entry): string | undefined {
  if (isLeftOut(from)) return `it was not stored: ${from.leftOut}`;
  if (isLeftOut(to)) return `cannot tell whether it has changed since: ${to.leftOut}`;
  return doubt ?? (isSame(current, to) ? undefined : "someone has changed it since");
}

/** Makes paths what a snapshot holds. */
async function planCheckout(history: History, snapshot: Snapshot, paths?: string[]): Promise<Plan> {
  const { store, archive } = history;
  const view = isStep(snapshot)
    ? await archive.view(snapshot.start)
    : await pythonView(store, snapshot);
  const keys = new Set(
    (await history.since(view, (key) => isWithin(key, paths))).map(({ key }) => key),
  );
  const disk = diskOf(store);
  const wishes: PlannedRestore[] = [];
  for (const key of keys) {
    const [from, to] = [await disk.entry(key), view.get(key) ?? null];
    wishes.push({ key, from, to: isStep(snapshot) ? to : withPermissionsOf(from, to) });
  }
  for (const key of paths ?? []) {
    const unknown = !keys.has(key) && !view.get(key) && await disk.entry(key);
    if (unknown) wishes.push({ key, reason: "the snapshot does not cover it" });
  }
  const source = isStep(snapshot) ? undefined : snapshot.source;
  return { snapshot, view, source, undoes: [], paths, ...sortOut(store, wishes) };
}

/** A plain git tree knows only whether a file can be run, so a private file stays private. */
function withPermissionsOf(current: Entry, entry: Entry): Entry {
  if (!isStored(current) || !isStored(entry) || current.mode === LINK || entry.mode === LINK) {
    return entry;
  }
  if ((current.mode & 0o100) === (entry.mode & 0o100)) return { ...entry, mode: current.mode };
  const runnable = entry.mode & 0o100 ? (current.mode & 0o444) >> 2 : 0;
  return { ...entry, mode: FILE | (current.mode & 0o666) | runnable };
}

function diskOf(store: Store): Disk {
  return new Disk(store, { keep: "none", maxFileMb: OVERWRITTEN_FILE_MB });
}

/** Parts what can be done without loss from what cannot. */
function sortOut(store: Store, wishes: PlannedRestore[]): Pick<Plan, "restores" | "left"> {
  const deleted = new Set(
    wishes.flatMap((wish) => "to" in wish && isStored(wish.from) && !wish.to ? [wish.key] : []),
  );
  const disk = diskOf(store);
  const empties = (folder: string): boolean =>
    listDirectory(pathOf(store, folder))
      .every(({ name, isDirectory }) =>
        isDirectory ? empties(`${folder}/${name}`) : deleted.has(`${folder}/${name}`)
      );

  function obstacle(key: string): string | undefined {
    const gap = disk.firstGap(key);
    if (gap) {
      return disk.inspect(gap) && !deleted.has(gap) ? `${gap} is no longer a folder` : undefined;
    }
    return disk.inspect(key) && !empties(key)
      ? "a folder with other files has taken its place"
      : undefined;
  }

  const restores: Restore[] = [];
  const left: { key: string; reason: string }[] = [];
  for (const wish of wishes.sort((a, b) => a.key < b.key ? -1 : 1)) {
    if ("reason" in wish) {
      left.push(wish);
      continue;
    }
    const { key, from, to } = wish;
    if (isSame(from, to)) continue;
    const inTheWay = from === null && obstacle(key);
    if (isLeftOut(to)) left.push({ key, reason: `it was not stored: ${to.leftOut}` });
    else if (isLeftOut(from)) {
      left.push({ key, reason: `cannot store what is there now: ${from.leftOut}` });
    } else if (inTheWay) left.push({ key, reason: inTheWay });
    else restores.push({ key, from, to });
  }
  return { restores, left };
}
