// Trust is a copy of a project's hooks. That copy runs, whatever the work tree holds later.
import { isObject, messageOf, objectOf, parseJson, textOf } from "../../core/json.ts";
import {
  attempt,
  listDirectory,
  readBytes,
  remove,
  stat,
  withLock,
  writeAtomic,
} from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import type { Machine } from "../../system/machine.ts";
import { repositoryOf } from "../../system/project.ts";
import { STORE_FOLDER } from "../collections/store.ts";
import {
  type Copy,
  differencesFrom,
  type FileDifference,
  type Files,
  hashesOf,
  isLitter,
  missingFileOf,
  sortedByPath,
  writeFiles,
} from "../copies.ts";
import type { Problem } from "../directory.ts";
import { Reader } from "../reader.ts";
import { gatherProjectFiles, type ProjectFiles } from "./gather.ts";

export interface Trust extends Copy {
  /** The folder that holds the copies of the project's collections. */
  readonly store: string;
  /** False for a record of version 1, which has only the helpers that a script names. */
  readonly hasWholeFolders: boolean;
}

export interface ProjectState {
  readonly trust?: Trust;
  /** What to tell the user while the work tree holds other hooks than the trusted ones. */
  readonly notice?: string;
  readonly damage?: Problem;
}

/** The folder of the trust record, which all work trees of a repository share. */
async function trustFolder(project: string, machine: Machine): Promise<string> {
  const id = (await sha256(repositoryOf(project, machine))).slice(0, 32);
  return `${machine.folder("state")}/trust/${id}`;
}

export async function projectStore(project: string, machine: Machine): Promise<string> {
  return `${await trustFolder(project, machine)}/${STORE_FOLDER}`;
}

export async function readTrust(
  project: string,
  machine: Machine,
  reader = new Reader(),
): Promise<Trust | undefined> {
  const folder = await trustFolder(project, machine);
  const record = objectOf(parseJson(attempt(() => reader.text(`${folder}/trust.json`))));
  if (!textOf(record.copy) || !isObject(record.files)) return undefined;
  const files = Object.entries(record.files).filter(([path]) => !isLitter(path));
  return {
    copy: `${folder}/${record.copy}`,
    files: Object.fromEntries(files) as Trust["files"],
    store: `${folder}/${STORE_FOLDER}`,
    hasWholeFolders: record.version !== 1,
  };
}

export function trustedFiles({ copy, files }: Trust): Files {
  return new Map(
    Object.keys(files).map((path) => {
      const bytes = readBytes(`${copy}/${path}`);
      if (!bytes) throw new Error(`the trusted copy of ${path} is gone. Run \`nxthooks trust\``);
      const executable = ((stat(`${copy}/${path}`)?.mode ?? 0) & 0o100) !== 0;
      return [path, { bytes, executable }];
    }),
  );
}

export async function grantTrust(project: string, machine: Machine, files: Files): Promise<void> {
  const folder = await trustFolder(project, machine);
  const hashes = await hashesOf(sortedByPath(files));
  const copy = (await sha256(JSON.stringify(hashes))).slice(0, 12);
  // A hook that is running may still read the previous copy.
  const previous = (await readTrust(project, machine))?.copy;
  const kept = [`${folder}/${copy}`, `${folder}/${STORE_FOLDER}`, previous];
  withLock(`${folder}/.lock`, () => {
    writeFiles(`${folder}/${copy}`, files);
    const record = { version: 2, repository: repositoryOf(project, machine), copy, files: hashes };
    writeAtomic(`${folder}/trust.json`, `${JSON.stringify(record, null, 2)}\n`, { durable: true });
    for (const { name, isDirectory } of listDirectory(folder)) {
      if (isDirectory && !kept.includes(`${folder}/${name}`)) remove(`${folder}/${name}`);
    }
  });
}

export async function revokeTrust(project: string, machine: Machine): Promise<void> {
  const folder = await trustFolder(project, machine);
  remove(`${folder}/trust.json`);
  remove(folder);
}

/** The differences that call for a review. An upgrade of nxthooks alone makes none. */
async function unreviewed(
  trust: Trust | undefined,
  files: ProjectFiles,
): Promise<FileDifference[]> {
  const differences = await differencesFrom(trust, files);
  if (!trust || trust.hasWholeFolders) return differences;
  return differences.filter(({ path, kind }) => kind !== "added" || !files.get(path)?.isNeighbour);
}

export async function projectState(
  project: string,
  machine: Machine,
  reader: Reader,
): Promise<ProjectState> {
  if (!project) return {};
  const trust = await readTrust(project, machine, reader);
  const lost = trust && missingFileOf(trust);
  if (lost) {
    const message = "its trusted copy is gone, so it does not run. Run `nxthooks trust`";
    return { trust, damage: { file: `${project}/${lost}`, severity: "error", message } };
  }
  const subject = "[nxthooks] This project's hooks (.nxt)";
  try {
    const files = await gatherProjectFiles(project, machine, reader);
    if ((await unreviewed(trust, files)).length === 0) return { trust };
  } catch (error) {
    return { trust, notice: `${subject} cannot be read: ${messageOf(error)}.` };
  }
  const state = trust
    ? "have changed since you trusted them. The trusted copy still runs"
    : "are not trusted, so they do not run";
  return { trust, notice: `${subject} ${state}. Review them with \`nxthooks trust\`.` };
}
