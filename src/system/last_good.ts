import { lookUp } from "../core/json.ts";
import { basename, dirname } from "../core/paths.ts";
import { attempt, lstat } from "./files.ts";
import { brokenLinkAt } from "./links.ts";
import type { Machine } from "./machine.ts";
import { readStore, updateStore } from "./store.ts";

interface Stored {
  version: 1;
  /** Path to text. */
  files: Record<string, string>;
}

/** A file that cannot be looked at, or that lies behind a broken link, may still be there. */
function isDeleted(file: string): boolean {
  return attempt(() => !lstat(file) && !brokenLinkAt(file)) ?? false;
}

/**
 * The last good text of each of the user's files, which stays in force while the file is broken.
 */
export class LastGood {
  readonly #path: string;
  readonly #before: Readonly<Record<string, unknown>>;
  readonly #sound: Record<string, string> = {};

  /** `store` is a file in the state folder. */
  constructor(machine: Machine, store = "last-good.json") {
    this.#path = `${machine.folder("state")}/${store}`;
    this.#before = readStore<Stored>(this.#path).files ?? {};
  }

  textOf(file: string): string | undefined {
    const text = lookUp(this.#before, file);
    return typeof text === "string" ? text : undefined;
  }

  /** The files of a folder that have a last good version, for when it cannot be listed. */
  namesIn(folder: string): string[] {
    const files = Object.keys(this.#before).filter((file) => dirname(file) === folder);
    return files.map((file) => basename(file)).sort();
  }

  keep(file: string, text: string): void {
    this.#sound[file] = text;
  }

  save(): void {
    updateStore<Stored, void>(this.#path, (stored) => {
      const all = Object.entries({ ...stored.files, ...this.#sound });
      const kept = all.filter(([file]) => !isDeleted(file));
      if (kept.length > 0 || stored.files) {
        Object.assign(stored, { version: 1, files: Object.fromEntries(kept) });
      }
    });
  }
}
