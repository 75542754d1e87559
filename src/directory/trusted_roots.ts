import { objectOf, parseJson, textOf } from "../core/json.ts";
import { attempt, readText } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import type { Reader } from "./reader.ts";

/**
 * Every folder whose hooks the user has trusted. A dispatch needs the list to find hooks that the
 * disk does not show: those below a folder that is deleted, and those whose `.nxt` is gone.
 */
export function trustedRoots(machine: Machine, reader: Reader): string[] {
  const folder = `${machine.folder("state")}/trust`;
  return (attempt(() => reader.names(folder)) ?? []).flatMap((name) => {
    const file = `${folder}/${name}/trust.json`;
    const root = textOf(objectOf(parseJson(attempt(() => readText(file)))).repository);
    // A record's root never changes, so only one that is still being written needs a stamp.
    if (!root) reader.watch(file);
    return root || [];
  });
}
