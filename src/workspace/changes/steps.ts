// Pairs the lines of the log into steps: a snapshot, and the call or undo that followed it.
import { isWithin } from "./keys.ts";
import { isWhole, type Line } from "./log.ts";

export interface Step {
  readonly start: Line;
  /** Its `after` or `done`. Some harnesses report no end for a failed call, none for a refused. */
  end?: Line;
  /** The user was asked to permit it. */
  asked?: boolean;
  /** The next line that holds the whole project. Absent when that is the present. */
  next?: Line;
  /** The finished undos that reverted it and still stand. */
  readonly undoneBy: Line[];
}

/** Who made a call. */
export type Origin = Pick<Line, "harness" | "session">;

const STARTS: readonly string[] = ["before", "session", "undo"];
const FOLLOW_UPS: readonly string[] = ["asked", "after", "amended", "done"];
/** The background looks over some time, beside the calls, so what it sees bounds none of them. */
const IN_BACKGROUND: readonly string[] = ["session", "look"];

/** Oldest first. */
export function stepsOf(lines: readonly Line[]): Step[] {
  const steps = new Map<string, Step>();
  const open: Step[] = [];
  let unbounded: Step[] = [];
  for (const line of lines) {
    if (isWhole(line) && !IN_BACKGROUND.includes(line.kind)) {
      for (const step of unbounded) step.next = line;
      unbounded = [];
    }
    if (STARTS.includes(line.kind)) {
      const step: Step = { start: line, undoneBy: [] };
      steps.set(line.id, step);
      unbounded.push(step);
      if (line.kind === "before") open.push(step);
    } else if (FOLLOW_UPS.includes(line.kind)) {
      const id = line.kind === "done" ? line.call : line.of;
      const step = id ? steps.get(id) : findOpenCall(open, line);
      if (step) addTo(step, line);
    }
  }

  for (const step of [...steps.values()].reverse()) {
    if (!step.end || isWhollyUndone(step)) continue;
    for (const id of step.start.undoes ?? []) steps.get(id)?.undoneBy.push(step.start);
  }
  return [...steps.values()];
}

function addTo(step: Step, line: Line): void {
  if (line.kind === "asked") step.asked = true;
  else if (line.kind !== "amended") step.end = line;
  else if (step.end) {
    step.end = { ...step.end, named: [...step.end.named ?? [], ...line.named ?? []] };
  }
}

/** The latest call with no end that has the harness's id for it, or else the same text. */
export function findOpenCall(
  steps: readonly Step[],
  wanted: Origin & Pick<Line, "call" | "digest">,
): Step | undefined {
  return steps.findLast(({ start, end }) =>
    !end && start.kind === "before" && isSameSession(start, wanted) &&
    (wanted.call ? start.call === wanted.call : start.digest === wanted.digest)
  );
}

export function isWhollyUndone({ undoneBy }: Step): boolean {
  return undoneBy.some(({ paths }) => !paths);
}

export function isUndone({ undoneBy }: Step, key: string): boolean {
  return undoneBy.some(({ paths }) => isWithin(key, paths));
}

export function isSameSession(a: Origin, b: Origin): boolean {
  return a.harness === b.harness && a.session === b.session;
}

/** Whether both may have been running at once. */
export function overlap(a: Step, b: Step): boolean {
  return a !== b && a.start.time < seenUntil(b) && b.start.time < seenUntil(a);
}

/** The time of the last line that a step's changes are read from. */
function seenUntil({ start, end, next }: Step): number {
  const last = end && (start.partial || !end.partial) ? end : next;
  return last?.time ?? Infinity;
}

/**
 * For each call, the number of its session's turn. A turn starts with a prompt. In a session whose
 * harness reports none, it starts after a stop. `latest` is each session's turn at the log's end.
 */
export function turnsOf(lines: readonly Line[]): {
  turnOf: ReadonlyMap<string, number>;
  latest(origin: Origin): number;
} {
  const keyOf = ({ harness, session }: Origin): string => JSON.stringify([harness, session]);
  const sessions = new Map<string, { turn: number; hasPrompts: boolean; isOver: boolean }>();
  const turnOf = new Map<string, number>();
  for (const line of lines) {
    const session = sessions.get(keyOf(line)) ?? { turn: 0, hasPrompts: false, isOver: true };
    sessions.set(keyOf(line), session);
    if (line.kind === "prompt" || (line.kind === "before" && session.isOver)) {
      session.turn += 1;
      session.isOver = false;
    }
    if (line.kind === "prompt") session.hasPrompts = true;
    if (line.kind === "stop") session.isOver = !session.hasPrompts;
    if (line.kind === "before") turnOf.set(line.id, session.turn);
  }
  return { turnOf, latest: (origin) => sessions.get(keyOf(origin))?.turn ?? 0 };
}

/** The calls of a session since its last prompt, oldest first. */
export function lastTurnOf(lines: readonly Line[], steps: readonly Step[], origin: Origin): Step[] {
  const { turnOf, latest } = turnsOf(lines);
  const turn = latest(origin);
  return steps.filter(({ start }) => isSameSession(start, origin) && turnOf.get(start.id) === turn);
}
