import { dirname, isInside } from "../core/paths.ts";
import { configFile, userFolder } from "../directory/places.ts";
import { lstat, makePrivateDirectory, readText } from "../system/files.ts";
import type { Edit } from "../system/settings/edit.ts";
import { landingPath } from "../system/settings/shared_file.ts";
import { chooseHarnesses, isStillThere } from "./choose.ts";
import { createdPathsFiles, missingFolders } from "./created.ts";
import type { Finding } from "./finding.ts";
import { formerRoots, type Installation } from "./installation.ts";
import { type LedgerSlot, planLedger } from "./ledger.ts";
import { planLinks } from "./links.ts";
import { findLocalHarnesses, type LocalHarness } from "./local_harness.ts";
import { covers, isAsRecorded, planHarness, stepsOf } from "./plan_harness.ts";
import { TAKEOVER } from "./python.ts";
import { type Current, faultyShims, planMoveFrom, planSwap, refuseOccupied } from "./root.ts";
import { currentRuntime, isNewer, planVersion, type Program } from "./runtime.ts";
import { ROLES } from "./shims.ts";
import { type Step, toStep } from "./steps.ts";
import { planWatchList } from "./watch_list.ts";

export interface InstallOptions {
  readonly program: Program;
  /** In place of those that are present. */
  readonly harnesses?: readonly string[];
  readonly approve?: boolean;
  readonly keepNewer?: boolean;
  /** Folders that were made a moment ago, for the lock. */
  readonly made?: readonly string[];
}

export interface InstallPlan {
  readonly steps: readonly Step[];
  /** The ids of those that it wires. */
  readonly harnesses: readonly string[];
  readonly findings: readonly Finding[];
}

const FIRST_CONFIG = `# Settings for nxthooks. Hooks go into hooks.d, beside this file.
[meta]
version = 1

# [policy]
# default = "enforce"    # or "advise", "off"

# [scope]
# exclude = ["~/scratch/*"]
`;

/**
 * Plans an install. The steps are in an order that is safe to stop at any point: nothing is pointed
 * at before it is whole.
 */
export async function planInstall(
  installation: Installation,
  options: InstallOptions,
): Promise<InstallPlan> {
  const { machine } = installation;
  const locals = await findLocalHarnesses(installation);
  const { chosen, findings } = await chooseHarnesses(locals, installation, options.harnesses);
  const { current, steps: runtimeSteps, kept } = await planRuntime(locals, installation, options);
  if (kept) {
    findings.push({ level: "note", subject: "runtime", message: `kept ${kept}, which is newer` });
  }
  if (runtimeSteps.some(({ path }) => path.endsWith("/run_nxthooks.py"))) findings.push(TAKEOVER);

  const intent = options.approve ? "approve" : "keep";
  const planned =
    (await Promise.all(chosen.map((local) => planHarness(local, intent, installation))))
      .flat();
  // What a newer version wired is not taken back to this one.
  const plans = planned.map((plan) =>
    kept && plan.slots.some(({ state }) => state === "outdated") && isAsRecorded(plan, installation)
      ? { ...plan, edits: [], slots: [], refused: true }
      : plan
  );
  // A harness that has left the machine, with our wiring, is forgotten.
  const isGone = (id: string): boolean =>
    locals.some((local) => local.harness.id === id && !isStillThere(local));
  const superseded = (slot: LedgerSlot): boolean =>
    covers(plans)(slot) || !options.harnesses && isGone(slot.harness);
  const edits = plans.flatMap((plan) => plan.edits);
  const steps = [
    ...planConfig(installation),
    ...runtimeSteps,
    ...planLinks(installation),
    // Before the wiring, so that uninstall finds every place that a stopped install may have
    // touched.
    ...planLedger(machine, {
      slots: plans.flatMap(({ slots }) => slots.map(({ record }) => record)),
      superseded,
    }),
    ...stepsOf(plans, installation),
    ...(await planWatchList(locals, plans, installation)).map(toStep),
    ...formerRoots(installation).flatMap((former) => planMoveFrom(former, current)),
  ];
  const created = planCreatedPaths(installation, {
    steps,
    edits,
    ...options,
  });
  return {
    steps: [...created, ...steps],
    harnesses: chosen.map(({ harness }) => harness.id),
    findings: [...findings, ...plans.flatMap((plan) => plan.findings)],
  };
}

async function planRuntime(
  locals: readonly LocalHarness[],
  installation: Installation,
  { program, keepNewer }: InstallOptions,
): Promise<{ current: Current; steps: Step[]; kept?: string }> {
  const { root, machine } = installation;
  refuseOccupied(installation, locals);
  const installed = currentRuntime(root);
  if (keepNewer && installed && isNewer(installed.version, program.version)) {
    const current = { installation, locals, runtime: installed };
    return { current, steps: faultyShims(current, program).map(toStep), kept: installed.version };
  }
  const { runtime, steps } = await planVersion(program, { root, os: machine.os });
  const current = { installation, locals, runtime };
  return { current, steps: [...steps, ...planSwap(current)] };
}

function planConfig({ machine }: Installation): Step[] {
  const [config, hooks] = [configFile(machine), userFolder(machine)];
  const steps: Step[] = [
    toStep({ path: config, text: FIRST_CONFIG, mode: 0o644 }),
    { action: "create", path: hooks, run: () => makePrivateDirectory(hooks) },
  ];
  return steps.filter(({ path }) => !lstat(path));
}

function planCreatedPaths(
  { machine, root, created }: Installation,
  { steps, edits, made = [] }: {
    steps: readonly Step[];
    edits: readonly Edit[];
    made?: readonly string[];
  },
): Step[] {
  const folders = [
    // Dispatch makes these when it needs them.
    ...ROLES.map((role) => machine.folder(role)),
    ...steps.filter(({ action }) => action !== "remove").map(({ action, path }) =>
      action === "create" ? path : dirname(landingPath(path))
    ),
  ];
  const files = edits.filter(({ seen }) => seen === null).map(({ path }) => landingPath(path));
  const fresh = [...new Set([...made, ...folders.flatMap(missingFolders), ...files])]
    .filter((path) => !created.has(path) && !isInside(path, `${root}/versions`));
  const [path] = createdPathsFiles(machine);
  if (fresh.length === 0 || steps.length === 0) return [];
  return [
    toStep({ path, text: (readText(path) ?? "") + fresh.map((line) => `${line}\n`).join("") }),
  ];
}
