import { type EventName, isPortable } from "../core/events.ts";
import type { Hook } from "../core/hook.ts";
import { whyOff } from "../core/select.ts";
import type { Problem } from "../directory/directory.ts";
import {
  type Compatibility,
  compatibilityOf,
  type Grade,
  GRADES,
} from "../directory/compatibility.ts";
import { aboutHook, nativeNames, openToShell } from "../directory/ineffective_keys.ts";
import { misplacedHooks } from "../directory/misplaced_hooks.ts";
import { loadWithPackages } from "../directory/packages.ts";
import { suggestRuns } from "../directory/suggest_runs.ts";
import { didYouMean, error, warning } from "../directory/validate.ts";
import { whyCannotRun } from "../dispatch/script_check.ts";
import type { Harness } from "../harnesses/harness.ts";
import { HARNESS_IDS, loadHarness } from "../harnesses/mod.ts";
import { readInstallation } from "../install/installation.ts";
import { isOnRecord, isPresent } from "../install/presence.ts";
import { planHarness } from "../install/plan_harness.ts";
import { findLocalHarnesses } from "../install/local_harness.ts";
import type { Machine } from "../system/machine.ts";
import { currentProject } from "../system/project.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { describeProblem, noticesFor } from "./directory_notes.ts";
import { color, printable, report } from "./terminal.ts";

interface Options {
  harnesses?: string[];
  all?: boolean;
  strict?: boolean;
  json?: boolean;
}

interface CheckedHarness {
  readonly harness: Harness;
  /** Whether an event is wired. Absent where we are not installed, since none is then expected. */
  readonly wired?: (event: EventName) => boolean;
}

/** The most harnesses that a good grade names. Past that, their number says enough. */
const MAX_HARNESSES_NAMED = 8;

const PAINT = {
  native: color.green,
  transformed: color.green,
  degraded: color.yellow,
  unsupported: color.red,
};

/** The harnesses to grade on: those asked for, else those on this machine, else all. */
async function targetsFor(
  { all, ...options }: Options,
  machine: Machine,
): Promise<CheckedHarness[]> {
  const harnesses = options.harnesses?.flatMap((ids) => ids.split(","));
  const unknown = harnesses?.find((id) => !HARNESS_IDS.includes(id));
  if (unknown) throw new Error(`unknown harness "${unknown}". ${didYouMean(unknown, HARNESS_IDS)}`);
  const installation = await readInstallation(machine);
  const locals = await findLocalHarnesses(installation);
  const here = await Promise.all(locals.map((local) => isPresent(local, installation)));
  const chosen = locals.filter((local, at) =>
    harnesses?.includes(local.harness.id) ?? (all || here[at] || !here.includes(true))
  );
  return Promise.all(chosen.map(async (local) => {
    if (!isOnRecord(local, installation)) return { harness: local.harness };
    const slots = (await planHarness(local, "keep", installation)).flatMap((plan) => plan.slots);
    const wired = (event: EventName): boolean =>
      isPortable(event) ||
      slots.some(({ state, stanza }) => state !== "missing" && (stanza?.event ?? event) === event);
    return { harness: local.harness, wired };
  }));
}

async function problemsOf(
  hook: Hook,
  harnesses: readonly Harness[],
  machine: Machine,
): Promise<Problem[]> {
  const complaints = [...nativeNames(hook, harnesses), ...openToShell(hook), ...suggestRuns(hook)];
  const why = await whyCannotRun(hook.action, machine, hook);
  if (why) complaints.push((hook.provider ? warning : error)(why));
  return complaints.map((complaint) => aboutHook(hook, complaint));
}

function isPoor(grade: Grade): boolean {
  return grade === "degraded" || grade === "unsupported";
}

function gradesOf(hook: Hook, targets: readonly CheckedHarness[]): Record<string, Compatibility> {
  return Object.fromEntries(targets.flatMap(({ harness, wired }) => {
    const compatibility = compatibilityOf(hook, harness, wired);
    return compatibility ? [[harness.id, compatibility]] : [];
  }));
}

function hookLines(name: string, harnesses: Readonly<Record<string, Compatibility>>): string[] {
  const lines = GRADES.flatMap((grade) => {
    const graded = Object.entries(harnesses).filter(([, it]) => it.grade === grade);
    const explained = isPoor(grade);
    const groups = Map.groupBy(graded, ([, { notes }]) => explained ? `: ${notes.join("; ")}` : "");
    return [...groups].map(([why, group]) => {
      const names = explained || group.length <= MAX_HARNESSES_NAMED
        ? group.map(([id]) => id).join(", ")
        : `${group.length} harnesses`;
      return `  ${PAINT[grade](grade.padEnd(11))}  ${names}${why}`;
    });
  });
  return [
    color.bold(printable(name)),
    ...lines.length > 0 ? lines : ["  runs on none of these harnesses"],
  ];
}

function nextStep(hooks: readonly Hook[]): string {
  return hooks.length === 0
    ? "To write one: nxthooks new NAME"
    : "To see that they stop what they should: nxthooks test";
}

async function check(options: Options, machine: Machine): Promise<void> {
  const project = currentProject(machine);
  const directory = await loadWithPackages(machine, project);
  const notices = noticesFor(directory, project);
  const known = await Promise.all(HARNESS_IDS.map(async (id) => (await loadHarness(id))!));
  const targets = await targetsFor(options, machine);
  const own = directory.hooks.filter((hook) =>
    hook.tier !== "builtin" && !whyOff(hook, Date.now())
  );
  const problems = [
    ...directory.problems,
    ...misplacedHooks(machine, project),
    ...(await Array.fromAsync(own, (hook) => problemsOf(hook, known, machine))).flat(),
  ];
  const hooks = own.map((hook) => ({ name: hook.name, harnesses: gradesOf(hook, targets) }));
  const errors = problems.filter(({ severity }) => severity === "error").length;
  const grades = hooks.flatMap(({ harnesses }) => Object.values(harnesses));
  const shortfalls = grades.filter(({ grade }) => isPoor(grade)).length;
  const failsStrictly = notices.length > 0 || grades.some(({ fallsShort }) => fallsShort);
  const ok = errors === 0 && !(options.strict && failsStrictly);
  exitWith(ok ? 0 : 1);
  report({ ok, hooks, problems, notices }, options, () => [
    ...hooks.flatMap(({ name, harnesses }) => hookLines(name, harnesses)),
    ...problems.map((problem) => describeProblem(problem, machine.home)),
    ...notices,
    `Hooks checked: ${hooks.length}. Errors: ${errors}. Degraded or unsupported: ${shortfalls}.`,
    ...ok && notices.length === 0 ? [nextStep(own)] : [],
  ]);
}

export const register: Register = (program, machine) => {
  program.command("check")
    .description("validate your hooks, and say how well each carries over to each harness")
    .option("--harnesses <id...>", "these harnesses, in place of those on this machine")
    .option("--all", "every harness")
    .option(
      "--strict",
      "also fail where a hook does less than it says, and on project hooks that wait for trust",
    )
    .option("--json", "print JSON")
    .addHelpText(
      "after",
      examples("nxthooks check", "nxthooks check --strict --harnesses claude-code codex"),
    )
    .action((options: Options) => check(options, machine));
};
