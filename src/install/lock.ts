import { dirname, isInside } from "../core/paths.ts";
import { attempt, openPrivate, remove, stat } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { missingFolders, readCreatedPaths, removeIfEmpty } from "./created.ts";
import { finishPendingEdits } from "./steps.ts";

export function lockFile(machine: Machine): string {
  return `${machine.folder("cache")}/lifecycle.lock`;
}

/**
 * Runs `action` once no other lifecycle command is running. It is told which folders were made for
 * the lock.
 */
export async function exclusively<T>(
  machine: Machine,
  action: (made: string[]) => Promise<T>,
): Promise<T> {
  if (machine.env("SUDO_UID") && (stat(machine.home)?.uid ?? Deno.uid()) !== Deno.uid()) {
    throw new Error(
      `The owner of ${machine.home} could not read the files that we would write. Leave sudo out.`,
    );
  }
  const path = lockFile(machine);
  const made = new Set<string>();
  const created = readCreatedPaths(machine).filter((folder) => isInside(path, folder));
  for (;;) {
    missingFolders(dirname(path)).forEach((folder) => made.add(folder));
    // The last holder may be removing the folder at this very moment.
    using file = attempt(() => openPrivate(path, { write: true })) ??
      openPrivate(path, { write: true });
    await file.lock(true);
    // The last holder deletes the file, and a lock on a deleted file keeps nobody out.
    if (stat(path)?.ino !== file.statSync().ino) continue;
    try {
      finishPendingEdits(machine);
      return await action([...made]);
    } finally {
      attempt(() => remove(path));
      removeIfEmpty([dirname(path), machine.family("cache"), ...made, ...created]);
    }
  }
}
