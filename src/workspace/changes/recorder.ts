// Looks at one project for one event, within the time that the event may wait.
import { messageOf } from "../../core/json.ts";
import type { Answer, Failure } from "../../core/verdict.ts";
import { findGit } from "../../system/git.ts";
import { Deadline, isLimitError } from "./deadline.ts";
import type { GitStates } from "./git_state.ts";
import { type Job, startDetachedJob } from "./jobs.ts";
import type { DiskState } from "./log.ts";
import { currentBase, hasPassed, readNote, writeNote } from "./notes.ts";
import { isCrowded } from "./space.ts";
import { isWalkable, type Store, type StoreContext } from "./store.ts";

/** A built-in's `host` is one. */
export interface RecordContext extends StoreContext {
  readonly harness: string;
  readonly project: string;
  /** 0 is no limit. */
  readonly timeoutMs: number;
  /** A test runs the background's work itself. */
  readonly startJob?: (job: Job, store: Store) => Promise<void>;
}

export const RETRY_MS = 60_000;
const MAINTAIN_EVERY_MS = 24 * 3600_000;
/** While only edit tools run, the background looks at the project this often. */
const LOOK_EVERY_MS = 60_000;
const MAX_RETRY_MS = 24 * 3600_000;
const MIN_MS_BETWEEN_EXPIRIES = 5000;

/** The usual word on a hook that failed does not say what is at stake. */
export function failing(project: string, failure: Failure): Answer {
  const text = `Snapshots of ${project} are failing, so undo may miss what the agent does.`;
  return { failure, notices: [{ text, once: "session" }] };
}

export class Recorder {
  readonly deadline: Deadline;
  readonly origin: { readonly harness: string; readonly session: string };
  /** What the user is to hear. */
  readonly answers: Answer[] = [];

  constructor(readonly store: Store, session: string, private readonly context: RecordContext) {
    const hookLimit = context.timeoutMs * 0.9 || Infinity;
    this.deadline = new Deadline(Math.min(store.settings.wait_ms, hookLimit));
    this.origin = { harness: context.harness, session };
  }

  /** Stores the project and git's state. It does not throw: the call's own files matter too. */
  async look(): Promise<DiskState> {
    const { store } = this;
    const { capture, captureGit, noticesOfGaps } = await import("./look.ts");
    // Git's state has time of its own, since it is small, and a slow project needs it most.
    const lookAtGit = (): Promise<GitStates> =>
      captureGit(store, new Deadline(store.settings.wait_ms));
    const nestedNow = (): string => currentBase(store)?.nested.join() ?? "";
    const nested = nestedNow();
    // It is read while we wait for the walk, and again if that finds another repository.
    const [files, early] = await Promise.all([
      this.lookAtFiles(() => capture(store, this.deadline)),
      lookAtGit(),
    ]);
    const git = nestedNow() === nested ? early : await lookAtGit();
    this.answers.push({ notices: noticesOfGaps(store) });
    return { ...files, git };
  }

  private async lookAtFiles(capture: () => Promise<string>): Promise<DiskState> {
    const { store } = this;
    const partial = (reason: string): DiskState => ({
      partial: reason,
      state: readNote(store, "seen")?.state,
    });
    const slow = readNote(store, "slow");
    if (slow) {
      const wait = slow.retryAt - store.now();
      if (wait < 0 || wait > MAX_RETRY_MS) await this.leaveToBackground(slow.reason);
      return partial(slow.reason);
    }
    try {
      return { state: await capture() };
    } catch (error) {
      const reason = messageOf(error);
      if (!findGit(store.machine)) return partial(reason);
      if (!isLimitError(error)) this.answers.push(failing(store.project, { cause: reason }));
      else if (isWalkable(store)) await this.leaveToBackground(reason);
      return partial(reason);
    }
  }

  private leaveToBackground(reason: string): Promise<void> {
    writeNote(this.store, "slow", { reason, retryAt: this.store.now() + RETRY_MS });
    return this.startJob("in the background");
  }

  /** Starts the background if expiry is due, or nobody has looked at the project lately. */
  async startJobIfDue(): Promise<void> {
    const { store } = this;
    const tended = readNote(store, "tended");
    if (!tended) writeNote(store, "tended", { at: store.now(), settings: store.settings });
    const tendedAt = tended?.at ?? store.now();
    const needsLook = isWalkable(store) && findGit(store.machine) !== undefined &&
      !readNote(store, "slow") &&
      hasPassed(store, readNote(store, "looked")?.at, LOOK_EVERY_MS);
    const needsRoom = hasPassed(store, tendedAt, MIN_MS_BETWEEN_EXPIRIES) && isCrowded(store);
    if (needsLook || needsRoom || hasPassed(store, tendedAt, MAINTAIN_EVERY_MS)) {
      await this.startJob();
    }
  }

  async startJob(title?: string): Promise<void> {
    const { store } = this;
    const { project, settings } = store;
    writeNote(store, "tended", { at: store.now(), settings });
    writeNote(store, "looked", { at: store.now() });
    const { startJob = startDetachedJob } = this.context;
    await startJob({ project, settings, ...this.origin, title }, store);
  }
}
