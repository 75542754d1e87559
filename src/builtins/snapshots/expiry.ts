// Removes old snapshots, and keeps each store within its size.
import { listDirectory, remove, stat } from "../../system/files.ts";
import { objectPath } from "../../workspace/changes/blobs.ts";
import { Deadline } from "../../workspace/changes/deadline.ts";
import { type Line, readLog, rewriteLog } from "../../workspace/changes/log.ts";
import {
  forgetObjects,
  hasPassed,
  readNote,
  removeNote,
  writeNote,
} from "../../workspace/changes/notes.ts";
import { MEGABYTE } from "../../workspace/changes/settings.ts";
import { isCrowded, noteMeasuredSize, SHARE_AFTER_EXPIRY } from "../../workspace/changes/space.ts";
import { allStores, type Store, type StoreContext } from "../../workspace/changes/store.ts";
import { git } from "../../workspace/changes/store_git.ts";
import { markLive } from "./live_objects.ts";
import { withoutValues } from "./old_logs.ts";

const HOUR_MS = 3600_000;
const DAY_MS = 24 * HOUR_MS;
/** Age never takes the last lines of a log, since the clock may be wrong. */
const LAST_LINES_KEPT = 100;
/** Nor does size take the last call. */
const LAST_CALL_LINES = 3;

/** Sweeps each store that is crowded, or has changed or aged since its last sweep. */
export async function expireAll(context: StoreContext): Promise<void> {
  for (const found of allStores(context)) {
    const settings = { ...context.settings, ...readNote(found, "tended")?.settings };
    const store = { ...found, settings };
    const sweptAt = lastSweep(store);
    const interval = changedAt(`${store.folder}/log.jsonl`) > sweptAt ? HOUR_MS : DAY_MS;
    // A store that fails stops no other.
    if (isCrowded(store) || hasPassed(store, sweptAt, interval)) {
      await expire(store).catch(() => {});
    }
  }
}

function lastSweep(store: Store): number {
  return readNote(store, "swept")?.at ?? changedAt(`${store.folder}/store.json`);
}

function changedAt(path: string): number {
  return stat(path)?.mtime?.getTime() ?? 0;
}

/** `graceMs` spares the objects of snapshots that are being taken right now. */
export function expire(
  store: Store,
  { graceMs = HOUR_MS }: { graceMs?: number } = {},
): Promise<void> {
  // An undo stores what it overwrites before its log says so.
  return Deadline.distant().withLock(`${store.folder}/undo.lock`, async () => {
    const { folder, settings } = store;
    // Age counts up to the previous sweep, so a clock that jumps ahead once takes nothing.
    const oldest = Math.min(store.now(), lastSweep(store)) - settings.keep_days * DAY_MS;
    writeNote(store, "swept", { at: store.now() });
    const uses = ["log.jsonl", "store.json", "tended.json"].map((name) =>
      changedAt(`${folder}/${name}`)
    );
    if (Math.max(...uses) < oldest) return removeStore(store);

    const lines = readLog(store);
    const aged = lines.findLastIndex(({ time }) => time < oldest) + 1;
    await shrink(store, Math.min(aged, Math.max(0, lines.length - LAST_LINES_KEPT)), graceMs);
  });
}

/** In this order, what a kill leaves behind is no store, and refers to no object. */
function removeStore(store: Store): void {
  remove(`${store.folder}/store.json`);
  forgetObjects(store);
  remove(store.folder);
}

/** Drops the first `count` lines, and then more until the store fits. */
async function shrink(store: Store, count: number, graceMs: number): Promise<void> {
  const limit = store.settings.max_store_mb * MEGABYTE;
  const spared = new Date(Date.now() - graceMs).toISOString();
  const known = new Set<string>();
  let lines = readLog(store);
  let dropping = count;
  while (true) {
    const dropped = lines.slice(0, dropping);
    lines = dropLines(store, dropped);
    const { live, all } = await markLive(store, lines, dropped);
    const args = ["repack", "-q", "-n", "-A", "-d", "--threads=1", "--window-memory=64m"];
    await git(store, [...args, `--unpack-unreachable=${spared}`]);
    // What only dropped lines held is young, but belongs to no snapshot that is being taken.
    for (const id of all) known.add(id);
    for (const id of known.difference(live)) remove(objectPath(store, id));
    if (bytesIn(store, "pack") <= limit * SHARE_AFTER_EXPIRY || lines.length <= LAST_CALL_LINES) {
      break;
    }
    dropping = Math.min(Math.ceil(lines.length / 3), lines.length - LAST_CALL_LINES);
  }
  await git(store, ["prune", `--expire=${spared}`]);
  noteMeasuredSize(store, bytesIn(store, ""));
  // The files that are there now are too much by themselves. A new base leaves the largest out.
  if (bytesIn(store, "pack") > limit) removeNote(store, "base");
}

/** Gives the lines that stay. Others may have been added meanwhile. */
function dropLines(store: Store, dropped: readonly Line[]): Line[] {
  const ids = new Set(dropped.map(({ id }) => id));
  rewriteLog(store, (lines) => lines.filter(({ id }) => !ids.has(id)).map(withoutValues));
  return readLog(store);
}

function bytesIn(store: Store, below: string): number {
  const folder = `${store.folder}/git/objects/${below}`;
  return listDirectory(folder).reduce(
    (sum, { name, isDirectory }) =>
      sum +
      (isDirectory ? bytesIn(store, `${below}/${name}`) : stat(`${folder}/${name}`)?.size ?? 0),
    0,
  );
}
