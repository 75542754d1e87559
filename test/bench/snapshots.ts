// What snapshots add to a call, before it and after it, in a small and a large project.
//   deno run -A test/bench/snapshots.ts [rounds] [files...]
import assert from "node:assert/strict";
import declaration from "../../src/builtins/snapshots/declaration.ts";
import { isWhole, readLog } from "../../src/workspace/changes/log.ts";
import { locateStore } from "../../src/workspace/changes/store.ts";
import { bash, type Sandbox, write } from "../support/sandbox.ts";
import { eventually } from "../support/wait.ts";
import { fillProject, floor, ourHome, removeBoxes, wired } from "./homes.ts";
import { against, interleave, printTable, type Subject } from "./timing.ts";

const SIZES = [1000, 50_000];
const CONTENT = "export const answer = 42;\n".repeat(200);
const EDITED = "src/m1/f50.txt";

/** Each goal is so many floors, plus so many times `git status`. */
const CASES = [
  { name: "Write", call: write(EDITED, CONTENT), changes: EDITED, floors: 2.0, statuses: 0 },
  {
    name: "A shell call",
    call: bash("make"),
    changes: "src/m2/f100.txt",
    floors: 2.3,
    statuses: 1.25,
  },
  { name: "A read-only call", call: bash("git status") },
];

const linesOf = (box: Sandbox) =>
  readLog(
    locateStore(box.project, { machine: box.machine, settings: declaration.settings.parse({}) }),
  );

/** A committed project whose session has begun, so that its first snapshot is done. */
export async function snapshottedProject(files: number) {
  const box = await ourHome(["secret-scan", "snapshot-save"]);
  await fillProject(box, files);
  // Git rereads files that are as young as its index, which would flatter us beside `git status`.
  await new Promise((resume) => setTimeout(resume, 2100));
  await box.exec(["git", "status"]);
  await box.dispatch("session_start", { session_id: "bench" });
  await eventually(() => linesOf(box).length > 0, 300_000);
  return box;
}

/** One file changes before the call, and another while it runs. */
function beforeAndAfter(box: Sandbox, { call, changes }: typeof CASES[0]): Subject {
  const after = wired(box, { ...call, tool_response: "" }, /^$/, "PostToolUse");
  return {
    ...wired(box, call, /^$/),
    changes: box.path("src/m0/f0.txt"),
    after: { ...after, changes: changes && box.path(changes) },
  };
}

export async function benchSnapshots(rounds: number, sizes = SIZES) {
  const rows = [];
  for (const files of sizes) {
    const box = await snapshottedProject(files);
    const status = {
      command: ["git", "--no-optional-locks", "status", "--short"],
      cwd: box.project,
      env: box.env,
      prints: /^( M .*\n)*$/,
    };
    const calls = CASES.map((each) => [each.name, beforeAndAfter(box, each)]);
    const figures = await interleave(
      { floor: floor(), status, ...Object.fromEntries(calls) },
      rounds,
    );

    // Both changing calls were recorded every time, and the read-only one never.
    const lines = linesOf(box);
    const starts = Object.groupBy(lines.filter(({ kind }) => kind === "before"), (it) => it.reach);
    assert.deepEqual(Object.keys(starts).sort(), ["anything", "files"]);
    assert.ok(starts.anything.length >= rounds && starts.anything.every(isWhole));
    assert.equal(lines.filter(({ kind }) => kind === "after").length, 2 * starts.files.length);

    for (const { name, floors, statuses } of CASES) {
      const { ms, after } = figures[name];
      const allowed = floors * figures.floor.ms + statuses * figures.status.ms;
      rows.push([
        `${name}, ${files.toLocaleString("en")} files`,
        ...[ms, after.ms].map((each) =>
          `${each.toFixed(1)} ms (${(each / figures.floor.ms).toFixed(2)})`
        ),
        ...[figures.floor, figures.status].map((each) => `${each.ms.toFixed(1)} ms`),
        floors ? against(Math.max(ms, after.ms) <= allowed, `${allowed.toFixed(1)} ms`) : "",
      ]);
    }
  }
  printTable(
    `A call with scan and snapshot. Medians of ${rounds} rounds, and floors in brackets.`,
    [
      ["Call", "Before", "After", "Floor", "git status", "Goal"],
      ...rows,
    ],
  );
}

if (import.meta.main) {
  const [rounds = 21, ...sizes] = Deno.args.map(Number);
  await benchSnapshots(rounds, sizes.length > 0 ? sizes : SIZES).finally(removeBoxes);
}
