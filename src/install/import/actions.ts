// The steps that an import and its undo share.
import { messageOf } from "../../core/json.ts";
import { dirname } from "../../core/paths.ts";
import { userPinsFile } from "../../directory/collections/pins.ts";
import { gatherProjectFiles } from "../../directory/project/gather.ts";
import { grantTrust, revokeTrust } from "../../directory/project/trust.ts";
import { Reader } from "../../directory/reader.ts";
import { loadImporters } from "../../harnesses/importers.ts";
import type { HookTrust, TrustLocation } from "../../harnesses/shared/importer.ts";
import type { Machine } from "../../system/machine.ts";
import type { Fetched } from "../collections/fetch.ts";
import { installFiles, pinListOf, setPin } from "../collections/pin_list.ts";
import type { Step } from "../steps.ts";

/** Runs the steps, and stops at a failure, since each step depends on the one before. */
export async function runInOrder(steps: readonly Step[]): Promise<void> {
  for (const { action, path, run } of steps) {
    try {
      await run();
    } catch (error) {
      throw new Error(
        `Cannot ${action} ${path}: ${messageOf(error)}. Mend that, then run this command again.`,
      );
    }
  }
}

export function rename(from: string, to: string): Step[] {
  function run(): void {
    Deno.mkdirSync(dirname(to), { recursive: true });
    Deno.renameSync(from, to);
  }
  return [{ action: "create", path: to, run }, { action: "remove", path: from, run() {} }];
}

/** Trusts the project's hooks as they then are. With `revokes`, having none ends the trust. */
export function retrust(project: string, machine: Machine, { revokes = false } = {}): Step {
  async function run(): Promise<void> {
    const files = await gatherProjectFiles(project, machine, new Reader());
    await (revokes && files.size === 0
      ? revokeTrust(project, machine)
      : grantTrust(project, machine, files));
  }
  return { action: "copy", path: `${project}/.nxt`, run };
}

export function pinStep(collection: Fetched, machine: Machine): Step {
  async function run(): Promise<void> {
    const list = await pinListOf(machine);
    await installFiles(collection, list);
    await setPin(list, collection.pin.name, collection.pin);
  }
  return { action: "write", path: userPinsFile(machine), run };
}

export function unpinStep(name: string, machine: Machine): Step {
  const run = async (): Promise<void> => setPin(await pinListOf(machine), name, undefined);
  return { action: "write", path: userPinsFile(machine), run };
}

/** A harness's record of which hooks in `file` it trusts. With no `harness`, the first one's. */
export async function openTrust(
  file: string,
  { harness: id, machine, known }: {
    harness?: string;
    machine: Machine;
    known: Partial<TrustLocation>;
  },
): Promise<HookTrust | undefined> {
  for (const { harness, importer } of await loadImporters()) {
    if (!importer.openTrust || (id !== undefined && id !== harness.id)) continue;
    return importer.openTrust(file, { machine, setup: harness.setup(machine) }, known);
  }
}
