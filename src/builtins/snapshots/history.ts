// Tells what each step itself changed, as opposed to what a person or another agent changed around it.
import { basename, isInside } from "../../core/paths.ts";
import { namer, whyOutsideCall, withinTargets } from "./blame.ts";
import { capture } from "../../workspace/changes/capture.ts";
import { Deadline, isTooMuch } from "../../workspace/changes/deadline.ts";
import { Disk, type Entry, isSame, OVERWRITTEN_FILE_MB } from "../../workspace/changes/disk.ts";
import { type Picture, readLog } from "../../workspace/changes/log.ts";
import { isSameSession, overlap, type Step, stepsOf } from "../../workspace/changes/steps.ts";
import {
  allStores,
  isWalkable,
  pathOf,
  projectOf,
  readNote,
  type Store,
} from "../../workspace/changes/store.ts";
import { Archive, View } from "../../workspace/changes/view.ts";

export interface Change {
  readonly key: string;
  readonly from: Entry;
  readonly to: Entry;
  /** Why it may be someone else's work. */
  readonly doubt?: string;
}

export class History {
  /** Oldest first. */
  readonly steps: readonly Step[];
  readonly archive: Archive;
  private readonly observed = new Map<Step, Promise<Change[]>>();
  private present?: Promise<Picture>;
  private neighbours?: History[];

  constructor(readonly store: Store) {
    const lines = projectOf(store.folder) ? readLog(store) : [];
    this.steps = stepsOf(lines);
    this.archive = new Archive(store, lines.flatMap(({ state }) => state ?? []));
  }

  /** The project as it is now, looked at once. */
  now(): Promise<Picture> {
    const limit = readNote(this.store, "slow") ? new Deadline(60_000) : Deadline.distant();
    return this.present ??= capture(this.store, limit).then((state) => ({ state }), (error) => {
      if (isTooMuch(error)) return { partial: error.message };
      throw error;
    });
  }

  /** In name order. */
  async changes(step: Step): Promise<Change[]> {
    const { store } = this;
    let changes = await this.observe(step);
    if (changes.length === 0 || step.start.kind === "undo") return changes;
    const mine = namer(store, step);
    for (const history of this.withNeighbours()) {
      for (const other of history.steps.filter((each) => overlap(step, each))) {
        // Damage to another project's store must not stop an undo in this one.
        const observed =
          await (history === this ? this.observe(other) : history.observe(other).catch(() => []));
        const shared = new Set(observed.map(({ key }) => pathOf(history.store, key)));
        const theirs = namer(history.store, other);
        const doubt = `another session's call (${other.start.id}) ran at the same time`;
        changes = changes.flatMap((change) => {
          const path = pathOf(store, change.key);
          if (!shared.has(path)) return [change];
          if (mine(path) !== theirs(path)) return mine(path) ? [change] : [];
          return [isSameSession(step.start, other.start) ? change : { ...change, doubt }];
        });
      }
    }
    return changes.map((change) => ({
      ...change,
      doubt: change.doubt ?? whyOutsideCall(store, step, change),
    }));
  }

  /** A project inside this one or around it, such as a work tree, shares files with it but has a store of its own. */
  private withNeighbours(): History[] {
    const { project, machine, settings } = this.store;
    this.neighbours ??= allStores(machine, settings).filter(isWalkable)
      .filter((each) => isInside(each.project, project) !== isInside(project, each.project))
      .map((each) => new History(each));
    return [this, ...this.neighbours];
  }

  /** What changed while the step ran, as far as its reach goes. */
  private observe(step: Step): Promise<Change[]> {
    if (!this.observed.has(step)) this.observed.set(step, this.compareEnds(step));
    return this.observed.get(step)!;
  }

  private async compareEnds(step: Step): Promise<Change[]> {
    const { start, end } = step;
    if (start.kind === "session") return [];
    const named = new Map(start.named);
    const reported = new Map(start.result ?? end?.named);
    const namedOnly = start.kind === "undo" || start.reach === "files" || Boolean(start.partial);
    if (namedOnly && [...named.keys()].every((key) => reported.has(key))) {
      return await this.compare(View.of(named), View.of(reported), named.keys());
    }

    const last = end?.state && !end.partial ? end : step.next ?? await this.now();
    if (last.state === start.state && named.size === 0) return [];
    const [before, seen] = [await this.archive.view(start), await this.archive.view(last)];
    const unreported = [...named.keys()].filter((key) => !reported.has(key));
    const own = new Map([
      ...seen.own,
      ...await this.namedAfter(step, seen, unreported),
      ...reported,
    ]);
    const after = new View(seen.base, own, seen.complete);
    const changes = await this.compare(
      before,
      after,
      namedOnly || !after.complete ? named.keys() : before.keysAgainst(after),
    );
    return start.reach === "targets" ? withinTargets(this.store, step, changes) : changes;
  }

  /** What named files held after a call that did not report them. `seen` does not cover an ignored one. */
  private async namedAfter(step: Step, seen: View, keys: string[]): Promise<[string, Entry][]> {
    if (keys.length === 0) return [];
    const absent = await this.archive.knownAbsent(seen, keys);
    const later = this.steps.slice(this.steps.indexOf(step) + 1).flatMap(({ start }) =>
      start.named ?? []
    );
    const firstLater = new Map(later.reverse());
    const disk = new Disk(this.store, { keep: "none" });
    const entries: [string, Entry][] = [];
    for (const key of keys) {
      const known = seen.get(key) ?? (absent.has(key) ? null : firstLater.get(key));
      entries.push([key, known === undefined ? await disk.entry(key) : known]);
    }
    return entries;
  }

  /** How the files on disk differ from `then`, among the keys that pass `wanted`. */
  async since(then: View, wanted: (key: string) => boolean = () => true): Promise<Change[]> {
    const now = await this.archive.view(then.complete ? await this.now() : {});
    const keys = [...then.keysAgainst(now)].filter(wanted);
    // What the present picture lacks may only be out of its sight.
    const disk = new Disk(this.store, { keep: "none", maxFileMb: OVERWRITTEN_FILE_MB });
    const unseen = await disk.entries(keys.filter((key) => !now.get(key)));
    return await this.compare(then, new View(now.base, new Map([...now.own, ...unseen])), keys);
  }

  /** A file counts as added only if `before` knew it to be absent. */
  private async compare(before: View, after: View, keys: Iterable<string>): Promise<Change[]> {
    const changes: Change[] = [];
    for (const key of keys) {
      const [from, to] = [before.get(key) ?? null, after.get(key) ?? null];
      if (!isSame(from, to)) changes.push({ key, from, to });
    }
    const added = changes.filter(({ from }) => !from).map(({ key }) => key);
    const absent = await this.archive.knownAbsent(before, added);
    // A tool's cache folder ignores itself. Taking away only that rule would help nobody.
    const rules = added.filter((key) =>
      basename(key) === ".gitignore" && before.get(key) === undefined
    );
    const selfIgnored = await this.archive.ignored(after, rules);
    return changes.filter(({ key, from }) => from || (absent.has(key) && !selfIgnored.has(key)))
      .sort((a, b) => a.key < b.key ? -1 : 1);
  }
}
