// Pairs the lines of the log into steps: a snapshot, and the call or undo that followed it.
import type { Line } from "./log.ts";
import { isWithin } from "./store.ts";

export interface Step {
  readonly start: Line;
  /** Its own `after` or `done`. Some harnesses report no end for a failed call, and none does for a refused one. */
  end?: Line;
  /** The user was asked to permit it. */
  asked?: boolean;
  /** The next picture of the whole project, if it has none of its own at its end. Absent when that is the present. */
  next?: Line;
  /** The finished undos that reverted it and still stand. */
  readonly undoneBy: Line[];
}

/** Oldest first. */
export function stepsOf(lines: readonly Line[]): Step[] {
  const steps: Step[] = [];
  const open = new Map<string, Step[]>();
  let unbounded: Step[] = [];
  const byId = ({ harness, session, call }: Line): string =>
    JSON.stringify([harness, session, call]);
  const byText = ({ harness, session, digest }: Line): string =>
    JSON.stringify([harness, session, null, digest]);

  for (const line of lines) {
    // The background's picture is taken over some time, beside the calls, so it bounds none.
    if (line.state && !line.partial && line.kind !== "session") {
      for (const step of unbounded) step.next = line;
      unbounded = [];
    }
    if (line.kind === "before" || line.kind === "session" || line.kind === "undo") {
      const step: Step = { start: line, undoneBy: [] };
      steps.push(step);
      unbounded.push(step);
      for (
        const key of [byText(line), byId(line.kind === "undo" ? { ...line, call: line.id } : line)]
      ) {
        open.get(key)?.push(step) ?? open.set(key, [step]);
      }
    } else if (line.kind !== "stop") {
      const step = open.get(line.call ? byId(line) : byText(line))?.findLast(({ end }) => !end);
      if (step && line.kind === "asked") step.asked = true;
      else if (step) step.end = line;
    }
  }

  const named = new Map(steps.map((step) => [step.start.id, step]));
  for (const { start, end, undoneBy } of steps.toReversed()) {
    if (!end || undoneBy.some(({ paths }) => !paths)) continue;
    for (const id of start.undoes ?? []) named.get(id)?.undoneBy.push(start);
  }
  return steps;
}

export function isUndone({ undoneBy }: Step, key: string): boolean {
  return undoneBy.some(({ paths }) => isWithin(key, paths));
}

export function isSameSession(a: Line, b: Line): boolean {
  return a.harness === b.harness && a.session === b.session;
}

/** Whether both may have been running at once. */
export function overlap(a: Step, b: Step): boolean {
  const endOf = ({ start, end, next }: Step): number =>
    (end && (start.partial || !end.partial) ? end : next)?.time ?? Infinity;
  return a !== b && a.start.time < endOf(b) && b.start.time < endOf(a);
}
