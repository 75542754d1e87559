// Work that no tool call waits for: the first snapshot, a slow project, and expiry.
import { capture } from "../../workspace/changes/capture.ts";
import { Deadline, isLimitError } from "../../workspace/changes/deadline.ts";
import type { Job } from "../../workspace/changes/jobs.ts";
import { append } from "../../workspace/changes/log.ts";
import { readNote, removeNote, writeNote } from "../../workspace/changes/notes.ts";
import { RETRY_MS } from "../../workspace/changes/recorder.ts";
import {
  ensureStore,
  isWalkable,
  locateStore,
  type Store,
  type StoreContext,
} from "../../workspace/changes/store.ts";
import { expireAll } from "./expiry.ts";

/** A project that stays slow is stored for at most this share of the time. */
const BUSY_SHARE = 0.05;
const RETRY_AFTER_REFUSAL_MS = 3600_000;
const MAX_LOCK_WAIT_MS = 100;

export async function runMaintenance(
  job: Job,
  context: Omit<StoreContext, "settings">,
): Promise<void> {
  const store = locateStore(job.project, { ...context, settings: job.settings });
  ensureStore(store);
  try {
    const lock = `${store.folder}/job.lock`;
    if (isWalkable(store)) {
      await new Deadline(MAX_LOCK_WAIT_MS).withLock(lock, () => save(store, job));
    }
  } catch (error) {
    // Another job is at it.
    if (!isLimitError(error)) throw error;
  } finally {
    await expireAll(store);
  }
}

async function save(store: Store, { harness, session, title }: Job): Promise<void> {
  const time = store.now();
  try {
    const state = await capture(store, Deadline.distant(), { refresh: title !== undefined });
    append(
      store,
      title
        ? { kind: "session", time, harness, session, title, state }
        : { kind: "look", time, state },
    );
    if (readNote(store, "slow")) await checkSpeed(store);
  } catch (error) {
    if (!isLimitError(error)) throw error;
    const retryAt = store.now() + RETRY_AFTER_REFUSAL_MS;
    writeNote(store, "slow", { reason: error.message, retryAt });
  }
}

/** Calls wait for the project again once a look at it is quick. */
async function checkSpeed(store: Store): Promise<void> {
  const { wait_ms } = store.settings;
  const start = store.now();
  await capture(store, Deadline.distant());
  const took = store.now() - start;
  if (took < wait_ms / 2) return removeNote(store, "slow");
  const retryAt = store.now() + Math.max(RETRY_MS, took / BUSY_SHARE);
  writeNote(store, "slow", { reason: `storing the project takes over ${wait_ms / 2} ms`, retryAt });
}
