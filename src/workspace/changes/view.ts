// A snapshot as it is read back: what each path held.
import { type Entry, isLeftOut } from "./disk.ts";
import { parentsOf } from "./keys.ts";

export type Files = ReadonlyMap<string, Entry>;

export interface LoadedBase {
  readonly files: Files;
  readonly modes: ReadonlyMap<string, number>;
  readonly rules: string;
}

interface Details {
  /** It looked at the whole project. */
  readonly complete?: boolean;
  readonly listsIgnored?: boolean;
  readonly folders?: ReadonlyMap<string, number>;
}

export const NO_BASE: LoadedBase = { files: new Map(), modes: new Map(), rules: "" };

/** A snapshot's files: those of a base, and those that it lists itself. */
export class View {
  constructor(readonly base: LoadedBase, readonly own: Files, readonly details: Details = {}) {}

  static of(files: Iterable<[string, Entry]>): View {
    return new View(NO_BASE, new Map(files));
  }

  /** The same view, but for these files. */
  with(files: Iterable<[string, Entry]>): View {
    return new View(this.base, new Map([...this.own, ...files]), this.details);
  }

  /** Undefined where the snapshot has nothing to say: the file was absent, or out of its sight. */
  get(key: string): Entry | undefined {
    if (this.own.has(key)) return this.own.get(key);
    return this.base.files.get(key) ?? this.skippedFolderAround(key, { ignored: false });
  }

  skippedFolderAround(key: string, { ignored }: { ignored: boolean }): Entry | undefined {
    return parentsOf(key).map((parent) => this.own.get(parent)).find((entry) =>
      Boolean(entry?.ignored) === ignored && isLeftOut(entry) && !entry.stamp
    );
  }

  keys(): Set<string> {
    return new Set([...this.base.files.keys(), ...this.own.keys()]);
  }

  /** Every key at which the two may differ. */
  keysAgainst(other: View): Set<string> {
    return this.base === other.base
      ? new Set([...this.own.keys(), ...other.own.keys()])
      : new Set([...this.keys(), ...other.keys()]);
  }

  folderMode(key: string): number | undefined {
    return this.details.folders?.get(key) ?? this.base.modes.get(key);
  }
}
