// What `snapshots` and `undo` share: finding the project's snapshots, and naming one to the user.
import { type Catalog, factsOf, findStore, openCatalog, SHORT_ID } from "../builtins/snapshots/catalog.ts";
import type { Settings } from "../builtins/snapshots/declaration.ts";
import type { Snapshot } from "../builtins/snapshots/plan.ts";
import { placeOf } from "../builtins/snapshots/record.ts";
import { keyOf, type Store } from "../builtins/snapshots/store.ts";
import { resolvePath } from "../core/paths.ts";
import { loadDirectory } from "../directory/load.ts";
import { realPath } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { findProject } from "../system/project.ts";
import type { Command } from "./command.ts";
import { printable } from "./terminal.ts";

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

export async function chooseCatalog({ session, project: folder = "." }: Choice, machine: Machine): Promise<Catalog> {
  const directory = realPath(typed(folder, machine));
  const project = findProject(directory, machine);
  const settings = (await loadDirectory(machine, project)).config.builtins.snapshots as Settings;
  return await openCatalog(await findStore({ directory, project }, machine, settings), session);
}

/** Undefined for no paths. */
export function choosePaths(paths: string[], store: Store): string[] | undefined {
  if (paths.includes("")) throw new Error('A path is empty. For the whole project, give "."');
  const keyFor = (path: string): string => realPath(path) === store.project ? "" : keyOf(store, placeOf(path));
  return paths.length > 0 ? paths.map((path) => keyFor(typed(path, store.machine))) : undefined;
}

export function oneLine(text: string): string {
  return printable(text).replaceAll("\n", "\\n");
}

export function files(count: number): string {
  return `${count} ${count === 1 ? "file" : "files"}`;
}

export function ago(time: number): string {
  const seconds = Math.max(0, (Date.now() - time) / 1000);
  const units = [[86400, "d"], [3600, "h"], [60, "min"]] as const;
  const [size, unit] = units.find(([size]) => seconds >= size) ?? [1, "s"];
  return `${Math.floor(seconds / size)} ${unit} ago`;
}

export function describeSnapshot(snapshot: Snapshot): string {
  const { id, time, harness, session, call } = factsOf(snapshot);
  const details = [id.slice(0, SHORT_ID), ago(time), harness, session && `session ${session}`].filter(Boolean);
  return oneLine(`${call} (${details.join(", ")})`);
}

export function jsonOf(snapshot: Snapshot) {
  const facts = factsOf(snapshot);
  return { ...facts, time: new Date(facts.time).toISOString() };
}
