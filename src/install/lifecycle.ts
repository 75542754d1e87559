// Installing and uninstalling: take the lock, plan, run the steps.
import { messageOf } from "../core/json.ts";
import type { Machine } from "../system/machine.ts";
import { declareByHand, type Finding } from "./finding.ts";
import { type InstallOptions, planInstall } from "./install.ts";
import { type Installation, readInstallation } from "./installation.ts";
import { exclusively } from "./lock.ts";
import { ChangedMeanwhile, isRefusal, type Step } from "./steps.ts";
import { planUninstall, type UninstallOptions } from "./uninstall.ts";
import { verify } from "./verify.ts";

export interface LifecycleResult {
  readonly steps: readonly Step[];
  readonly findings: readonly Finding[];
}

/**
 * Installs, and reports what `verify` finds afterwards, but for harnesses that were not asked for.
 */
export async function install(
  machine: Machine,
  options: InstallOptions & { dryRun?: boolean; project?: string },
): Promise<LifecycleResult> {
  const read = (): Promise<Installation> => readInstallation(machine, options.project);
  if (options.dryRun) return planInstall(await read(), options);
  return exclusively(machine, async (made) => {
    const plan = await carryOut(
      machine,
      async () => planInstall(await read(), { ...options, made }),
    );
    const { findings, harnesses } = await verify(await read(), options);
    const unasked = harnesses.filter(({ local }) => !plan.harnesses.includes(local.harness.id));
    const found = findings.filter((finding) =>
      !unasked.some((report) => report.findings.includes(finding))
    ).map(excuseProject);
    const news = plan.findings.filter(({ message }) =>
      !findings.some((finding) => finding.message === message)
    );
    return { steps: plan.steps, findings: [...found, ...news] };
  });
}

/** An install has not failed because the folder that it runs in has hooks that wait for trust. */
function excuseProject(finding: Finding): Finding {
  return finding.subject === "project" ? { ...finding, level: "warn" } : finding;
}

export async function uninstall(
  machine: Machine,
  options: UninstallOptions & { dryRun?: boolean },
): Promise<LifecycleResult> {
  if (options.dryRun) return planUninstall(await readInstallation(machine), options);
  return exclusively(machine, async () => {
    const plan = await carryOut(
      machine,
      async () => planUninstall(await readInstallation(machine), options),
    );
    plan.tidy();
    return plan;
  });
}

/** Makes a plan and runs it. If a harness writes its settings meanwhile, it plans once more. */
async function carryOut<Plan extends LifecycleResult>(
  machine: Machine,
  makePlan: () => Promise<Plan>,
  retry = true,
): Promise<Plan> {
  const plan = await makePlan();
  const failures = await runSteps(plan.steps, machine);
  if (failures.length === 0) return plan;
  if (retry && failures.some(({ error }) => error instanceof ChangedMeanwhile)) {
    return carryOut(machine, makePlan, false);
  }
  const lines = failures.map(describeFailure);
  throw new Error([...lines, "Mend that, then run this command again."].join("\n"));
}

interface Failure {
  readonly step: Step;
  readonly error: unknown;
}

function describeFailure({ step: { action, path, harness }, error }: Failure): string {
  const line = `Cannot ${action} ${path}: ${messageOf(error)}`;
  if (!harness || action !== "write" || !isRefusal(error)) return line;
  return `${line}\nIf that file is made elsewhere, ${declareByHand(harness)}.`;
}

/** Runs steps in order. A failure ends the run, but for the steps of other harnesses. */
async function runSteps(steps: readonly Step[], machine: Machine): Promise<Failure[]> {
  const failures: Failure[] = [];
  for (const step of steps) {
    const rulesOut = ({ step: failed }: Failure): boolean =>
      !failed.harness || !step.harness || failed.harness === step.harness;
    if (failures.some(rulesOut)) continue;
    try {
      await runPatiently(step, machine.os === "windows" ? 20 : 1);
    } catch (error) {
      failures.push({ step, error });
    }
  }
  return failures;
}

/**
 * Runs a step, up to `tries` times. Windows will not replace a file that cmd, a harness or a virus
 * scanner has open for the moment.
 */
async function runPatiently(step: Step, tries: number): Promise<void> {
  try {
    await step.run();
  } catch (error) {
    const inUse = error instanceof Deno.errors.PermissionDenied ||
      /os error 32\)/.test(messageOf(error));
    if (!inUse || tries === 1) throw error;
    await new Promise((resolve) => setTimeout(resolve, 100));
    await runPatiently(step, tries - 1);
  }
}
