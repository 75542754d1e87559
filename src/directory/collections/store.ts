// The copies that collections run from. A copy is named after its pin, and never changes.
import { isObject } from "../../core/json.ts";
import { namesIn, remove, writeAtomic } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import type { Machine } from "../../system/machine.ts";
import { readStore } from "../../system/store.ts";
import { type Copy, type Files, hashesOf, missingFileOf, writeFiles } from "../copies.ts";
import { contentKeyOf, type Pin } from "./pins.ts";

export const STORE_FOLDER = "collections";
const MAX_OPEN_FILES = 64;

/** The store of the user's collections. A project has its own, beside its trusted copy. */
export function userStore(machine: Machine): string {
  return `${machine.folder("state")}/${STORE_FOLDER}`;
}

/** Where a plugin's hooks keep what must outlast an update. */
export function dataFolderOf({ name }: Pin, machine: Machine): string {
  return `${machine.folder("state")}/hook-data/${STORE_FOLDER}/${name}`;
}

export async function copyFolderOf(pin: Pin, store: string): Promise<string> {
  return `${store}/${(await sha256(contentKeyOf(pin))).slice(0, 32)}`;
}

/** The pin's copy, unless it was never fetched or has lost a file. */
export async function findCopy(pin: Pin, store: string): Promise<Copy | undefined> {
  const folder = await copyFolderOf(pin, store);
  const { files } = readStore<Copy>(`${folder}.json`);
  if (!isObject(files)) return undefined;
  const copy = { copy: folder, files };
  return missingFileOf(copy) ? undefined : copy;
}

/** The list of files is written last, so a copy that was cut short does not count. */
export async function storeCopy(pin: Pin, files: Files, store: string): Promise<void> {
  const folder = await copyFolderOf(pin, store);
  writeFiles(folder, files, { durable: false });
  await flush([...files.keys()].map((path) => `${folder}/${path}`));
  const list = JSON.stringify({ version: 1, files: await hashesOf(files) });
  writeAtomic(`${folder}.json`, list, { durable: true });
}

/** Waits until files are on the disk. Side by side, many of them share one wait. */
async function flush(paths: readonly string[]): Promise<void> {
  for (let first = 0; first < paths.length; first += MAX_OPEN_FILES) {
    await Promise.all(
      paths.slice(first, first + MAX_OPEN_FILES).map(async (path) => {
        const file = Deno.openSync(path, { write: true });
        await file.sync().finally(() => file.close());
      }),
    );
  }
}

export async function removeCopiesBut(kept: readonly Pin[], store: string): Promise<void> {
  const folders = await Promise.all(kept.map((pin) => copyFolderOf(pin, store)));
  for (const name of namesIn(store)) {
    if (!folders.includes(`${store}/${name.replace(/\.json$/, "")}`)) remove(`${store}/${name}`);
  }
}
