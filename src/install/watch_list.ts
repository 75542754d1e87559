// Writes the list of absent harnesses that dispatch/new_harnesses.ts watches for.
import { isInside } from "../core/paths.ts";
import { type WatchedHarness, watchListFile } from "../dispatch/new_harnesses.ts";
import { lstat } from "../system/files.ts";
import { type Edit, ensureFile } from "../system/settings/edit.ts";
import { isInUse } from "./choose.ts";
import type { Installation } from "./installation.ts";
import type { HarnessInstall } from "./wiring/mod.ts";

/** `edits` are the install's own. A file that they make is no sign of a harness. */
export async function planWatchList(
  unwired: readonly HarnessInstall[],
  edits: readonly Edit[],
  installation: Installation,
): Promise<Edit[]> {
  const isAbsent = (sign: string): boolean =>
    !lstat(sign) && !edits.some(({ path }) => isInside(path, sign));
  const harnesses: WatchedHarness[] = [];
  for (const site of unwired) {
    // One that is here was left out on purpose.
    if (await isInUse(site, installation)) continue;
    const { harness: { title }, setup: { presence } } = site;
    harnesses.push({ title, ...presence, files: presence.files.filter(isAbsent) });
  }
  const text = `${JSON.stringify({ version: 1, harnesses })}\n`;
  return ensureFile(watchListFile(installation.machine), text);
}
