// A Write with scan and snapshot in a small and a large project, by one agent and by four, beside `git status`.
//   deno run -A test/bench/snapshots.ts [rounds]
import assert from "node:assert/strict";
import { type Line, readLog } from "../../src/workspace/changes/log.ts";
import declaration from "../../src/builtins/snapshots/declaration.ts";
import { locateStore } from "../../src/workspace/changes/store.ts";
import { quoteForShell } from "../../src/core/shell.ts";
import { type Sandbox, write } from "../support/sandbox.ts";
import { fillProject, floor, ourHome, removeBoxes, wired } from "./homes.ts";
import { against, interleave, printTable, type Subject } from "./timing.ts";

type Dispatch = (box: Sandbox, call: object) => Subject;

const SIZES = [1000, 50_000];
const GOAL_FLOORS = 2.5;
const GOAL_STATUSES = 1.5;
const CONTENT = "export const answer = 42;\n".repeat(200);

const pause = (ms: number) => new Promise((resume) => setTimeout(resume, ms));
const linesOf = (box: Sandbox) =>
  readLog(locateStore(box.project, box.machine, declaration.settings.parse({})));

/** A committed project whose session has begun, so that its first snapshot is done. */
export async function snapshottedProject(files: number) {
  const box = await ourHome(["secret-scan", "snapshot-save"]);
  await fillProject(box, files);
  // Git rereads files that are as young as its index, which would flatter us beside `git status`.
  await pause(2100);
  await box.exec(["git", "status"]);
  await box.dispatch("session_start", { session_id: "bench" });
  for (let tries = 0; linesOf(box).length === 0; tries++) {
    assert.ok(tries < 3000, "The first snapshot was not taken");
    await pause(100);
  }
  return box;
}

/** Runs the subjects side by side, and ends when the last does. */
function atOnce(box: Sandbox, subjects: Subject[]): Subject {
  if (subjects.length === 1) return subjects[0];
  const jobs = subjects.map(({ command, stdin = "" }) => {
    const input = Deno.makeTempFileSync({ dir: box.root });
    Deno.writeTextFileSync(input, stdin);
    return `${command.map(quoteForShell).join(" ")} < ${quoteForShell(input)} &`;
  });
  return {
    ...subjects[0],
    command: ["/bin/sh", "-c", `${jobs.join("\n")}\nwait`],
    stdin: undefined,
  };
}

/** With four agents, the floor and `git status` run four at once too. A file changes before every run. */
export async function benchSnapshots(
  rounds: number,
  dispatch: Dispatch = (box, call) => wired(box, call, /^$/),
) {
  const rows = [];
  for (const files of SIZES) {
    const box = await snapshottedProject(files);
    const status = {
      command: ["git", "status", "--short"],
      cwd: box.project,
      env: box.env,
      prints: /^( M .*\n)*$/,
    };
    const changes = box.path("src/m1/f50.txt");
    for (const agents of [1, 4]) {
      const many = (make: (at: number) => Subject) =>
        atOnce(box, Array.from({ length: agents }, (_, at) => make(at)));
      const earlier = linesOf(box).length;
      const figures = await interleave({
        floor: many(floor),
        status: { ...many(() => status), changes },
        write: {
          ...many((at) =>
            dispatch(box, { ...write(`src/m0/f${at}.txt`, CONTENT), session_id: `a${at}` })
          ),
          changes,
        },
      }, rounds);
      const taken: Line[] = linesOf(box).slice(earlier);
      assert.ok(
        taken.length >= rounds * agents && taken.every(({ state, partial }) => state && !partial),
      );
      const large = files > SIZES[0];
      const allowed = GOAL_FLOORS * figures.floor.ms +
        (large ? GOAL_STATUSES * figures.status.ms : 0);
      rows.push([
        `${files.toLocaleString("en")} files, ${
          agents === 1 ? "one agent" : "four agents at once"
        }`,
        ...[figures.write, figures.floor, figures.status].map(({ ms }) => `${ms.toFixed(1)} ms`),
        (figures.write.ms / figures.floor.ms).toFixed(2),
        large || agents === 1
          ? against(figures.write.ms <= allowed, `${allowed.toFixed(1)} ms`)
          : "",
      ]);
    }
  }
  printTable(`A Write with scan and snapshot. Medians of ${rounds} rounds.`, [
    ["Project", "Median", "Floor", "git status", "Floors", "Goal"],
    ...rows,
  ]);
}

if (import.meta.main) await benchSnapshots(Number(Deno.args[0] ?? 21)).finally(removeBoxes);
