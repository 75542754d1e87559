// Writes the list by which a later session notices a harness that is not guarded.
import { isInside } from "../core/paths.ts";
import { type WatchList, watchListFile } from "../dispatch/unguarded_harnesses.ts";
import { lstat } from "../system/files.ts";
import { type Edit, ensureFile } from "../system/settings/edit.ts";
import { isInUse } from "./choose.ts";
import type { Installation } from "./installation.ts";
import { isLibrary, type LocalHarness } from "./local_harness.ts";
import { covers, type TargetPlan } from "./plan_harness.ts";

/** `plans` are those of the install that is being planned. */
export async function planWatchList(
  locals: readonly LocalHarness[],
  plans: readonly TargetPlan[],
  installation: Installation,
): Promise<Edit[]> {
  const edits = plans.flatMap((plan) => plan.edits);
  // A file that we make ourselves is no sign of a harness.
  const isAbsent = (sign: string): boolean =>
    !lstat(sign) && !edits.some(({ path }) => isInside(path, sign));
  const slots = [
    ...plans.flatMap((plan) => plan.slots.map(({ record }) => record)),
    ...installation.ledger.live.filter((slot) => !covers(plans)(slot)),
  ];
  const absent: WatchList["absent"][number][] = [];
  const wired: WatchList["wired"][number][] = [];
  for (const local of locals.filter((it) => !isLibrary(it))) {
    const { harness: { id, title }, setup: { presence } } = local;
    if (plans.some((plan) => plan.local === local) || await isInUse(local, installation)) {
      const files = new Set(slots.filter(({ harness }) => harness === id).map(({ file }) => file));
      wired.push(...[...files].sort().map((file) => ({ title, file })));
    } else {
      absent.push({ title, ...presence, files: presence.files.filter(isAbsent) });
    }
  }
  const list: WatchList = { version: 1, absent, wired };
  return ensureFile(watchListFile(installation.machine), `${JSON.stringify(list)}\n`);
}
