import type { Directory } from "../directory/directory.ts";
import { loadDirectory } from "../directory/load.ts";
import { lstat, realPath } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { readCreatedPaths } from "./created.ts";
import { type Ledger, readLedger } from "./ledger.ts";

/** What every lifecycle command starts from. */
export interface Installation {
  readonly machine: Machine;
  readonly directory: Directory;
  /** Where the runtime is, or will be. */
  readonly root: string;
  readonly ledger: Ledger;
  /** Folders and settings files that exist only because `install` made them. */
  readonly created: ReadonlySet<string>;
}

/** Reads, and writes nothing. */
export async function readInstallation(machine: Machine): Promise<Installation> {
  const directory = await loadDirectory(machine);
  const root = machine.pathFrom("NXTHOOKS_ROOT") ?? directory.config.root ?? machine.folder("data");
  return { machine, directory, root, ledger: readLedger(machine), created: new Set(readCreatedPaths(machine)) };
}

/** Roots that an earlier install used and that still exist. */
export function formerRoots({ root, ledger }: Installation): string[] {
  return ledger.roots.filter((former) => lstat(former) && realPath(former) !== realPath(root));
}
