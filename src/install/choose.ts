// Which harnesses an install wires.
import { lstat } from "../system/files.ts";
import type { Finding } from "./finding.ts";
import type { Installation } from "./installation.ts";
import { rootOf } from "./ledger.ts";
import { isOnRecord, isPresent } from "./presence.ts";
import { type HarnessInstall, isLibrary } from "./wiring/mod.ts";

/** Chooses those that `ids` names, or without it those that are on this machine. */
export async function chooseHarnesses(
  sites: readonly HarnessInstall[],
  installation: Installation,
  ids?: readonly string[],
): Promise<{ chosen: HarnessInstall[]; findings: Finding[] }> {
  const known = sites.map(({ harness }) => harness.id);
  const unknown = ids?.find((id) => !known.includes(id));
  if (unknown !== undefined) {
    throw new Error(`Unknown harness "${unknown}": choose from ${known.join(", ")}`);
  }
  const chosen: HarnessInstall[] = [];
  const findings: Finding[] = [];
  for (const site of sites) {
    const { id } = site.harness;
    const isWanted = ids ? ids.includes(id) : await isInUse(site, installation);
    if (isWanted || isLibrary(site) || pointsAtFormerRoot(site, installation)) chosen.push(site);
    if (ids?.includes(id) && !isLibrary(site) && !await isPresent(site, installation)) {
      const message = "not found on this machine, but wired as asked";
      findings.push({ level: "warn", subject: id, message });
    }
  }
  return { chosen, findings };
}

/** Whether the harness is on this machine, or was wired and still has our files. */
export async function isInUse(site: HarnessInstall, installation: Installation): Promise<boolean> {
  if (isOnRecord(site, installation) && isStillThere(site)) return true;
  return await isPresent(site, installation);
}

/** A former root is going away, so all that points at it has to move, named or not. */
function pointsAtFormerRoot(site: HarnessInstall, { ledger, root }: Installation): boolean {
  return isStillThere(site) &&
    ledger.live.some((slot) => slot.harness === site.harness.id && rootOf(slot) !== root);
}

/** Whether any file through which the harness reaches us exists. */
export function isStillThere({ outlets, otherOutlets }: HarnessInstall): boolean {
  return [...outlets, ...otherOutlets].some(({ path }) => lstat(path));
}
