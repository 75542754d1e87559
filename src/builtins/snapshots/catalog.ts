// A project's snapshots, ours and the Python NxtHooks', as a person picks among them.
import { dirname, isInside } from "../../core/paths.ts";
import type { Machine } from "../../system/machine.ts";
import type { Settings } from "./declaration.ts";
import { isLeftOut, isSame } from "../../workspace/changes/disk.ts";
import { type Change, History } from "./history.ts";
import { isStep, type Snapshot } from "./plan.ts";
import { pythonSnapshots, pythonView } from "./python.ts";
import type { Step } from "../../workspace/changes/steps.ts";
import { isWalkable, locateStore, projectOf, type Store } from "../../workspace/changes/store.ts";

export interface Catalog {
  readonly history: History;
  /** Of the chosen session, oldest first. */
  readonly steps: readonly Step[];
  /** Of every session, newest first. */
  readonly all: readonly Snapshot[];
  readonly session?: string;
}

export const SHORT_ID = 10;

/** The nearest store at or above `directory`. That of the home folder serves only the home folder itself. */
export function findStore(
  { directory, project }: { directory: string; project: string },
  machine: Machine,
  settings: Settings,
): Store {
  for (let folder = directory; isInside(directory, folder); folder = dirname(folder)) {
    const store = locateStore(folder, machine, settings);
    if (!isWalkable(store)) break;
    if (projectOf(store.folder)) return store;
  }
  return locateStore(project, machine, settings);
}

/** `session` may be the start of a session's id. */
export async function openCatalog(store: Store, session?: string): Promise<Catalog> {
  const history = new History(store);
  const python = (await pythonSnapshots(store)).sort((a, b) => b.time - a.time);
  const all = [...history.steps.toReversed(), ...python];
  const ids = new Set(
    all.map((each) => factsOf(each).session).filter((id) => session && id.startsWith(session)),
  );
  if (session !== undefined && !ids.has(session) && ids.size !== 1) {
    throw new Error(
      ids.size > 1
        ? `"${session}" could be ${[...ids].join(" or ")}`
        : `No snapshot has session "${session}"`,
    );
  }
  const chosen = session === undefined || ids.has(session) ? session : [...ids][0];
  const steps = history.steps.filter(({ start }) =>
    chosen === undefined || start.session === chosen
  );
  return { history, steps, all, session: chosen };
}

export function factsOf(snapshot: Snapshot) {
  if (!isStep(snapshot)) {
    const { id, time, session, label } = snapshot;
    return { id, time, kind: "python", harness: "", session, call: label };
  }
  const { id, time, kind, harness = "", session = "", tool, summary } = snapshot.start;
  return {
    id,
    time,
    kind: kind === "before" ? "call" : kind,
    harness,
    session,
    call: [tool, summary].filter(Boolean).join(" "),
  };
}

/** The snapshot whose id starts with `text`, if any. */
export function findSnapshot({ all, session }: Catalog, text: string): Snapshot | undefined {
  const [found, ...more] = /^[0-9a-f]{4,}$/.test(text)
    ? all.filter((each) => factsOf(each).id.startsWith(text))
    : [];
  if (more.length > 0) {
    throw new Error(`More than one snapshot starts with ${text}: give more of its id`);
  }
  const owner = found && factsOf(found).session;
  if (session && owner && owner !== session) {
    throw new Error(`Snapshot ${text} belongs to session ${owner}, not ${session}`);
  }
  return found;
}

/** Newest first, without those that changed nothing and hold the same files as the next. */
export async function* worthListing(
  { history, all, session }: Catalog,
): AsyncGenerator<[Snapshot, Change[]]> {
  let later: Step | undefined;
  for (
    const snapshot of all.filter((each) =>
      session === undefined || factsOf(each).session === session
    )
  ) {
    if (!isStep(snapshot)) {
      yield [snapshot, []];
      continue;
    }
    const changes = await history.changes(snapshot);
    if (changes.length > 0 || !later || !await holdTheSame(history, snapshot, later)) {
      yield [snapshot, changes];
    }
    later = snapshot;
  }
}

async function holdTheSame(
  { archive }: History,
  { start: a }: Step,
  { start: b }: Step,
): Promise<boolean> {
  if (a.partial && a.reach !== "files") return false;
  const [earlier, later] = [await archive.view(a), await archive.view(b)];
  return [...earlier.keysAgainst(later)].every((key) =>
    isSame(earlier.get(key) ?? null, later.get(key) ?? null)
  );
}

export async function leftOutOf(
  { archive }: History,
  { start }: Step,
): Promise<{ path: string; reason: string }[]> {
  const { own } = await archive.view(start);
  return [...own].flatMap(([path, entry]) =>
    isLeftOut(entry) ? [{ path, reason: entry.leftOut }] : []
  );
}

/** From the snapshot to the project as it is now. */
export async function changesSince(history: History, snapshot: Snapshot): Promise<Change[]> {
  const then = isStep(snapshot)
    ? await history.archive.view(snapshot.start)
    : await pythonView(history.store, snapshot);
  return await history.since(then);
}
