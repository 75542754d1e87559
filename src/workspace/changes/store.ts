// One project's snapshots. docs/undo.md describes the files.
import { objectOf, parseJson } from "../../core/json.ts";
import { dirname, isInside } from "../../core/paths.ts";
import {
  attempt,
  listDirectory,
  makePrivateDirectory,
  readText,
  realPath,
  stat,
  writeAtomic,
} from "../../system/files.ts";
import { fingerprint } from "../../system/hash.ts";
import type { Machine } from "../../system/machine.ts";
import { readStore } from "../../system/store.ts";
import type { SnapshotSettings as Settings } from "./settings.ts";

const FORMAT = 1;
export const MEGABYTE = 2 ** 20;

export interface Store {
  readonly project: string;
  readonly folder: string;
  readonly machine: Machine;
  readonly settings: Settings;
}

/** The base that new snapshots use. */
export interface CurrentBase {
  readonly id: string;
  readonly rules: string;
  readonly ruleFiles: string[];
  /** Files that are looked at on every call, whatever git reports. */
  readonly watched: string[];
  /** Git rereads files as young as the index, until the index is written again after this time. */
  readonly settlesAt?: number;
}

export const indexOf = ({ folder }: Store, id: string): string => `${folder}/indexes/${id}`;
export const rulesFileOf = (store: Store, id: string): string => `${indexOf(store, id)}.rules`;

export function storesFolder(machine: Machine): string {
  return `${machine.folder("state")}/snapshots`;
}

/** Where a project's store is, or would be. */
export function locateStore(directory: string, machine: Machine, settings: Settings): Store {
  const project = realPath(directory);
  return { project, machine, settings, folder: `${storesFolder(machine)}/${fingerprint(project)}` };
}

/**
 * The store of a session's project. A repository of dotfiles makes the home folder the project of
 * every folder in it, so there the session's first folder gets a store of its own.
 */
export function sessionStore(
  { startDirectory, cwd }: { startDirectory?: string; cwd: string },
  { project, machine, settings }: Omit<Store, "folder">,
): Store {
  const store = locateStore(project, machine, settings);
  const folder = startDirectory || cwd;
  const isDotfiles = !isWalkable(store) && stat(`${project}/.git`) && isInside(folder, project);
  return isDotfiles ? locateStore(folder, machine, settings) : store;
}

/** Every store that this release can read. */
export function allStores(machine: Machine, settings: Settings): Store[] {
  return listDirectory(storesFolder(machine)).flatMap(({ name }) => {
    const folder = `${storesFolder(machine)}/${name}`;
    const project = attempt(() => projectOf(folder));
    return project ? [{ project, folder, machine, settings }] : [];
  });
}

/** The project of the store in `folder`, if there is one. A later release's store is refused, not guessed at. */
export function projectOf(folder: string): string | undefined {
  const { format, project } = objectOf(parseJson(readText(`${folder}/store.json`)));
  if (typeof format === "number" && format > FORMAT) {
    throw new Error(
      `The snapshots in ${folder} have format ${format}, and this release reads ${FORMAT}: upgrade it`,
    );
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
  writeAtomic(
    `${folder}/git/config`,
    `[core]\n${Object.entries(core).map((pair) => pair.join(" = ")).join("\n")}\n`,
  );
  writeAtomic(`${folder}/store.json`, JSON.stringify({ format: FORMAT, project }));
}

export function ignoresCase(folder: string): boolean {
  return stat(`${folder}/git/head`) !== undefined;
}

/** The home folder, and all that holds it, is never walked. */
export function isWalkable({ project, machine }: Store): boolean {
  return dirname(project) !== project && !project.endsWith("/") &&
    !isInside(realPath(machine.home), project);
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
  return isOutside(key) ? key : key ? `${project.replace(/\/$/, "")}/${key}` : project;
}

/** The real path of a file, or of a link rather than its target. */
export function placeOf(path: string): string {
  const cut = path.lastIndexOf("/");
  return cut > 0 ? realPath(path.slice(0, cut)).replace(/\/$/, "") + path.slice(cut) : path;
}

export function isOutside(key: string): boolean {
  return Deno.build.os === "windows" ? /^([A-Za-z]:)?\//.test(key) : key.startsWith("/");
}

/** Whether `key` is `folder` or lies in it. The project itself has the empty key. */
function isUnder(key: string, folder: string): boolean {
  return folder === "" ? !isOutside(key) : isInside(key, folder);
}

/** Whether `key` is under one of the keys that the user named, if any were. */
export function isWithin(key: string, paths?: readonly string[]): boolean {
  return paths?.some((path) => isUnder(key, path)) ?? true;
}

/** The folders above a key, outermost first. */
export function parentsOf(key: string): string[] {
  const parents: string[] = [];
  for (let at = key.indexOf("/", 1); at > 0; at = key.indexOf("/", at + 1)) {
    parents.push(key.slice(0, at));
  }
  return parents;
}
