// A harness as it is set up on this machine: the files through which it reaches us, and its policy.
import { isAbsolute } from "../core/paths.ts";
import type { Harness } from "../harnesses/harness.ts";
import { allHarnesses } from "../harnesses/mod.ts";
import type { Setup } from "../harnesses/setup.ts";
import type { Policy } from "../harnesses/shared/policy.ts";
import { lstat, realPath } from "../system/files.ts";
import type { Installation } from "./installation.ts";
import { commandName, dispatchShim } from "./shims.ts";
import { findManagedSlots } from "./wiring/managed.ts";
import { targetsOf } from "./wiring/mod.ts";
import type { Slot, WiringTarget } from "./wiring/target.ts";

export interface LocalHarness {
  readonly harness: Harness;
  readonly setup: Setup;
  /** What the harness starts: its shim, or for a plugin the `nxthooks` command. */
  readonly command: string;
  /** The files that the harness reads, going by this environment. */
  readonly targets: readonly WiringTarget[];
  /** Other files that the ledger names, such as a second profile that a variable chose earlier. */
  readonly otherTargets: readonly WiringTarget[];
  readonly policy?: Policy;
  /** Our entries in that policy. The user's own files do not repeat them. */
  readonly managed: readonly Slot[];
}

/** Every harness, present or not. */
export async function findLocalHarnesses(installation: Installation): Promise<LocalHarness[]> {
  const harnesses = await allHarnesses();
  return Promise.all(harnesses.map((harness) => withPolicy(harness, installation)));
}

async function withPolicy(harness: Harness, installation: Installation): Promise<LocalHarness> {
  const local = localHarnessOf(harness, installation);
  const { setup: { wiring }, command: shim } = local;
  if (!harness.policy || wiring.kind !== "stanzas") return local;
  const policy = await (await harness.policy()).default(installation.machine);
  const managed = await findManagedSlots(policy, { harness, wiring, shim }, installation);
  return { ...localHarnessOf(harness, installation, managed), policy };
}

/** Reads no policy: `managed` is what the caller has found there. */
export function localHarnessOf(
  harness: Harness,
  installation: Installation,
  managed: readonly Slot[] = [],
): LocalHarness {
  const { machine, root, ledger } = installation;
  const setup = harness.setup(machine);
  const { wiring, hookFiles = [] } = setup;
  const program = `${root}/bin/${commandName("nxthooks", machine)}`;
  const shim = `${root}/bin/${dispatchShim(harness, setup, machine)?.name}`;
  const command = "windowsShell" in wiring ? shim : program;
  const main = targetsOf({ harness, command, managed }, wiring, installation);
  const further = hookFiles.flatMap((files) =>
    targetsOf({ harness, command: shim, managed }, files, installation).usual
  );
  const targets = [...main.usual, ...further];

  const recorded = ledger.live.filter((slot) => slot.harness === harness.id)
    .map(({ form, file, slot }) => form === "marker-file" ? slot : file);
  const isUsual = (path: string): boolean =>
    targets.some((target) => realPath(target.path) === realPath(path));
  const otherTargets = [...new Set(recorded)].filter((path) => lstat(path) && !isUsual(path))
    .flatMap((path) => main.at(path) ?? []);
  return { harness, setup, command, targets, otherTargets, managed };
}

/**
 * Whether the harness is a library. It has no settings: its bridge lies under our root, used or
 * not.
 */
export function isLibrary({ setup: { wiring } }: LocalHarness): boolean {
  return "path" in wiring && !isAbsolute(wiring.path);
}
