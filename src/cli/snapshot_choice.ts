// What `snapshots` and `undo` share: finding the project's snapshots, and the one that the user means.
import {
  type Catalog,
  findSnapshot,
  findStore,
  openCatalog,
} from "../builtins/snapshots/catalog.ts";
import type { Settings } from "../builtins/snapshots/declaration.ts";
import type { Snapshot } from "../builtins/snapshots/plan.ts";
import { keyOf, pathOf, placeOf } from "../workspace/changes/store.ts";
import { resolvePath } from "../core/paths.ts";
import { loadDirectory } from "../directory/load.ts";
import { lstat, realPath } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { findProject } from "../system/project.ts";
import type { Command } from "./command.ts";

export interface Choice {
  readonly session?: string;
  readonly project?: string;
  readonly json?: boolean;
}

export function withChoice(command: Command): Command {
  return command
    .option("--session <id>", "only this session's snapshots")
    .option("--project <folder>", "the project (default: the one around the current folder)")
    .option("--json", "print JSON");
}

function typed(path: string, machine: Machine): string {
  return resolvePath(path, { ...machine, cwd: realPath(Deno.cwd()) });
}

export async function chooseCatalog(
  { session, project: folder = "." }: Choice,
  machine: Machine,
): Promise<Catalog> {
  const directory = realPath(typed(folder, machine));
  const project = findProject(directory, machine);
  const settings = (await loadDirectory(machine, project)).config.builtins.snapshots as Settings;
  return await openCatalog(findStore({ directory, project }, machine, settings), session);
}

/** Reads `[snapshot] [paths...]`. `paths` are keys, and undefined when there are none. */
export function chooseTarget(
  catalog: Catalog,
  words: string[],
): { snapshot?: Snapshot; paths?: string[] } {
  const { store } = catalog.history;
  if (words.includes("")) throw new Error('A path is empty. For the whole project, give "."');
  const snapshot = findSnapshot(catalog, words[0] ?? "");
  const paths = words.slice(snapshot ? 1 : 0).map((word) => typed(word, store.machine))
    .map((path) => realPath(path) === store.project ? "" : keyOf(store, placeOf(path)));
  // A mistyped id must not turn the words after it into paths for some other snapshot.
  if (!snapshot && /^[0-9a-f]{4,}$/.test(words[0] ?? "") && !lstat(pathOf(store, paths[0]!))) {
    throw new Error(
      `There is no snapshot ${words[0]}. For a file of that name, write ./${words[0]}`,
    );
  }
  return { snapshot, paths: paths.length > 0 ? paths : undefined };
}
