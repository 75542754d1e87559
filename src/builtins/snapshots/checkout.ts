// Plans making paths what a snapshot holds, whoever has changed them since.
import { attempt, lstat } from "../../system/files.ts";
import {
  changedAt,
  CLOCK_TICK_MS,
  type Entry,
  FILE,
  isStored,
  LINK,
} from "../../workspace/changes/disk.ts";
import { isWithin, pathOf } from "../../workspace/changes/keys.ts";
import type { Step } from "../../workspace/changes/steps.ts";
import type { View } from "../../workspace/changes/view.ts";
import type { History } from "./history.ts";
import { keepCopies, losesUnstored } from "./only_copy.ts";
import { diskForPlan, type Left, type PlannedRestore, sortOut } from "./plan_files.ts";
import { withParents } from "./plan_folders.ts";
import { NO_GIT_PLAN } from "./plan_git.ts";
import { type PythonSnapshot, pythonView } from "./python.ts";
import type { Work } from "./reversal.ts";

export type Snapshot = Step | PythonSnapshot;

export function isStep(snapshot: Snapshot): snapshot is Step {
  return "start" in snapshot;
}

export function viewOf(history: History, snapshot: Snapshot): Promise<View> {
  return isStep(snapshot) ? history.viewAt(snapshot) : pythonView(history.store, snapshot);
}

export async function planCheckout(
  history: History,
  snapshot: Snapshot,
  paths?: string[],
): Promise<Work> {
  const { store } = history;
  const view = await viewOf(history, snapshot);
  const { time } = isStep(snapshot) ? snapshot.start : snapshot;
  const source = isStep(snapshot) ? undefined : snapshot.source;
  const changes = await history.since(view);
  const isNamed = (key: string): boolean => paths?.includes(key) ?? false;
  const keys = changes.filter(({ key, from, to }) =>
    isWithin(key, paths) && (from || !to?.ignored || isNamed(key))
  )
    .map(({ key }) => key).filter((key) => !isAsItWas(history, snapshot, key));

  const disk = diskForPlan(store);
  const planned: PlannedRestore[] = [];
  for (const key of keys) {
    const [from, to] = [await disk.entry(key), view.get(key) ?? null];
    planned.push({ key, from, to: source ? withPermissionsOf(from, to) : to, source });
  }
  const uncovered: Left[] = [];
  for (const key of paths ?? []) {
    const isUnknown = !keys.includes(key) && !view.get(key) && await disk.entry(key);
    if (isUnknown) uncovered.push({ key, reason: "the snapshot does not cover it" });
  }

  const lost = changes.find((change) => losesUnstored(store, change))?.key;
  const { restores, left } = await keepCopies(
    store,
    await sortOut(store, planned),
    ({ key, to }) => to || isNamed(key) ? undefined : lost,
  );
  const origin = { store, time, view: () => Promise.resolve(view) };
  const folders = await withParents(store, [], restores.map((restore) => [restore, origin]));
  return { restores, left: [...left, ...uncovered], folders, git: NO_GIT_PLAN, ignored: [] };
}

/** An edit tool's snapshot rests on an earlier look, but a file older than the call is its own. */
function isAsItWas({ store }: History, snapshot: Snapshot, key: string): boolean {
  if (!isStep(snapshot)) return false;
  const { state, named = [], time } = snapshot.start;
  if (state || named.some(([each]) => each === key)) return false;
  const info = attempt(() => lstat(pathOf(store, key)));
  return info !== undefined && !info.isDirectory && changedAt(info) < time - CLOCK_TICK_MS;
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
