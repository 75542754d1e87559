// Records the end of a call or a turn, and tells what it changed on disk.
import type { Call, ChangedFile } from "../../core/call.ts";
import { combine } from "../../core/merge.ts";
import type { Answer } from "../../core/verdict.ts";
import type { Change } from "./compare.ts";
import { detailsOf, type SeenChange } from "./details.ts";
import { Disk, type Entry, isSame, isStored } from "./disk.ts";
import { pathOf } from "./keys.ts";
import { append, isWhole, type Line, readLog, readRecentLog } from "./log.ts";
import { storeNamedAgain } from "./named.ts";
import { forgetObjects } from "./notes.ts";
import { findStart, ownStore, storesOf } from "./record.ts";
import { type RecordContext, Recorder } from "./recorder.ts";
import { isSameSession, lastTurnOf, type Step, stepsOf } from "./steps.ts";
import { isWalkable, locateStore, type Store, storeExists } from "./store.ts";
import { Timeline } from "./timeline.ts";

/** `changed` is absent when a snapshot is missing or partial. */
export type Observation = Pick<Call, "changed" | "changeDetails" | "snapshotReport">;

/** Some steps of one store, and what the user is to hear about it. */
interface Part {
  readonly timeline: Timeline;
  readonly steps: readonly Step[];
  readonly answers: readonly Answer[];
}

/** How long the harness may take to start us once a call has ended. */
const HANDOVER_MS = 2000;

export async function observe(call: Call, context: RecordContext): Promise<Observation> {
  const own = ownStore(call, context);
  if (!storeExists(own)) return {};
  const parts = call.tool ? await endCall(call, own, context) : await endTurn(call, own, context);
  if (!parts) return {};
  const snapshotReport = combine(parts.flatMap(({ answers }) => answers));
  if (!isKnown(parts)) return { snapshotReport };
  const findings = await netChanges(parts, { asOnDisk: !call.tool }).catch((error) => {
    // Later snapshots would lean on the same missing object.
    if (error instanceof Deno.errors.NotFound) {
      for (const { timeline } of parts) forgetObjects(timeline.store);
    }
    throw error;
  });
  return {
    changed: findings.map(({ path, change }) => ({ path, action: actionOf(change) })),
    changeDetails: detailsOf(findings, { call, own }),
    snapshotReport,
  };
}

function actionOf({ from, to }: Change): ChangedFile["action"] {
  if (!to) return "delete";
  return from ? "edit" : "write";
}

/** Undefined for a call with no start, such as one that a guard refused. */
async function endCall(
  call: Call,
  own: Store,
  context: RecordContext,
): Promise<Part[] | undefined> {
  const found = findStart(call, own, context);
  const id = found.start?.id;
  if (!found.start) return undefined;
  const { duration_ms: ran } = call.fields;
  const ranAfter = typeof ran === "number"
    ? Math.floor(own.now() - (context.now ? 0 : performance.now()) - ran - HANDOVER_MS)
    : undefined;

  return await Promise.all(
    storesOf(found.start, own).map(async (store) => {
      const isStart = (line: Line): boolean => line.id === id;
      const lines = store === own
        ? found.lines
        : readRecentLog(store, (some) => some.some(isStart));
      const start = lines.find(isStart);
      if (!start) return { timeline: new Timeline(store, []), steps: [], answers: [] };
      const recorder = new Recorder(store, call.sessionId, context);
      const [whole, named] = await Promise.all([
        start.reach === "files" ? {} : recorder.look(),
        storeNamedAgain(store, start),
      ]);
      const facts = { ...recorder.origin, of: id, ranAfter, ...whole, ...named };
      const end = append(store, { kind: "after", time: store.now(), ...facts });
      const timeline = new Timeline(store, [start, end]);
      return { timeline, steps: timeline.steps, answers: recorder.answers };
    }),
  );
}

async function endTurn(call: Call, own: Store, context: RecordContext): Promise<Part[]> {
  const origin = { harness: context.harness, session: call.sessionId };
  const ownLines = readRecentLog(
    own,
    (lines) => lines.some((line) => line.kind === "prompt" && isSameSession(line, origin)),
  );
  const last = ownLines.findLast((line) => isSameSession(line, origin));
  const hasPrompts = ownLines.some((line) => line.kind === "prompt" && isSameSession(line, origin));
  // Where the harness reports no prompts, a second stop ends a turn in which nothing was recorded.
  if (last?.kind === "stop" && !hasPrompts) return [];
  const turn = lastTurnOf(ownLines, stepsOf(ownLines), origin).map(({ start }) => start);
  if (turn.length === 0) return [];
  const ids = new Set(turn.map(({ id }) => id));
  const others = [...new Set(turn.flatMap(({ also = [] }) => also))];

  return await Promise.all([own, ...others.map((it) => locateStore(it, own))].map(async (store) => {
    const lines = store === own ? ownLines : readLog(store);
    const recorder = new Recorder(store, call.sessionId, context);
    // Whatever changes from here on is not the work of a call that never reported back.
    const hasOpenCall = stepsOf(lines).some(({ start, end, next }) =>
      ids.has(start.id) && !end && !next
    );
    const seen = hasOpenCall ? await recorder.look() : {};
    const stop = append(store, { kind: "stop", time: store.now(), ...origin, ...seen });
    const timeline = new Timeline(store, [...lines, stop]);
    const steps = timeline.steps.filter(({ start }) => ids.has(start.id));
    return { timeline, steps, answers: recorder.answers };
  }));
}

/** A session that began in the home folder knows what it changed in the repositories it entered. */
function isKnown(parts: readonly Part[]): boolean {
  const walked = parts.filter(({ timeline }) => isWalkable(timeline.store));
  const isSeen = ({ start, end, next }: Step): boolean =>
    start.reach === "files" || (isWhole(start) && (end ? isWhole(end) : next !== undefined));
  return (walked.length > 0 ? walked : parts).every(({ steps }) => steps.every(isSeen));
}

/** For each path, from the first step that changed it to the last, or to the disk as it is now. */
async function netChanges(
  parts: readonly Part[],
  { asOnDisk }: { asOnDisk: boolean },
): Promise<SeenChange[]> {
  const findings = new Map<string, SeenChange>();
  for (const { timeline, steps } of parts) {
    const { store } = timeline;
    const net = new Map<string, { change: Change; step: Step }>();
    for (const step of steps) {
      for (const change of await timeline.observe(step)) {
        const { from } = net.get(change.key)?.change ?? change;
        net.set(change.key, { change: { ...change, from }, step });
      }
    }
    const disk = new Disk(store, { keep: "none" });
    for (const [key, { change, step }] of net) {
      const to: Entry = asOnDisk ? await disk.entry(key) : change.to;
      const path = pathOf(store, key);
      // A folder that was never stored is no file to tell of.
      const isFolder = [change.from, to].some((it) => it && !isStored(it) && !it.stamp);
      if (isSame(change.from, to) || isFolder) continue;
      const sighting = { store, id: step.start.id, change };
      const sightings = [...findings.get(path)?.sightings ?? [], sighting];
      findings.set(path, { path, change: { ...change, to }, sightings });
    }
  }
  return [...findings.values()].sort((a, b) => a.path < b.path ? -1 : 1);
}
