// Times tool calls through the wired commands, beside the floor and the peers.
import { toBytes } from "../../src/system/files.ts";
import { bash, type Sandbox } from "../support/sandbox.ts";
import { fillProject, floor, ourHome, wired } from "./homes.ts";
import { lefthook, pythonHome, safetyNet } from "./peers.ts";
import { against, type Figure, interleave, printTable, type Subject } from "./timing.ts";

const SILENT = /^$/;
const MEMORY_GOAL_MB = 25;
const MEMORY_PER_PAYLOAD = 8;

export interface Case {
  name: string;
  /** For the event before the call, in floors. */
  goal?: number;
  /** Hooks or files, for this product and the Python one alike. */
  arrange?(box: Sandbox): unknown;
  /** The built-ins that stay on. Without it, the settings are the default ones. */
  builtins?: string[];
  harness?: string;
  call?: object;
  /** What the call gives back. With it, the event after the call is timed too. */
  output?: string;
  /** A file that the call changes. */
  changes?: string;
  prints?: RegExp;
  /** For each peer that can do the same, what it must print. */
  python?: RegExp;
  safetyNet?: RegExp;
  /** The script of lefthook's one job. */
  lefthook?: string;
}

async function through(box: Sandbox, each: Case, prints: RegExp): Promise<Subject> {
  const { call = bash("git status"), output, changes } = each;
  await fillProject(box, 1000);
  await each.arrange?.(box);
  const before = wired(box, call, prints);
  if (output === undefined) return before;
  const result = { tool_response: { stdout: output, stderr: "" }, ...call };
  const after = wired(box, result, SILENT, "PostToolUse");
  return { ...before, after: { ...after, changes: changes && box.path(changes) } };
}

async function subjectsOf(each: Case, peers: boolean): Promise<Record<string, Subject>> {
  const { name, harness, call = bash("git status"), prints = SILENT } = each;
  const subjects = { [name]: await through(await ourHome(each.builtins, harness), each, prints) };
  if (!peers) return subjects;
  if (each.python) {
    subjects[`${name} python`] = await through(await pythonHome(harness), each, each.python);
  }
  if (each.safetyNet) subjects[`${name} net`] = await safetyNet(call, each.safetyNet);
  if (each.lefthook) subjects[`${name} lefthook`] = await lefthook(each.lefthook, prints);
  return subjects;
}

export async function benchEvents(
  title: string,
  cases: readonly Case[],
  { rounds, peers }: { rounds: number; peers: boolean },
) {
  const subjects: Record<string, Subject> = { floor: floor() };
  for (const each of cases) Object.assign(subjects, await subjectsOf(each, peers));
  const figures = await interleave(subjects, rounds);
  const floors = (ms: number) => (ms / figures.floor.ms).toFixed(2);
  const rows = cases.map(({ name, goal }) => {
    const { ms, mb, after } = figures[name];
    const peer = (other?: Figure) =>
      other ? `${other.ms.toFixed(0)} ms, ${(other.ms / ms).toFixed(1)}x` : "";
    const extra = Math.max(mb, after?.mb ?? 0) - figures.floor.mb;
    const payloadMb = toBytes(subjects[name].stdin!).length / 1e6;
    const allowed = MEMORY_GOAL_MB + MEMORY_PER_PAYLOAD * payloadMb;
    return [
      name,
      `${ms.toFixed(1)} ms`,
      floors(ms),
      goal ? against(Number(floors(ms)) <= goal, `${goal}`) : "",
      after ? `${after.ms.toFixed(1)} ms, ${floors(after.ms)}` : "",
      after ? `${(ms + after.ms).toFixed(0)} ms` : "",
      `+${extra.toFixed(0)} MB (${against(extra <= allowed, allowed.toFixed(0))})`,
      ...["python", "net", "lefthook"].map((key) => peer(figures[`${name} ${key}`])),
    ];
  });
  const { ms, mb } = figures.floor;
  const heading = `${title}. Floor: ${ms.toFixed(1)} ms, ${mb.toFixed(0)} MB.`;
  printTable(`${heading} Medians of ${rounds} rounds.`, [
    ["Case", "Before", "Floors", "Goal", "After", "Whole call", "Memory (goal)"]
      .concat("Python NxtHooks", "cc-safety-net", "lefthook"),
    ...rows,
  ]);
}
