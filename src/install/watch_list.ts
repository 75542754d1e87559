// Writes the list of absent harnesses that dispatch/new_harnesses.ts watches for.
import { isInside } from "../core/paths.ts";
import { type WatchedHarness, watchListFile } from "../dispatch/new_harnesses.ts";
import { lstat } from "../system/files.ts";
import { type Edit, ensureFile } from "../system/settings/edit.ts";
import { isInUse } from "./choose.ts";
import type { Installation } from "./installation.ts";
import type { LocalHarness } from "./local_harness.ts";

/** `edits` are the install's own. A file that they make is no sign of a harness. */
export async function planWatchList(
  unwired: readonly LocalHarness[],
  edits: readonly Edit[],
  installation: Installation,
): Promise<Edit[]> {
  const isAbsent = (sign: string): boolean =>
    !lstat(sign) && !edits.some(({ path }) => isInside(path, sign));
  const harnesses: WatchedHarness[] = [];
  for (const local of unwired) {
    // One that is here was left out on purpose.
    if (await isInUse(local, installation)) continue;
    const { harness: { title }, setup: { presence } } = local;
    harnesses.push({ title, ...presence, files: presence.files.filter(isAbsent) });
  }
  const text = `${JSON.stringify({ version: 1, harnesses })}\n`;
  return ensureFile(watchListFile(installation.machine), text);
}
