// One project's snapshots. docs/undo.md describes the files.
import { objectOf, parseJson } from "../../core/json.ts";
import { dirname, isInside } from "../../core/paths.ts";
import { makePrivateDirectory, readText, realPath, stat, writeAtomic } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import type { Machine } from "../../system/machine.ts";
import { readStore } from "../../system/store.ts";
import type { Settings } from "./declaration.ts";

const FORMAT = 1;
export const MEGABYTE = 2 ** 20;

export interface Store {
  readonly project: string;
  readonly folder: string;
  readonly machine: Machine;
  readonly settings: Settings;
}

export function storesFolder(machine: Machine): string {
  return `${machine.folder("state")}/snapshots`;
}

/** Where a project's store is, or would be. */
export async function locateStore(directory: string, machine: Machine, settings: Settings): Promise<Store> {
  const project = realPath(directory);
  return { project, machine, settings, folder: `${storesFolder(machine)}/${(await sha256(project)).slice(0, 16)}` };
}

/** The project of the store in `folder`, if there is one. A later release's store is refused, not guessed at. */
export function projectOf(folder: string): string | undefined {
  const { format, project } = objectOf(parseJson(readText(`${folder}/store.json`)));
  if (typeof format === "number" && format > FORMAT) {
    throw new Error(`The snapshots in ${folder} have format ${format}, and this release reads ${FORMAT}: upgrade it`);
  }
  return typeof project === "string" ? project : undefined;
}

/** Makes the store if it is missing. Every step can be repeated, so it needs no lock and survives a kill. */
export function ensureStore({ folder, project, machine }: Store): void {
  if (projectOf(folder)) return;
  for (const name of ["objects", "refs"]) makePrivateDirectory(`${folder}/git/${name}`);
  writeAtomic(`${folder}/git/HEAD`, "ref: refs/heads/unused\n");
  // These outrank the project's .gitattributes, so git stores the bytes that are on disk and runs no filter.
  writeAtomic(`${folder}/git/info/attributes`, "* -text -filter -ident -working-tree-encoding\n");
  const core = {
    repositoryFormatVersion: 0,
    fileMode: machine.os !== "windows",
    protectNTFS: machine.os === "windows",
    ignoreCase: ignoresCase(folder),
    longPaths: true,
  };
  writeAtomic(`${folder}/git/config`, `[core]\n${Object.entries(core).map((pair) => pair.join(" = ")).join("\n")}\n`);
  writeAtomic(`${folder}/store.json`, JSON.stringify({ format: FORMAT, project }));
}

export function ignoresCase(folder: string): boolean {
  return stat(`${folder}/git/head`) !== undefined;
}

/** The home folder, and all that holds it, is never walked. */
export function isWalkable({ project, machine }: Store): boolean {
  return dirname(project) !== project && !project.endsWith("/") && !isInside(realPath(machine.home), project);
}

/** One of the store's working notes. They can all be rebuilt, so a damaged one counts as missing. */
export function readNote<T>({ folder }: Store, name: string): T | undefined {
  const note = readStore(`${folder}/${name}.json`);
  return note.format === FORMAT ? note as T : undefined;
}

export function writeNote<T extends object>({ folder }: Store, name: string, note: T): void {
  writeAtomic(`${folder}/${name}.json`, JSON.stringify({ format: FORMAT, ...note }));
}

/** A store names a file relative to the project, or absolutely when it lies outside. */
export function keyOf({ project }: Store, path: string): string {
  return isInside(path, project) ? path.slice(project.replace(/\/$/, "").length + 1) : path;
}

export function pathOf({ project }: Store, key: string): string {
  return isOutside(key) ? key : `${project.replace(/\/$/, "")}/${key}`;
}

export function isOutside(key: string): boolean {
  return Deno.build.os === "windows" ? /^([A-Za-z]:)?\//.test(key) : key.startsWith("/");
}

/** Whether `key` is `folder` or lies in it. The project itself has the empty key. */
export function isUnder(key: string, folder: string): boolean {
  return folder === "" ? !isOutside(key) : isInside(key, folder);
}

/** The folders above a key, outermost first. */
export function parentsOf(key: string): string[] {
  const parents: string[] = [];
  for (let at = key.indexOf("/", 1); at > 0; at = key.indexOf("/", at + 1)) parents.push(key.slice(0, at));
  return parents;
}
