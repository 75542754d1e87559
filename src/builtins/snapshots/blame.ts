// Whether a change that was seen around a call is that call's own work.
import { attempt, lstat } from "../../system/files.ts";
import type { Change } from "../../workspace/changes/compare.ts";
import { changedAt, isStored } from "../../workspace/changes/disk.ts";
import { pathOf } from "../../workspace/changes/keys.ts";
import type { Step } from "../../workspace/changes/steps.ts";
import type { Store } from "../../workspace/changes/store.ts";

/** A call that reported no end may have been interrupted or refused at once. */
const MAX_UNENDED_CALL_MS = 15_000;
const NEVER_RAN = "the call needed permission, and may never have run";
const LONG_AFTER = "it changed long after the call began, which reported no end";

/** Why a file may have been changed while the call was not running. */
export function whyOutsideCall(
  store: Store,
  { start, end, asked, next }: Step,
  { key, to }: Change,
): string | undefined {
  if (asked && !end) return NEVER_RAN;
  if (!to || start.kind === "undo") return undefined;
  const info = attempt(() => lstat(pathOf(store, key)));
  const onDisk = info ? changedAt(info) : store.now();
  // The change was made by this time.
  const latest = isStored(to) ? to.since ?? onDisk : onDisk;
  const isAfter = (time: number): boolean => Math.min(latest, next?.time ?? Infinity) > time;
  if (!end) return isAfter(start.time + MAX_UNENDED_CALL_MS) ? LONG_AFTER : undefined;
  if (asked && latest > start.time && latest < (end.ranAfter ?? 0)) {
    return "it changed while the call awaited permission";
  }
  const seenAtEnd = !end.partial || end.named?.some(([each]) => each === key);
  return !seenAtEnd && isAfter(end.time) ? "it changed after the call had ended" : undefined;
}

/** The same for git's state, which does not say when it changed. */
export function whyGitOutsideCall(
  store: Store,
  { start, end, asked, next }: Step,
): string | undefined {
  if (end || start.kind === "undo") return undefined;
  if (asked) return NEVER_RAN;
  const isSoon = (next?.time ?? store.now()) - start.time <= MAX_UNENDED_CALL_MS;
  const isInSameTurn = next !== undefined && next.kind !== "prompt" && next.git !== undefined;
  return isSoon || (start.usesGit && isInSameTurn) ? undefined : LONG_AFTER;
}
