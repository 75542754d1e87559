import assert from "node:assert/strict";
import { toText } from "../../src/system/files.ts";
import { runProcess } from "../../src/system/process.ts";
import { REPOSITORY, Sandbox } from "../support/sandbox.ts";

export interface Subject {
  command: readonly string[];
  cwd: string;
  env: Record<string, string>;
  /** "ROUND" near its start becomes the round's number. */
  stdin?: string;
  /** A file that is changed before each run. */
  changes?: string;
  /** What every run must print, so that a broken subject cannot look fast. */
  prints: RegExp;
  /** Runs straight after it, as the event after a call does. */
  after?: Subject;
}

export interface Figure {
  ms: number;
  mb: number;
  after?: Figure;
}

export function median(values: readonly number[]) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Median time and peak memory of each subject. All take turns, in a new order each round. */
export async function interleave(
  subjects: Record<string, Subject>,
  rounds: number,
  { warmUp = 3 } = {},
): Promise<Record<string, Figure>> {
  using box = new Sandbox();
  const stepsOf = (first: Subject) => first.after ? [first, first.after] : [first];
  const planned = Object.values(subjects).map((each, at) =>
    stepsOf(each).map(({ command, cwd, env, changes, stdin = "" }, step) => (
      { command, cwd, env, changes, stdin: box.write(`${at}-${step}`, stdin) }
    ))
  );
  const stdin = JSON.stringify({ rounds, warmUp, subjects: planned });
  const timer = ["python3", `${REPOSITORY}/test/bench/timer.py`];
  const { code, stdout, stderr } = await runProcess(timer, { stdin });
  assert.equal(code, 0, toText(stderr));
  const results = JSON.parse(toText(stdout));
  return Object.fromEntries(
    Object.entries(subjects).map(([name, subject], at) => {
      const [first, after] = stepsOf(subject).map(({ prints }, step) => {
        const runs = results[at].map((steps) => steps[step]);
        for (const { output } of runs) assert.match(output, prints, `${name} printed: ${output}`);
        return { ms: median(runs.map(({ ms }) => ms)), mb: median(runs.map(({ mb }) => mb)) };
      });
      return [name, { ...first, after }];
    }),
  );
}

export function printTable(title: string, rows: readonly (readonly string[])[]) {
  const widths = rows[0].map((_, at) => Math.max(...rows.map((row) => row[at].length)));
  const line = (cells: readonly string[]) =>
    `| ${cells.map((cell, at) => cell.padEnd(widths[at])).join(" | ")} |`;
  console.log(
    [
      `\n${title}\n`,
      line(rows[0]),
      line(widths.map((width) => "-".repeat(width))),
      ...rows.slice(1).map(line),
    ].join(
      "\n",
    ),
  );
}

export function against(met: boolean, goal: string) {
  return `${goal}: ${met ? "met" : "MISSED"}`;
}
