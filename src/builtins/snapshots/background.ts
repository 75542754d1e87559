// Work that no tool call waits for: the first snapshot, a project that is slow to store, and expiry.
import { remove } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { capture } from "../../workspace/changes/capture.ts";
import { Deadline, isTooMuch } from "../../workspace/changes/deadline.ts";
import { expireAll } from "./expiry.ts";
import { append } from "../../workspace/changes/log.ts";
import { type Job, RETRY_MS, type Slow } from "./record.ts";
import {
  ensureStore,
  isWalkable,
  locateStore,
  readNote,
  type Store,
  writeNote,
} from "../../workspace/changes/store.ts";

/** A project that stays slow is stored for at most this share of the time. */
const BUSY_SHARE = 0.05;
const RETRY_AFTER_REFUSAL_MS = 3600_000;
const LOCK_WAIT_MS = 100;

export async function tend({ project, settings, ...origin }: Job, machine: Machine): Promise<void> {
  const store = locateStore(project, machine, settings);
  ensureStore(store);
  try {
    if (isWalkable(store)) {
      await new Deadline(LOCK_WAIT_MS).withLock(
        `${store.folder}/job.lock`,
        () => save(store, origin),
      );
    }
  } catch (error) {
    // Another job is at it.
    if (!isTooMuch(error)) throw error;
  } finally {
    await expireAll(machine, settings);
  }
}

async function save(store: Store, origin: Omit<Job, "project" | "settings">): Promise<void> {
  const time = Date.now();
  try {
    append(store, {
      kind: "session",
      time,
      ...origin,
      state: await capture(store, Deadline.distant(), { refresh: true }),
    });
    if (!readNote<Slow>(store, "slow")) return;
    const start = Date.now();
    await capture(store, Deadline.distant());
    const took = Date.now() - start;
    if (took < store.settings.wait_ms / 2) return remove(`${store.folder}/slow.json`);
    const retryAt = Date.now() + Math.max(RETRY_MS, took / BUSY_SHARE);
    writeNote<Slow>(store, "slow", { reason: `storing the project takes ${took} ms`, retryAt });
  } catch (error) {
    if (!isTooMuch(error)) throw error;
    writeNote<Slow>(store, "slow", {
      reason: error.message,
      retryAt: Date.now() + RETRY_AFTER_REFUSAL_MS,
    });
  }
}
