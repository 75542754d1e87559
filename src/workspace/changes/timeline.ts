// A store's log as steps, and what changed on disk while each one ran.
import { memoize } from "../../core/memoize.ts";
import { basename } from "../../core/paths.ts";
import { Archive } from "./archive.ts";
import { type Change, compare } from "./compare.ts";
import { Deadline, isLimitError } from "./deadline.ts";
import { Disk, type Entries, type Entry } from "./disk.ts";
import { parentsOf, pathOf } from "./keys.ts";
import { type DiskState, isWhole, type Line } from "./log.ts";
import { readNote } from "./notes.ts";
import { type Step, stepsOf } from "./steps.ts";
import type { Store } from "./store.ts";
import { View } from "./view.ts";

/** How long a person waits for a project that is known to be slow. */
const MAX_SLOW_WAIT_MS = 60_000;

export class Timeline {
  /** Oldest first. */
  readonly steps: readonly Step[];
  readonly archive: Archive;
  /** What changed while a step ran, as far as its reach goes. In name order. */
  readonly observe = memoize((step: Step): Promise<Change[]> => this.compareEnds(step));
  private looked?: Promise<DiskState>;

  constructor(readonly store: Store, readonly lines: readonly Line[]) {
    this.steps = stepsOf(lines);
    this.archive = new Archive(store, lines.flatMap(({ state }) => state ?? []));
  }

  /** The project as it is now, looked at once. */
  present(): Promise<DiskState> {
    this.looked ??= lookNow(this.store);
    return this.looked;
  }

  /** The whole project at a step's end, or as soon after it as we have it. */
  async endOf({ end, next }: Step): Promise<DiskState> {
    return end && isWhole(end) ? end : next ?? await this.present();
  }

  private async compareEnds(step: Step): Promise<Change[]> {
    const { start, end } = step;
    if (start.kind === "session") return [];
    const named = start.named ?? [];
    const reported = new Map(start.result ?? end?.named);
    for (const [key] of named) {
      if (!reported.has(key)) reported.set(key, await this.nextSighting(step, key));
    }
    const isNamedOnly = start.kind === "undo" || start.reach === "files" || !isWhole(start);
    const last = isNamedOnly ? undefined : await this.endOf(step);
    if (!last?.state || last.state === start.state) {
      const keys = named.map(([key]) => key);
      return await compare(this.store, { before: View.of(named), after: View.of(reported), keys });
    }
    const pair = await this.archive.pair(
      { ...start, state: start.state! },
      { state: last.state, named: [...reported] },
    );
    const changes = await compare(this.store, pair);
    return start.reach === "targets" ? withinTargets(this.store, step, changes) : changes;
  }

  /** What a named file held when it was next seen, after a call that did not report it. */
  private async nextSighting({ start, next }: Step, key: string): Promise<Entry> {
    for (const line of this.lines.slice(this.lines.indexOf(start) + 1)) {
      const named = line.named?.find(([each]) => each === key);
      if (named) return named[1];
      if (line !== next) continue;
      const view = await this.archive.view(line);
      const entry = view.get(key);
      if (entry !== undefined) return entry && { ...entry, ignored: undefined };
      if (await this.wasAbsent(view, key)) return null;
    }
    return await new Disk(this.store, { keep: "none" }).entry(key);
  }

  private async wasAbsent(view: View, key: string): Promise<boolean> {
    const someFile: Entries = [[key, { leftOut: "" }]];
    const pair = { before: view, after: view.with(someFile), keys: [key] };
    return (await compare(this.store, pair)).length > 0;
  }
}

async function lookNow(store: Store): Promise<DiskState> {
  const { capture } = await import("./capture.ts");
  const { captureGit } = await import("./git_state.ts");
  const deadline = readNote(store, "slow") ? new Deadline(MAX_SLOW_WAIT_MS) : Deadline.distant();
  const files = await capture(store, deadline).then((state) => ({ state }), (error) => {
    if (isLimitError(error)) return { partial: error.message };
    throw error;
  });
  return { ...files, git: await captureGit(store, Deadline.distant()) };
}

/** Tells whether a step names a path, or a folder that holds it. */
export function namesPath(store: Store, { start }: Step): (path: string) => boolean {
  const named = new Set(start.named?.map(([key]) => pathOf(store, key)));
  return (path) => named.has(path) || parentsOf(path).some((parent) => named.has(parent));
}

/**
 * A plain command changes its targets only. If it changed none, it may have run in a folder that
 * we were not told of, so files of the same name count.
 */
function withinTargets(store: Store, step: Step, changes: Change[]): Change[] {
  const names = namesPath(store, step);
  const targeted = changes.filter(({ key }) => names(pathOf(store, key)));
  if (targeted.length > 0 || !step.end) return targeted;
  const targets = new Set(step.start.named?.map(([key]) => basename(key)));
  return changes.filter(({ key }) => key.split("/").some((name) => targets.has(name)));
}
