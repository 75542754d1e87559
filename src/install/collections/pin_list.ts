// The collections of the user or of one project, and how they are changed.
import { stringify } from "smol-toml";
import { dirname } from "../../core/paths.ts";
import {
  parsePins,
  type Pin,
  PROJECT_PINS,
  userPinsFile,
} from "../../directory/collections/pins.ts";
import { readContents } from "../../directory/collections/contents.ts";
import {
  copyFolderOf,
  dataFolderOf,
  removeCopiesBut,
  storeCopy,
  userStore,
} from "../../directory/collections/store.ts";
import type { FileContent } from "../../directory/copies.ts";
import {
  grantTrust,
  projectStore,
  readTrust,
  trustedFiles,
} from "../../directory/project/trust.ts";
import { didYouMean } from "../../directory/validate.ts";
import {
  makePrivateDirectory,
  readText,
  realPath,
  remove,
  toBytes,
  writeAtomic,
} from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { removeIfEmpty } from "../created.ts";
import type { Fetched } from "./fetch.ts";
import { assertSound } from "./inspect.ts";

export interface PinList {
  readonly machine: Machine;
  /** Undefined for the user's own collections. */
  readonly project?: string;
  readonly file: string;
  readonly store: string;
}

const HEADER = "# Written by `nxthooks add`, `update` and `remove`.\n\n";

export async function pinListOf(machine: Machine, project?: string): Promise<PinList> {
  if (project === undefined) {
    return { machine, file: userPinsFile(machine), store: userStore(machine) };
  }
  const store = await projectStore(project, machine);
  return { machine, project, store, file: `${project}/${PROJECT_PINS}` };
}

/** Throws for a file with a mistake, since writing it again would lose what could not be read. */
export function pinsIn(text: string | undefined, file: string): Pin[] {
  if (text === undefined) return [];
  const { parts, complaints } = parsePins(text);
  const mistake = complaints.find(({ severity }) => severity === "error");
  if (mistake) throw new Error(`${file}: ${mistake.message}`);
  return [...parts.values()];
}

export function readPins({ file }: PinList): Pin[] {
  return pinsIn(readText(file), file);
}

/** The pins that run. For a project they are those of its trusted copy. */
export async function pinsInForce(list: PinList): Promise<Pin[]> {
  if (list.project === undefined) return readPins(list);
  const trust = await readTrust(list.project, list.machine);
  const text = trust && readText(`${trust.copy}/${PROJECT_PINS}`);
  return [...text ? parsePins(text).parts.values() : []];
}

/** Stores a collection's files and loads its hooks, which throws where one does not load. */
export async function installFiles(fetched: Fetched, { store, machine }: PinList): Promise<void> {
  const { pin, files } = fetched;
  await storeCopy(pin, files, store);
  const root = await copyFolderOf(pin, store);
  const contents = await readContents(root, { pin, machine, loadsTyped: true });
  assertSound(fetched, contents, root);
  const data = dataFolderOf(pin, machine);
  const keepsData = contents.hooks.some(({ entry }) =>
    Object.values(entry.env ?? {}).includes(data)
  );
  if (keepsData) makePrivateDirectory(data);
}

/** Gives `name` this pin, or none. In a project, that one change is also trusted. */
export async function setPin(list: PinList, name: string, pin: Pin | undefined): Promise<void> {
  const changed = (pins: readonly Pin[]): Pin[] =>
    [...pins.filter((other) => other.name !== name), ...pin ? [pin] : []]
      .sort((a, b) => a.name < b.name ? -1 : 1);
  const before = await pinsInForce(list);
  writePins(list, textOfPins(changed(readPins(list))));
  if (list.project !== undefined) await trustPins(list.project, changed(before), list.machine);
  // A hook that is running may still read the copy that an update replaces.
  await removeCopiesBut([...changed(before), ...pin ? before : []], list.store);
}

function textOfPins(pins: readonly Pin[]): string | undefined {
  return pins.length > 0 ? `${HEADER}${stringify({ collection: pins }).trim()}\n` : undefined;
}

function writePins({ file, project }: PinList, text: string | undefined): void {
  if (text === undefined) {
    remove(file);
    if (project) removeIfEmpty([dirname(file)]);
    return;
  }
  if (project) Deno.mkdirSync(dirname(file), { recursive: true });
  writeAtomic(realPath(file), text, { mode: project ? 0o644 : 0o600, durable: true });
}

/** The rest of the trusted copy stays as it is, so nothing that waits for review slips in. */
async function trustPins(project: string, pins: readonly Pin[], machine: Machine): Promise<void> {
  const trust = await readTrust(project, machine);
  const files = new Map<string, FileContent>(trust ? trustedFiles(trust) : []);
  const text = textOfPins(pins);
  if (text === undefined) files.delete(PROJECT_PINS);
  else files.set(PROJECT_PINS, { bytes: toBytes(text), executable: false });
  if (trust || files.size > 0) await grantTrust(project, machine, files);
}

export interface ListedPin {
  readonly pin: Pin;
  readonly list: PinList;
}

/** The user's pins and then the project's. With a name, those that have it, or an error. */
export async function findPins(
  name: string | undefined,
  machine: Machine,
  { project, projectOnly }: { project: string; projectOnly?: boolean },
): Promise<ListedPin[]> {
  const lists = [await pinListOf(machine, project)];
  if (!projectOnly) lists.unshift(await pinListOf(machine));
  const all = lists.flatMap((list) => readPins(list).map((pin) => ({ pin, list })));
  if (name === undefined) return all;
  const named = all.filter(({ pin }) => pin.name === name);
  if (named.length > 0) return named;
  const hint = all.length > 0 ? didYouMean(name, all.map(({ pin }) => pin.name)) : "There are none";
  throw new Error(`no collection is called "${name}". ${hint}`);
}
