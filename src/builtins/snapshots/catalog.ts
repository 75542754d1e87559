// A project's snapshots, ours and the Python NxtHooks', as a person picks among them.
import type { Change } from "../../workspace/changes/compare.ts";
import { isLeftOut, isSame } from "../../workspace/changes/disk.ts";
import { isSameSession, lastTurnOf, type Step, turnsOf } from "../../workspace/changes/steps.ts";
import { locateStore } from "../../workspace/changes/store.ts";
import { isStep, type Snapshot } from "./checkout.ts";
import { type Candidate, changesSomething } from "./find_store.ts";
import type { GitChange } from "./git_changes.ts";
import { History } from "./history.ts";
import { withoutValues } from "./old_logs.ts";
import { pythonSnapshots } from "./python.ts";

export interface Catalog {
  readonly history: History;
  /** Of the chosen session, oldest first. */
  readonly steps: readonly Step[];
  /** Of every session, newest first. */
  readonly all: readonly Snapshot[];
  readonly session?: string;
}

export interface Facts {
  readonly id: string;
  readonly time: number;
  readonly kind: string;
  readonly harness: string;
  readonly session: string;
  readonly call: string;
}

export interface Listed {
  readonly snapshot: Snapshot;
  readonly changes: readonly Change[];
  readonly git: readonly GitChange[];
}

export interface Turn {
  readonly history: History;
  /** The calls since the session's last prompt, oldest first. */
  readonly calls: readonly Step[];
  /** The first call of the latest earlier turn that has any. */
  readonly earlier?: Step;
}

export const SHORT_ID = 10;
export const ID_START = /^[0-9a-f]{4,}$/;

/** `wanted` may be the start of a session's id. */
export async function openCatalog(candidate: Candidate, wanted?: string): Promise<Catalog> {
  const { history, within } = candidate;
  const python = (await pythonSnapshots(history.store)).sort((a, b) => b.time - a.time);
  const all = [...history.steps.toReversed(), ...python];
  const session = wanted === undefined ? undefined : findSession(all, wanted);
  const steps: Step[] = [];
  for (const step of history.steps) {
    if (session !== undefined && step.start.session !== session) continue;
    if (within === undefined || await changesSomething(candidate, step)) steps.push(step);
  }
  return { history, steps, all, session };
}

function findSession(all: readonly Snapshot[], wanted: string): string {
  const sessions = new Set(all.map((each) => (isStep(each) ? each.start : each).session ?? ""));
  if (sessions.has(wanted)) return wanted;
  const [found, ...more] = [...sessions].filter((id) => wanted && id.startsWith(wanted));
  if (found === undefined) throw new Error(`No snapshot has session "${wanted}"`);
  if (more.length > 0) throw new Error(`"${wanted}" could be ${[found, ...more].join(" or ")}`);
  return found;
}

export function factsOf(snapshot: Snapshot): Facts {
  if (!isStep(snapshot)) {
    const { id, time, session, label } = snapshot;
    return { id, time, kind: "python", harness: "", session, call: label };
  }
  const { id, time, kind, harness = "", session = "", tool, title } = withoutValues(snapshot.start);
  const call = [tool, title].filter(Boolean).join(" ");
  return { id, time, kind: kind === "before" ? "call" : kind, harness, session, call };
}

/** The snapshot whose id starts with `text`, if any. */
export function findSnapshot({ all, session }: Catalog, text: string): Snapshot | undefined {
  if (!ID_START.test(text)) return undefined;
  const [found, ...more] = all.filter((each) =>
    (isStep(each) ? each.start : each).id.startsWith(text)
  );
  if (more.length > 0) {
    throw new Error(`More than one snapshot starts with ${text}: give more of its id`);
  }
  const owner = found && factsOf(found).session;
  if (session && owner && owner !== session) {
    throw new Error(`Snapshot ${text} belongs to session ${owner}, not ${session}`);
  }
  return found;
}

/** The last turn of the session that made the latest call. Only its own store knows its turns. */
export function findTurn({ history: here, steps }: Catalog): Turn {
  const latest = steps.findLast(({ start }) => start.kind === "before")?.start;
  if (!latest) return { history: here, calls: [] };
  const history = latest.home ? new History(locateStore(latest.home, here.store)) : here;
  const calls = lastTurnOf(history.lines, history.steps, latest);
  const { turnOf } = turnsOf(history.lines);
  const before = history.steps.filter((step) =>
    step.start.kind === "before" && isSameSession(step.start, latest) && !calls.includes(step) &&
    step.undoneBy.length === 0
  );
  const turn = turnOf.get(before.at(-1)?.start.id ?? "");
  return { history, calls, earlier: before.find(({ start }) => turnOf.get(start.id) === turn) };
}

/** Newest first, without those that changed nothing and hold the same files as the next. */
export async function* worthListing(
  { history, steps, all, session }: Catalog,
): AsyncGenerator<Listed> {
  let later: Step | undefined;
  for (const step of steps.toReversed()) {
    const changes = (await history.changes(step)).filter(({ to }) => !to?.ignored);
    const git = await history.gitChanges(step);
    if (changes.length + git.length > 0 || !later || !await holdTheSame(history, step, later)) {
      yield { snapshot: step, changes, git };
    }
    later = step;
  }
  for (const snapshot of all) {
    const isChosen = !isStep(snapshot) && (session === undefined || snapshot.session === session);
    if (isChosen) yield { snapshot, changes: [], git: [] };
  }
}

async function holdTheSame(history: History, a: Step, b: Step): Promise<boolean> {
  if (a.start.reach === "files") return true;
  if (a.start.partial) return false;
  const [earlier, later] = [await history.viewAt(a), await history.viewAt(b)];
  return [...earlier.keysAgainst(later)].every((key) => {
    const [one, other] = [earlier.get(key) ?? null, later.get(key) ?? null];
    return one?.ignored || other?.ignored || isSame(one, other);
  });
}

/** What the project's snapshot did not hold as a step began, but for what git ignores. */
export async function leftOutOf(
  history: History,
  { start }: Step,
): Promise<{ path: string; reason: string }[]> {
  const upToStart = history.lines.slice(0, history.lines.indexOf(start) + 1);
  const state = upToStart.findLast((line) => line.state)?.state;
  const files = state ? (await history.archive.state(state)).files : [];
  return [...new Map([...files, ...start.named ?? []])].flatMap(([path, entry]) =>
    isLeftOut(entry) && !entry.ignored ? [{ path, reason: entry.leftOut }] : []
  );
}
