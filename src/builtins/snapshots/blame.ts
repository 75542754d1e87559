// Whether a change that was seen around a call is that call's own work.
import { basename } from "../../core/paths.ts";
import { attempt, lstat } from "../../system/files.ts";
import type { Change } from "./history.ts";
import type { Step } from "../../workspace/changes/steps.ts";
import { parentsOf, pathOf, type Store } from "../../workspace/changes/store.ts";

/** A call that reported no end may have been interrupted or refused at once. It is blamed for this long. */
const UNENDED_CALL_MS = 15_000;

function namedPaths(store: Store, { start }: Step): string[] {
  return start.named?.map(([key]) => pathOf(store, key)) ?? [];
}

/** Tells whether a step names a path, or a folder that holds it. */
export function namer(store: Store, step: Step): (path: string) => boolean {
  const named = new Set(namedPaths(store, step));
  return (path) => named.has(path) || parentsOf(path).some((parent) => named.has(parent));
}

/** A plain command changes its targets only. If it changed none, it may have run in a folder that we were not told of. */
export function withinTargets(store: Store, step: Step, changes: Change[]): Change[] {
  const names = namer(store, step);
  const targeted = changes.filter(({ key }) => names(pathOf(store, key)));
  if (targeted.length > 0 || !step.end) return targeted;
  const targets = new Set(namedPaths(store, step).map((path) => basename(path)));
  return changes.filter(({ key }) => key.split("/").some((name) => targets.has(name)));
}

/** Why a change may have been made while the call was not running. */
export function whyOutsideCall(
  store: Store,
  { start, end, asked, next }: Step,
  { key, to }: Change,
): string | undefined {
  if (asked && !end) return "the call needed permission, and may never have run";
  if (!to) return undefined;
  const info = attempt(() => lstat(pathOf(store, key)));
  // The change was made by this time. A program can set mtime back, and Deno gives ctime in whole seconds.
  const latest = info ? Math.max(Number(info.mtime), Number(info.ctime)) : Date.now();
  const isAfter = (time: number): boolean => Math.min(latest, next?.time ?? Infinity) > time;
  if (!end) {
    return isAfter(start.time + UNENDED_CALL_MS)
      ? "it changed long after the call began, which reported no end"
      : undefined;
  }
  if (asked && latest > start.time && latest < (end.ranAfter ?? 0)) {
    return "it changed while the call awaited permission";
  }
  const seenAtEnd = !end.partial || end.named?.some(([each]) => each === key);
  return !seenAtEnd && isAfter(end.time) ? "it changed after the call had ended" : undefined;
}
