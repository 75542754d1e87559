// Whether a later change to a file is only a formatter's follow-up to the call that wrote it.
// Our own hooks are watched. This is for those that the harness or an editor runs beside us.
import { toText } from "../../system/files.ts";
import { readBlob } from "../../workspace/changes/blobs.ts";
import type { Change } from "../../workspace/changes/compare.ts";
import { type Entry, isStored, type Stored } from "../../workspace/changes/disk.ts";
import { isSameSession } from "../../workspace/changes/steps.ts";
import { contentOnDisk } from "./content.ts";
import { hasOtherHooks } from "./other_hooks.ts";
import type { Link } from "./trail.ts";

const MAX_FOLLOW_UP_MS = 15_000;
/** Words and operators. A formatter moves these, and adds or drops only the other characters. */
const TOKEN = /[\p{L}\p{N}_]+|[^\s"'`,;()\\]/gu;

export async function isFollowUp(
  current: Entry,
  { history, step, change }: Link<Change>,
): Promise<boolean> {
  const { to, key } = change;
  const { start, end } = step;
  if (start.kind !== "before" || !end || !isStored(to) || !isStored(current)) return false;
  const changedAt = current.since ?? Infinity;
  const later = history.lines.slice(history.lines.indexOf(start) + 1)
    .filter((line) => line.time >= end.time && isSameSession(line, start));
  const isSoonAfter = (time = -Infinity): boolean => Math.abs(changedAt - time) <= MAX_FOLLOW_UP_MS;

  // A harness waits for its hooks before it goes on.
  const wentOn = later.find(({ kind }) => ["before", "stop", "prompt"].includes(kind));
  const isInTime = isSoonAfter(end.time) && changedAt <= (wentOn?.time ?? Infinity);
  if (isInTime && await hasOtherHooks(start.harness ?? "", history.store)) return true;

  const stop = later.find(({ kind }) => kind === "stop");
  if (current.mode !== to.mode || !(isSoonAfter(end.time) || isSoonAfter(stop?.time))) return false;
  async function tokensOf({ blob }: Stored): Promise<string | undefined> {
    const { store } = history;
    const content = await readBlob(store, blob) ?? await contentOnDisk(store, key, blob);
    if (!content || content.includes(0)) return undefined;
    return (toText(content).toLowerCase().match(TOKEN) ?? []).sort().join(" ");
  }
  const written = await tokensOf(to);
  return written !== undefined && written === await tokensOf(current);
}
