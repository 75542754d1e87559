// Which harnesses an install wires.
import { lstat } from "../system/files.ts";
import type { Finding } from "./finding.ts";
import type { Installation } from "./installation.ts";
import { rootOf } from "./ledger.ts";
import { isLibrary, type LocalHarness } from "./local_harness.ts";
import { isOnRecord, isPresent } from "./presence.ts";

/** Chooses those that `ids` names, or without it those that are on this machine. */
export async function chooseHarnesses(
  locals: readonly LocalHarness[],
  installation: Installation,
  ids?: readonly string[],
): Promise<{ chosen: LocalHarness[]; findings: Finding[] }> {
  const known = locals.map(({ harness }) => harness.id);
  const unknown = ids?.find((id) => !known.includes(id));
  if (unknown !== undefined) {
    throw new Error(`Unknown harness "${unknown}": choose from ${known.join(", ")}`);
  }
  const chosen: LocalHarness[] = [];
  const findings: Finding[] = [];
  for (const local of locals) {
    const { id } = local.harness;
    const isWanted = ids ? ids.includes(id) : await isInUse(local, installation);
    if (isWanted || isLibrary(local) || pointsAtFormerRoot(local, installation)) chosen.push(local);
    if (ids?.includes(id) && !isLibrary(local) && !await isPresent(local, installation)) {
      const message = "not found on this machine, but wired as asked";
      findings.push({ level: "warn", subject: id, message });
    }
  }
  return { chosen, findings };
}

/** Whether the harness is on this machine, or was wired and still has our files. */
export async function isInUse(local: LocalHarness, installation: Installation): Promise<boolean> {
  if (isOnRecord(local, installation) && isStillThere(local)) return true;
  return await isPresent(local, installation);
}

/** A former root is going away, so all that points at it has to move, named or not. */
function pointsAtFormerRoot(local: LocalHarness, { ledger, root }: Installation): boolean {
  return isStillThere(local) &&
    ledger.live.some((slot) => slot.harness === local.harness.id && rootOf(slot) !== root);
}

/** Whether any file through which the harness reaches us exists. */
export function isStillThere({ targets, otherTargets }: LocalHarness): boolean {
  return [...targets, ...otherTargets].some(({ path }) => lstat(path));
}
