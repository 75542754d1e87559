// The user's pattern files keep their last good version in force while they are broken, as manifests do.
import type { Machine } from "../../system/machine.ts";
import { readStore, updateStore } from "../../system/store.ts";

interface Stored {
  version: 1;
  /** Path to text. */
  files: Record<string, string>;
}

export class LastGood {
  readonly #path: string;
  #files?: Record<string, string>;

  /** With `dry`, nothing is written. */
  constructor(machine: Machine, private readonly dry: boolean) {
    this.#path = `${machine.folder("state")}/last-good-patterns.json`;
  }

  textOf(file: string): string {
    const text = (this.#files ??= readStore<Stored>(this.#path).files ?? {})[file];
    return typeof text === "string" ? text : "";
  }

  keep(file: string, text: string): void {
    if (this.dry || this.textOf(file) === text) return;
    updateStore<Stored, void>(this.#path, (stored) => {
      Object.assign(stored, { version: 1, files: { ...stored.files, [file]: text } });
    });
  }
}
