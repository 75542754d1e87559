// Tells what each step itself changed, as opposed to what a person or another agent changed then.
import { isInside } from "../../core/paths.ts";
import { isOtherWorkTree } from "../../system/project.ts";
import { type Change, compare } from "../../workspace/changes/compare.ts";
import { type Entries, isStored } from "../../workspace/changes/disk.ts";
import { pathOf } from "../../workspace/changes/keys.ts";
import { isWhole, readLog } from "../../workspace/changes/log.ts";
import { isSameSession, overlap, type Step } from "../../workspace/changes/steps.ts";
import { allStores, isWalkable, type Store, storeExists } from "../../workspace/changes/store.ts";
import { namesPath, Timeline } from "../../workspace/changes/timeline.ts";
import type { View } from "../../workspace/changes/view.ts";
import { whyGitOutsideCall, whyOutsideCall } from "./blame.ts";
import { type GitChange, GitReader } from "./git_changes.ts";
import { diskForPlan } from "./plan_files.ts";

/** How to tell, for one kind of change, whether two steps saw the same, and whose it is. */
interface Claims<T> {
  observe(history: History, step: Step): Promise<T[]>;
  idOf(history: History, change: T): string;
  /** Tells whether the step says that it changes the thing with an id. */
  claimsOf(history: History, step: Step): (id: string) => boolean;
}

const FILES: Claims<Change> = {
  observe: (history, step) => history.observe(step),
  idOf: ({ store }, { key }) => pathOf(store, key),
  claimsOf: ({ store }, step) => namesPath(store, step),
};

const GIT: Claims<GitChange> = {
  observe: (history, step) => history.git.observe(step),
  idOf: (_, { id }) => id,
  claimsOf: (_, { start }) => () => start.usesGit === true,
};

export class History extends Timeline {
  readonly git: GitReader = new GitReader(this);
  private neighbours?: History[];

  constructor(store: Store) {
    super(store, storeExists(store) ? readLog(store) : []);
  }

  /** In name order. */
  async changes(step: Step): Promise<Change[]> {
    return (await this.ownChanges(step, FILES)).map((change) => ({
      ...change,
      doubt: change.doubt ?? whyOutsideCall(this.store, step, change),
    }));
  }

  async gitChanges(step: Step): Promise<GitChange[]> {
    const doubt = whyGitOutsideCall(this.store, step);
    return (await this.ownChanges(step, GIT)).map((change) => ({ doubt, ...change }));
  }

  /** A change that two calls saw goes to the one that claims it. */
  private async ownChanges<T extends { doubt?: string }>(
    step: Step,
    kind: Claims<T>,
  ): Promise<T[]> {
    let changes = await kind.observe(this, step);
    if (changes.length === 0 || step.start.kind === "undo") return changes;
    const isMine = kind.claimsOf(this, step);
    for (const history of this.withNeighbours()) {
      for (const other of history.steps) {
        if (other.start.id === step.start.id || !overlap(step, other)) continue;
        // Damage to another project's store must not stop an undo in this one.
        const observed = await kind.observe(history, other).catch((error) => {
          if (history === this) throw error;
          return [];
        });
        const shared = new Set(observed.map((change) => kind.idOf(history, change)));
        const isTheirs = kind.claimsOf(history, other);
        const doubt = `another session's call (${other.start.id}) ran at the same time`;
        changes = changes.flatMap((change) => {
          const id = kind.idOf(this, change);
          if (!shared.has(id)) return [change];
          if (isMine(id) !== isTheirs(id)) return isMine(id) ? [change] : [];
          return [isSameSession(step.start, other.start) ? change : { ...change, doubt }];
        });
      }
    }
    return changes;
  }

  /** Projects inside or around this one share its files, and its other work trees its branches. */
  private withNeighbours(): History[] {
    const { project, machine } = this.store;
    this.neighbours ??= allStores(this.store).filter(isWalkable)
      .filter((each) =>
        isInside(each.project, project) !== isInside(project, each.project) ||
        isOtherWorkTree(each.project, project, machine)
      )
      .map((each) => new History(each));
    return [this, ...this.neighbours];
  }

  /**
   * The project as a step began. An edit tool's call does not look at the project, so its view is
   * the last look before it, with each file that was later found to be older than the call.
   */
  async viewAt({ start }: Step): Promise<View> {
    if (start.state || start.partial) return await this.archive.view(start);
    const at = this.lines.indexOf(start);
    const earlier = this.lines.findLastIndex((line, index) => index < at && isWhole(line));
    const later = this.lines.findIndex((line, index) => index > at && isWhole(line));
    const next = this.lines[later] ?? await this.present();
    const anchor = await this.archive.view({ state: (this.lines[earlier] ?? next).state });

    const before = this.lines.slice(earlier + 1, at);
    const after = this.lines.slice(at, later < 0 ? undefined : later + 1);
    const sightings: Entries = [
      ...next.state ? (await this.archive.state(next.state)).files : [],
      ...after.flatMap(({ named = [] }) => named),
    ];
    const firstNamed = after.filter(({ kind }) => kind === "before").reverse();
    return anchor.with([
      ...earlier < 0 ? firstNamed.flatMap(({ named = [] }) => named) : [],
      ...before.flatMap(({ result, named }) => result ?? named ?? []),
      ...sightings.filter(([, entry]) => isStored(entry) && (entry.since ?? Infinity) < start.time),
      ...start.named ?? [],
    ]);
  }

  /** How the files on disk differ from `then`. */
  async since(then: View): Promise<Change[]> {
    const now = await this.archive.view(then.details.complete ? await this.present() : {});
    const keys = then.keysAgainst(now);
    // What the present look lacks may only be out of its sight, or too large for it.
    const disk = diskForPlan(this.store);
    const isUnseen = (key: string): boolean =>
      !now.get(key) || (isStored(then.get(key)) && !isStored(now.get(key)));
    const unseen = await disk.entries([...keys].filter(isUnseen));
    return await compare(this.store, { before: then, after: now.with(unseen), keys });
  }
}
