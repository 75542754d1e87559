// Trust is a copy of a project's hooks. That copy runs, whatever the work tree holds later.
import { isObject, messageOf, objectOf, parseJson, textOf } from "../../core/json.ts";
import { attempt, listDirectory, remove, stat, withLock, writeAtomic } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import type { Machine } from "../../system/machine.ts";
import { repositoryOf } from "../../system/project.ts";
import type { Problem } from "../directory.ts";
import { Reader } from "../reader.ts";
import { gatherProjectFiles, type ProjectFile } from "./gather.ts";

export interface Trust {
  /** The folder that mirrors the project. */
  readonly copy: string;
  /** Path in the project, to the hash of what was trusted. */
  readonly files: Readonly<Record<string, string>>;
}

export interface Change {
  readonly path: string;
  readonly kind: "added" | "changed" | "removed";
}

/** One for a repository and all its work trees. */
async function trustFolder(project: string, machine: Machine): Promise<string> {
  return `${machine.folder("state")}/trust/${
    (await sha256(repositoryOf(project, machine))).slice(0, 32)
  }`;
}

async function hashesOf(files: ReadonlyMap<string, ProjectFile>): Promise<Record<string, string>> {
  return Object.fromEntries(
    await Promise.all([...files].map(async ([path, { bytes }]) => [path, await sha256(bytes)])),
  );
}

export async function readTrust(
  project: string,
  machine: Machine,
  reader = new Reader(),
): Promise<Trust | undefined> {
  const folder = await trustFolder(project, machine);
  const { copy, files } = objectOf(parseJson(attempt(() => reader.text(`${folder}/trust.json`))));
  return textOf(copy) && isObject(files)
    ? { copy: `${folder}/${copy}`, files: files as Trust["files"] }
    : undefined;
}

export async function changesSince(
  trust: Trust | undefined,
  files: ReadonlyMap<string, ProjectFile>,
): Promise<Change[]> {
  const [before, now] = [trust?.files ?? {}, await hashesOf(files)];
  return Object.keys({ ...before, ...now }).sort().filter((path) => before[path] !== now[path])
    .map((path) => ({ path, kind: !before[path] ? "added" : !now[path] ? "removed" : "changed" }));
}

export async function grantTrust(
  project: string,
  machine: Machine,
  files: ReadonlyMap<string, ProjectFile>,
): Promise<void> {
  const folder = await trustFolder(project, machine);
  const hashes = await hashesOf(files);
  const copy = (await sha256(JSON.stringify(hashes))).slice(0, 12);
  const previous = (await readTrust(project, machine))?.copy;
  withLock(`${folder}/.lock`, () => {
    for (const [path, { bytes, executable }] of files) {
      writeAtomic(`${folder}/${copy}/${path}`, bytes, {
        mode: executable ? 0o700 : 0o600,
        durable: true,
      });
    }
    const record = { version: 1, repository: repositoryOf(project, machine), copy, files: hashes };
    writeAtomic(`${folder}/trust.json`, `${JSON.stringify(record, null, 2)}\n`, { durable: true });
    // A hook in flight may still be reading the previous copy.
    for (const { name, isDirectory } of listDirectory(folder)) {
      if (isDirectory && name !== copy && `${folder}/${name}` !== previous) {
        remove(`${folder}/${name}`);
      }
    }
  });
}

export async function revokeTrust(project: string, machine: Machine): Promise<void> {
  const folder = await trustFolder(project, machine);
  remove(`${folder}/trust.json`);
  remove(folder);
}

/** The trusted copy, and what the user should hear when the work tree holds something else. */
export async function projectState(
  project: string,
  machine: Machine,
  reader: Reader,
): Promise<{ trust?: Trust; notice?: string; damage?: Problem }> {
  if (!project) return {};
  const trust = await readTrust(project, machine, reader);
  const lost = Object.keys(trust?.files ?? {}).find((path) =>
    !attempt(() => stat(`${trust!.copy}/${path}`))
  );
  if (lost) {
    const message = "its trusted copy is gone, so it does not run. Run `nxthooks trust`";
    return { trust, damage: { file: `${project}/${lost}`, severity: "error", message } };
  }
  try {
    if (
      (await changesSince(trust, await gatherProjectFiles(project, machine, reader))).length === 0
    ) return { trust };
  } catch (error) {
    return {
      trust,
      notice: `[nxthooks] This project's hooks (.nxt) cannot be read: ${messageOf(error)}.`,
    };
  }
  const state = trust
    ? "have changed since you trusted them. The trusted copy still runs"
    : "are not trusted, so they do not run";
  return {
    trust,
    notice: `[nxthooks] This project's hooks (.nxt) ${state}. Review them with \`nxthooks trust\`.`,
  };
}
