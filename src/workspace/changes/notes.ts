// A store's working notes. All can be rebuilt, so a damaged one counts as missing.
import { remove, writeAtomic } from "../../system/files.ts";
import { readStore } from "../../system/store.ts";
import type { Entry } from "./disk.ts";
import type { SnapshotSettings } from "./settings.ts";
import { FORMAT, type Store } from "./store.ts";

/** The base that new snapshots use. */
export interface CurrentBase {
  readonly id: string;
  readonly rules: string;
  readonly ruleFiles: string[];
  /** Files that are looked at on every call, whatever git reports. */
  readonly watched: string[];
  /** The repositories inside the project. */
  readonly nested: string[];
  /** Folders and files that are skipped, because the project would not fit with them. */
  readonly tooLarge: string[];
  /** Git rereads files as young as the index, until the index is written again after this time. */
  readonly settlesAt?: number;
}

/** Files with stamps, which spare us reading the same content again. */
export type Stamped = [key: string, known: { entry: Entry; stamp?: string }][];

/** The last look at the whole project. */
export interface Seen {
  readonly base: string;
  readonly state: string;
  readonly files: Stamped;
  readonly ignored?: Stamped;
}

/** One stored content of a large file, and the room that it takes. */
export interface Version {
  readonly key: string;
  readonly blob: string;
  readonly bytes: number;
}

export interface Space {
  /** The store's size after the last expiry, and what has been added since. */
  readonly measured: number;
  readonly added: number;
  /** Those that only one file refers to, and that can be deleted without git. Oldest first. */
  readonly versions: Version[];
  /** The last file that lost versions. */
  readonly thinned?: string;
}

interface Notes {
  base: CurrentBase;
  seen: Seen;
  space: Space;
  /** For each repository, its last state and the stamp of git's files at that time. */
  git: {
    readonly known: [tree: string, known: { state: string; stamp?: string }][];
    readonly problem?: string;
  };
  /** While it exists, calls do not wait for the project, and the background stores it. */
  slow: { readonly reason: string; readonly retryAt: number };
  /** When the whole project was last looked at, or the background was asked to. */
  looked: { readonly at: number };
  /** When the background was last started, and its settings: each store expires by its own. */
  tended: { readonly at: number; readonly settings: SnapshotSettings };
  /** The last expiry. */
  swept: { readonly at: number };
}

export function readNote<Name extends keyof Notes>(
  { folder }: Store,
  name: Name,
): Notes[Name] | undefined {
  const note = readStore(`${folder}/${name}.json`);
  return note.format === FORMAT ? note as unknown as Notes[Name] : undefined;
}

export function writeNote<Name extends keyof Notes>(
  { folder }: Store,
  name: Name,
  note: Notes[Name],
): void {
  writeAtomic(`${folder}/${name}.json`, JSON.stringify({ format: FORMAT, ...note }));
}

export function removeNote({ folder }: Store, name: keyof Notes): void {
  remove(`${folder}/${name}.json`);
}

/** Removes the notes that refer to objects, so that the next look stores everything afresh. */
export function forgetObjects(store: Store): void {
  for (const name of ["base", "seen", "git"] as const) removeNote(store, name);
}

/** A base that lists no nested repositories is from an earlier release, and is built anew. */
export function currentBase(store: Store): CurrentBase | undefined {
  const base = readNote(store, "base");
  return base?.nested ? base : undefined;
}

/** Whether `ms` have passed since `time`. A time from a clock that was ahead counts as long ago. */
export function hasPassed(store: Store, time: number | undefined, ms: number): boolean {
  return time === undefined || Math.abs(store.now() - time) >= ms;
}
