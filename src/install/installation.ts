import type { Directory } from "../directory/directory.ts";
import { loadDirectory } from "../directory/load.ts";
import { loadWithPackages } from "../directory/packages.ts";
import { configFile } from "../directory/places.ts";
import { lstat, realPath } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { readCreatedPaths } from "./created.ts";
import { type Ledger, readLedger, rootOf } from "./ledger.ts";

/** What every lifecycle command starts from. */
export interface Installation {
  readonly machine: Machine;
  readonly directory: Directory;
  /** Where the runtime is, or will be. */
  readonly root: string;
  /** The project whose trusted hooks and harness settings count. */
  readonly project?: string;
  readonly ledger: Ledger;
  /** Folders and settings files that exist only because `install` made them. */
  readonly created: ReadonlySet<string>;
}

/**
 * Reads the installation, and writes nothing. A project's trusted hooks count where it is given;
 * its settings never move the root.
 */
export async function readInstallation(machine: Machine, project?: string): Promise<Installation> {
  const everywhere = await loadDirectory(machine);
  const ledger = readLedger(machine);
  // A typing mistake in config.toml must not move the runtime.
  const unreadable = everywhere.problems.some(({ file, severity }) =>
    file === configFile(machine) && severity === "error"
  );
  const wired = unreadable && ledger.live[0] ? rootOf(ledger.live[0]) : undefined;
  const root = machine.pathFrom("NXTHOOKS_ROOT") ?? everywhere.config.root ?? wired ??
    machine.folder("data");
  const directory = project ? await loadWithPackages(machine, project) : everywhere;
  return { machine, directory, root, project, ledger, created: new Set(readCreatedPaths(machine)) };
}

/** Roots that an earlier install used and that still exist. */
export function formerRoots({ root, ledger }: Installation): string[] {
  return ledger.roots.filter((former) => lstat(former) && realPath(former) !== realPath(root));
}
