// The part of `verify` that finds what keeps a harness from running entries that are intact.
import { isObject, listOf, objectOf } from "../core/json.ts";
import { dirname, isAbsolute, resolvePath, upFrom } from "../core/paths.ts";
import { commandLine } from "../dispatch/launch.ts";
import type { OffSwitch, Setup } from "../harnesses/setup.ts";
import { attempt } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { readSetting } from "../system/settings/mod.ts";
import { declareByHand, type Finding } from "./finding.ts";
import type { Installation } from "./installation.ts";
import type { LocalHarness } from "./local_harness.ts";
import type { TargetPlan } from "./plan_harness.ts";

type Trouble = Omit<Finding, "subject">;

export async function checkSwitches(
  local: LocalHarness,
  plans: readonly TargetPlan[],
  installation: Installation,
): Promise<Finding[]> {
  // Where a policy holds all our entries, most of the user's own settings cannot stop them.
  const allManaged = local.managed.length > 0 &&
    plans.every(({ slots, refused }) => slots.length === 0 && !refused);
  const troubles = [
    ...await settingsMistakes(local, plans),
    ...await thrownSwitches(local, { allManaged, ...installation }),
    ...policyTroubles(local, { allManaged }),
    ...missingShell(local.setup, installation.machine),
  ];
  const distinct = new Map(troubles.map((trouble) => [trouble.message, trouble]));
  return [...distinct.values()].map((trouble) => ({ subject: local.harness.id, ...trouble }));
}

function gap(message: string, fix = "change that setting"): Trouble {
  return { level: "gap", message, fix };
}

async function settingsMistakes(
  { harness }: LocalHarness,
  plans: readonly TargetPlan[],
): Promise<Trouble[]> {
  const validate = (await harness.validateSettings?.())?.default;
  return plans
    .filter(({ slots }) => slots.some(({ state }) => state !== "missing"))
    .flatMap(({ settings }) => (settings && validate?.(settings.before)) ?? [])
    .map(({ message, fix, doubtful }) => ({
      ...gap(message, fix),
      level: doubtful ? "warn" : "gap",
    }));
}

async function thrownSwitches(
  local: LocalHarness,
  { allManaged, machine, project }: Installation & { allManaged: boolean },
): Promise<Trouble[]> {
  const setups = [local.setup, ...otherProfiles(local, machine)];
  const troubles = setups
    .flatMap((
      { warnings = [], warningsIn },
    ) => [...warnings, ...warningsIn?.(project ?? machine.home) ?? []])
    .map((message) => gap(message));
  for (const off of setups.flatMap(({ offSwitches = [] }) => offSwitches)) {
    const key = off.key.join(".");
    if (local.policy?.overruled.includes(key) || (allManaged && off.sparesManaged)) continue;
    const file = resolvePath(off.file, { ...machine, cwd: project ?? machine.home });
    // In the home folder, a project's file is the user's own, which has switches of its own.
    if (!isAbsolute(off.file) && local.targets.some(({ path }) => path === file)) continue;
    // The harness cannot read a switch from a broken file either.
    const value = await readSetting(file, off.syntax, off.key).catch(() => undefined);
    if ([value, ...listOf(value)].some((each) => turnsOff(each, off))) {
      troubles.push(gap(`switched off by ${key} in ${file}`));
    }
  }
  return troubles;
}

function turnsOff(value: unknown, { offWhen }: OffSwitch): boolean {
  if (offWhen instanceof RegExp) return offWhen.test(String(value));
  if (!isObject(offWhen)) return value === offWhen;
  return Object.entries(offWhen).every(([key, inner]) => objectOf(value)[key] === inner);
}

function policyTroubles(
  { harness, policy }: LocalHarness,
  { allManaged }: { allManaged: boolean },
): Trouble[] {
  if (!policy) return [];
  const fix = `change that, or have an administrator ${declareByHand(harness.id)}`;
  return [
    ...policy.allOff.map((cause) => gap(`switched off by ${cause}`)),
    ...(allManaged ? [] : policy.managedOnly).map((cause) =>
      gap(`switched off by ${cause}, under which only managed hooks run`, fix)
    ),
    ...policy.unread.map((cause): Trouble => ({
      level: "warn",
      message: `a policy that may switch us off cannot be read: ${cause}`,
      fix: 'use the agent once, and see that "last called" in `nxthooks verify` changes',
    })),
  ];
}

/**
 * The harness's setup in each other profile that the ledger names. A variable chose that profile at
 * the time, so each folder above its file is tried as the value of every variable.
 */
function otherProfiles({ harness, otherTargets }: LocalHarness, machine: Machine): Setup[] {
  return otherTargets.flatMap(({ path }) => {
    const candidates = [undefined, ...upFrom(dirname(path))].map((folder) =>
      harness.setup({ ...machine, pathFrom: () => folder })
    );
    return candidates.find(({ wiring }) =>
      ("path" in wiring ? wiring.path : wiring.file) === path
    ) ?? [];
  });
}

function missingShell({ wiring }: Setup, machine: Machine): Trouble[] {
  const needsBash = "windowsShell" in wiring && wiring.windowsShell === "bash";
  if (!needsBash || attempt(() => commandLine({ kind: "command", posix: "true" }, machine))) {
    return [];
  }
  return [gap("Git Bash is not found, and our entries need it", "install Git for Windows")];
}
