// Follows the changes to one thing backwards, and stops where someone else has had a hand in it.
import { isInside } from "../../core/paths.ts";
import type { OtherGitFolder } from "../../workspace/changes/blobs.ts";
import type { Change } from "../../workspace/changes/compare.ts";
import { isLeftOut } from "../../workspace/changes/disk.ts";
import { keyOf, pathOf } from "../../workspace/changes/keys.ts";
import { isWhole } from "../../workspace/changes/log.ts";
import type { Step } from "../../workspace/changes/steps.ts";
import { locateStore, type Store } from "../../workspace/changes/store.ts";
import type { GitChange } from "./git_changes.ts";
import { History } from "./history.ts";

/** A step, in one of the stores that recorded it. */
export interface Recorded {
  readonly history: History;
  readonly step: Step;
}

export interface Link<T> extends Recorded {
  readonly change: T;
}

export const CHANGED_SINCE = "someone has changed it since";

/** Each step, followed by its twins in the other repositories that its call touched. */
export function inEveryStore(history: History, steps: readonly Step[]): Recorded[] {
  const others = new Map<string, History>();
  return steps.flatMap((step) => {
    const twins = (step.start.also ?? []).flatMap((project) => {
      const other = others.get(project) ?? new History(locateStore(project, history.store));
      others.set(project, other);
      const twin = other.steps.find(({ start }) => start.id === step.start.id);
      return twin ? [{ history: other, step: twin }] : [];
    });
    return [{ history, step }, ...twins];
  });
}

/** For each thing, its changes, newest first. A change that several stores saw counts once. */
export async function trailsOf<T>(
  steps: readonly Recorded[],
  changesOf: (recorded: Recorded) => Promise<[id: string, change: T][]>,
): Promise<Map<string, Link<T>[]>> {
  const trails = new Map<string, Link<T>[]>();
  for (const recorded of steps) {
    for (const [id, change] of await changesOf(recorded)) {
      const trail = trails.get(id) ?? [];
      trails.set(id, trail);
      if (trail.at(-1)?.step.start.id !== recorded.step.start.id) {
        trail.push({ ...recorded, change });
      }
    }
  }
  for (const trail of trails.values()) trail.reverse();
  return trails;
}

/** By the keys that the files have in `store`. */
export function fileTrails(
  store: Store,
  steps: readonly Recorded[],
): Promise<Map<string, Link<Change>[]>> {
  const byId = Map.groupBy(steps, ({ step }) => step.start.id);
  return trailsOf<Change>(steps, async ({ history, step }) => {
    const { project } = history.store;
    const others = byId.get(step.start.id)!
      .filter((twin) => twin.history !== history && isWhole(twin.step.start))
      .map((twin) => twin.history.store.project).filter((other) => !isInside(project, other));
    return (await history.changes(step)).flatMap((change) => {
      const path = pathOf(history.store, change.key);
      // For what this store left out, that of the file's own repository speaks.
      const isHeldElsewhere = isLeftOut(change.from) &&
        others.some((other) => isInside(path, other));
      return isHeldElsewhere ? [] : [[keyOf(store, path), change]];
    });
  });
}

export function gitTrails(steps: readonly Recorded[]): Promise<Map<string, Link<GitChange>[]>> {
  return trailsOf<GitChange>(
    steps,
    async ({ history, step }) =>
      (await history.gitChanges(step)).map((change) => [change.id, change]),
  );
}

/** Where to read a step's contents, if that is not `store`. */
export function sourceOf({ history: { store: holder } }: Recorded, store: Store): OtherGitFolder {
  return holder.folder === store.folder ? undefined : `${holder.folder}/git`;
}

interface Rules<Value, T> {
  isSame(a: Value, b: Value): boolean;
  /** Why the change cannot be taken back, from `value`. */
  objection(link: Link<T>, value: Value): Promise<string | undefined> | string | undefined;
}

/** The earliest value that can be reached, the changes taken back, and why it ends there. */
export async function walkBack<Value, T extends { from: Value }>(
  current: Value,
  trail: readonly Link<T>[],
  { isSame, objection }: Rules<Value, T>,
): Promise<{ value: Value; taken: Link<T>[]; reason?: string }> {
  const taken: Link<T>[] = [];
  if (isSame(current, trail.at(-1)!.change.from)) return { value: current, taken };
  let value = current;
  for (const link of trail) {
    if (isSame(value, link.change.from)) continue;
    const reason = await objection(link, value);
    if (reason) {
      return {
        value,
        taken,
        reason: taken.length > 0 ? `earlier changes stay: ${reason}` : reason,
      };
    }
    taken.push(link);
    value = link.change.from;
  }
  return { value, taken };
}
