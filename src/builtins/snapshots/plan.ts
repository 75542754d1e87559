// Chooses the steps that an undo takes back, and plans it. Nothing here changes the project.
import { isWithin } from "../../workspace/changes/keys.ts";
import type { Line } from "../../workspace/changes/log.ts";
import { isSameSession, isWhollyUndone, type Step } from "../../workspace/changes/steps.ts";
import { isStep, planCheckout, type Snapshot } from "./checkout.ts";
import { losesGitState } from "./git_loss.ts";
import type { History } from "./history.ts";
import { folderModeAt } from "./plan_folders.ts";
import { planReversal, type Work } from "./reversal.ts";
import { inEveryStore, type Recorded } from "./trail.ts";

export interface Plan extends Work {
  readonly history: History;
  readonly snapshot: Snapshot;
  /** The steps that count as undone afterwards, within `paths` if there are any. */
  readonly undoes: readonly Recorded[];
  readonly paths?: string[];
  /** The undo of the same steps that was cut short, and that this one finishes. */
  readonly resumes?: Line;
}

export interface Request {
  /** The user has named these files or folders, so they are restored whoever changed them. */
  readonly paths?: string[];
  readonly snapshot?: Snapshot;
  /** The calls of a turn, oldest first. */
  readonly turn?: readonly Step[];
  /** The steps to choose from, oldest first. */
  readonly among: readonly Step[];
}

export interface Choice {
  /** Undefined when there is nothing to undo. */
  readonly plan?: Plan;
  /** Later calls that changed something, and that a plain `undo` passes over. */
  readonly passed: readonly Plan[];
}

export async function planUndo(history: History, request: Request): Promise<Choice> {
  const { snapshot, paths, turn } = request;
  if (snapshot && (paths || !isStep(snapshot))) {
    return { plan: await checkout(history, snapshot, paths), passed: [] };
  }
  const range = snapshot
    ? history.steps.slice(history.steps.indexOf(snapshot))
      .filter(({ start }) => isSameSession(start, snapshot.start))
    : turn;
  if (!range) return await planLastCall(history, request);
  return {
    plan: range.length > 0 ? await reversal(history, range, request) : undefined,
    passed: [],
  };
}

async function planLastCall(history: History, request: Request): Promise<Choice> {
  const { paths, among } = request;
  const passed: Plan[] = [];
  for (const call of among.toReversed()) {
    if (call.start.kind !== "before" || isWhollyUndone(call)) continue;
    const plan = await reversal(history, [call], request);
    if (await counts(plan)) return { plan, passed };
    if (plan.ignored.length + plan.git.restores.length > 0) passed.push(plan);
  }
  // No call changed these paths, so someone else did. The latest snapshot has them, unless an undo
  // has just gone past it.
  const wasRestored = history.steps.at(-1)?.start.result?.some(([key]) => isWithin(key, paths));
  const latest = among.findLast(({ start }) => start.kind !== "undo");
  const plan = paths && latest && !wasRestored ? await checkout(history, latest, paths) : undefined;
  return { plan, passed };
}

/** A call that only made a commit or an empty folder is not what a plain `undo` means. */
async function counts({ restores, left, folders, git, undoes, resumes }: Plan): Promise<boolean> {
  if (resumes || restores.length + left.length > 0) return true;
  if (folders.some(({ to }) => to !== null)) return true;
  if (git.restores.length + git.left.length === 0) return false;
  for (const { history, step } of undoes) {
    if (await losesGitState(history, step)) return true;
  }
  return false;
}

export function isEmpty({ restores, left, folders, git, resumes }: Plan): boolean {
  const parts = [restores, left, folders, git.restores, git.left];
  return !resumes && parts.every(({ length }) => length === 0);
}

async function checkout(history: History, snapshot: Snapshot, paths?: string[]): Promise<Plan> {
  return { ...await planCheckout(history, snapshot, paths), history, snapshot, paths, undoes: [] };
}

async function reversal(history: History, range: readonly Step[], request: Request): Promise<Plan> {
  const { store } = history;
  const steps = range.filter((step) => step.start.kind === "undo" || !isWhollyUndone(step));
  const undoes = inEveryStore(history, steps);
  const work = await planReversal(store, undoes, request.paths);
  const plan = { ...work, history, snapshot: steps[0] ?? range[0]!, paths: request.paths, undoes };

  const cutShort = unfinishedUndos(history, steps, request.paths);
  if (cutShort.length === 0) return plan;
  // The first run saw the folders as the calls left them, so its word on them stands.
  const targets = new Map([
    ...work.folders.map(({ key, to }) => [key, to] as const),
    ...cutShort.toReversed().flatMap(({ resultFolders = [] }) => resultFolders),
  ]);
  const folders = [...targets].map(([key, to]) => ({ key, from: folderModeAt(store, key), to }));
  return { ...plan, folders: folders.filter(({ from, to }) => from !== to), resumes: cutShort[0] };
}

/** The last undos, oldest first, if they had just these steps to undo and did not end. */
function unfinishedUndos(
  { steps: all }: History,
  steps: readonly Step[],
  paths?: string[],
): Line[] {
  const ids = steps.map(({ start }) => start.id).join();
  const undos = all.filter(({ start }) => start.kind === "undo");
  const last = undos.findLastIndex(({ start, end }) =>
    end || start.undoes?.join() !== ids || start.paths?.join() !== paths?.join()
  );
  return ids === "" ? [] : undos.slice(last + 1).map(({ start }) => start);
}
