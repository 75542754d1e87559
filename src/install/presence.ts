import { listDirectory, lstat } from "../system/files.ts";
import { which } from "../system/which.ts";
import type { Installation } from "./installation.ts";
import type { LocalHarness } from "./local_harness.ts";
import { planHarness } from "./plan_harness.ts";

/** Whether the harness is on this machine. What an uninstall would remove is no sign of it. */
export async function isPresent(
  local: LocalHarness,
  installation: Installation,
): Promise<boolean> {
  const { programs, files, ambiguousWithout } = local.setup.presence;
  const onPath = programs.some((program) => which(program, installation.machine));
  if (onPath && !ambiguousWithout) return true;
  const signs = [...files, ...onPath && ambiguousWithout ? [ambiguousWithout] : []].filter((path) =>
    lstat(path)
  );
  if (signs.length === 0) return false;
  const edits = (await planHarness(local, "withdraw", installation)).flatMap((plan) => plan.edits);
  const ours = new Set(edits.filter(({ text }) => text === undefined).map(({ path }) => path));

  function isTheirs(path: string): boolean {
    if (ours.has(path)) return false;
    if (!lstat(path)?.isDirectory) return true;
    const inside = listDirectory(path);
    if (inside.length === 0) return path !== ambiguousWithout && !installation.created.has(path);
    return inside.some(({ name }) => isTheirs(`${path}/${name}`));
  }
  return signs.some(isTheirs);
}

export function isOnRecord({ harness }: LocalHarness, { ledger }: Installation): boolean {
  return ledger.live.some((slot) => slot.harness === harness.id);
}
