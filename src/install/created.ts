// `created-paths` lists what install had to make, so that uninstall removes that and nothing else.
import { dirname, isInside } from "../core/paths.ts";
import { attempt, lstat, readText, realPath } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";

function lines(file: string): string[] {
  return (readText(file) ?? "").split("\n").filter(Boolean);
}

/**
 * The files that may hold the list. It belongs to one machine, so where dotfiles share the config
 * folder, it is kept with the state instead.
 */
export function createdPathsFiles(machine: Machine): [current: string, ...others: string[]] {
  const usual = `${machine.folder("config")}/created-paths`;
  const local = `${machine.folder("state")}/created-paths`;
  if (usual === local) return [usual];
  const listed = lines(usual);
  const ownFolders = [machine.home, machine.family("data"), machine.family("state")];
  if (listed.length > 0 && !listed.some((path) => ownFolders.some((own) => isInside(path, own)))) {
    return [local];
  }
  const linked = isInside(usual, machine.home) &&
    realPath(usual) !== realPath(machine.home) + usual.slice(machine.home.length);
  return linked || lstat(local) ? [local, usual] : [usual, local];
}

export function readCreatedPaths(machine: Machine): string[] {
  return createdPathsFiles(machine).flatMap(lines);
}

/** The folders that making `folder` would create, outermost first. */
export function missingFolders(folder: string): string[] {
  return lstat(folder) || dirname(folder) === folder
    ? []
    : [...missingFolders(dirname(folder)), folder];
}

/** Deepest first, so that a folder of empty folders goes too. */
export function removeIfEmpty(paths: readonly string[]): void {
  for (const path of paths.toSorted((a, b) => b.length - a.length)) {
    if (lstat(path)?.isDirectory) attempt(() => Deno.removeSync(path));
  }
}
