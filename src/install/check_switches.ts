// The part of `verify` that looks for what keeps a harness from running us though our wiring is intact.
import { isObject, listOf, objectOf } from "../core/json.ts";
import { dirname, resolvePath } from "../core/paths.ts";
import { commandLine } from "../dispatch/launch.ts";
import type { OffSwitch, Setup } from "../harnesses/setup.ts";
import { attempt } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import type { Finding } from "./finding.ts";
import type { Installation } from "./installation.ts";
import type { OutletPlan } from "./rewire.ts";
import { readSetting } from "../system/settings/mod.ts";
import type { HarnessInstall } from "./wiring/mod.ts";

export async function checkSwitches(
  site: HarnessInstall,
  plans: readonly OutletPlan[],
  installation: Installation,
): Promise<Finding[]> {
  const gap = (message: string, fix: string): Finding => ({
    level: "gap",
    subject: site.harness.id,
    message,
    fix,
  });
  const setups = [site.setup, ...otherProfiles(site, installation.machine)];
  const switches = setups.flatMap(({ offSwitches = [] }) => offSwitches);
  const thrown = await Promise.all(switches.map((one) => describeIfOff(one, installation)));
  const validate = (await site.harness.validateSettings?.())?.default;
  const mistakes = plans.flatMap(({ settings }) =>
    settings && validate ? validate(settings.before).map(({ message }) => message) : []
  );
  const messages = new Set([
    ...mistakes,
    ...setups.flatMap(({ warnings = [] }) => warnings),
    ...thrown.flat(),
  ]);
  return [
    ...[...messages].map((message) => gap(message, "change that setting")),
    ...lacksGitBash(site.setup, installation.machine)
      ? [gap("Git Bash is not found, and our stanzas need it", "install Git for Windows")]
      : [],
  ];
}

/** The harness as it was set up when its root variable, whichever that is, led to each other place on record. */
function otherProfiles({ harness, otherOutlets }: HarnessInstall, machine: Machine): Setup[] {
  const above = (path: string): string[] =>
    dirname(path) === path ? [] : [dirname(path), ...above(dirname(path))];
  return otherOutlets.flatMap(({ path }) =>
    [undefined, ...above(path)].map((root) => harness.setup({ ...machine, pathFrom: () => root }))
      .find(({ wiring }) => ("path" in wiring ? wiring.path : wiring.file) === path) ?? []
  );
}

async function describeIfOff(
  off: OffSwitch,
  { machine, project }: Installation,
): Promise<string[]> {
  const file = resolvePath(off.file, { ...machine, cwd: project ?? machine.home });
  // The harness cannot read a switch from a broken file either.
  const value = await readSetting(file, off.syntax, off.key).catch(() => undefined);
  const isOff = [value, ...listOf(value)].some((each) => matches(each, off.offWhen));
  return isOff ? [`switched off by ${off.key.join(".")} in ${file}`] : [];
}

function matches(value: unknown, wanted: unknown): boolean {
  if (!isObject(wanted)) return value === wanted;
  return Object.entries(wanted).every(([key, inner]) => objectOf(value)[key] === inner);
}

function lacksGitBash({ wiring }: Setup, machine: Machine): boolean {
  return "windowsShell" in wiring && wiring.windowsShell === "bash" &&
    !attempt(() => commandLine({ kind: "command", posix: "true" }, machine));
}
