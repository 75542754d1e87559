// The store's history: one JSON line for each thing that happened.
import { isObject, parseJson } from "../../core/json.ts";
import {
  attempt,
  openPrivate,
  readText,
  toText,
  withLock,
  writeAll,
  writeAtomic,
} from "../../system/files.ts";
import type { Entries, FolderModes } from "./disk.ts";
import type { GitStates } from "./git_state.ts";
import type { Reach } from "./reach.ts";
import type { Store } from "./store.ts";

/** What was on disk when a line was written. An edit tool's call has only `named`. */
export interface DiskState {
  /** The id of the project's `State`. */
  readonly state?: string;
  /** Why the project was not stored. `state` is then an earlier one, if any. */
  readonly partial?: string;
  readonly git?: GitStates;
  /** The files that the call names, wherever they are. */
  readonly named?: Entries;
  /** The permissions of the folders that it names, and of those in and around them. */
  readonly folders?: FolderModes;
}

/**
 * `before`, `session` and `undo` are snapshots. `asked`, `after` and `amended` belong to a call,
 * and `done` to an undo. `prompt` and `stop` bound a turn, and `look` is the background's.
 */
export type Kind =
  | "before"
  | "session"
  | "undo"
  | "asked"
  | "after"
  | "amended"
  | "done"
  | "prompt"
  | "stop"
  | "look";

export interface Line extends DiskState {
  readonly kind: Kind;
  /** A call or an undo that spans several stores has the same id in each. */
  readonly id: string;
  readonly time: number;
  readonly harness?: string;
  readonly session?: string;
  readonly tool?: string;
  /** Programs, sub-commands, flags and paths, and never a value. */
  readonly title?: string;
  /** What an earlier release kept in place of `title`. A command's may hold a value. */
  readonly summary?: string;
  /** The id of the snapshot that this line belongs to. */
  readonly of?: string;
  /** The harness's id for the call, or the id of the undo that is done. */
  readonly call?: string;
  /** Of the call's text. It pairs the lines of a call that has no id. */
  readonly digest?: string;
  readonly reach?: Reach;
  /** One of its commands is known to change git's state. */
  readonly usesGit?: true;
  /** Paths that a command reads, so that what it makes may be a copy of them. */
  readonly reads?: string[];
  /** The other projects in whose stores it is recorded. */
  readonly also?: string[];
  /** In such another store: the project of the session, whose store knows the turns. */
  readonly home?: string;
  /** The call was not yet running at this time, where the harness says how long it ran. */
  readonly ranAfter?: number;
  /** An undo's work: what it writes, the snapshots that it reverts, and its paths, if any. */
  readonly result?: Entries;
  readonly resultFolders?: [key: string, mode: number | null][];
  readonly undoes?: string[];
  readonly paths?: string[];
}

/** A line that holds the whole project as it was then. */
export function isWhole({ state, partial }: DiskState): boolean {
  return state !== undefined && !partial;
}

export function newId(): string {
  return crypto.randomUUID().slice(-10);
}

const RECENT_BYTES = 32 * 1024;

const logOf = ({ folder }: Store): string => `${folder}/log.jsonl`;
/** The line break comes first, so a line that a kill or a full disk cut short spoils no other. */
const textOf = (line: Line): string => `\n${JSON.stringify(line)}`;

export function append(
  store: Store,
  facts: Omit<Line, "id"> & { id?: string },
  { durable = false }: { durable?: boolean } = {},
): Line {
  const line = { id: facts.id ?? newId(), ...facts };
  withLock(`${store.folder}/log.lock`, () => {
    const file = openPrivate(logOf(store), { append: true });
    try {
      writeAll(file, textOf(line));
      if (durable) file.syncSync();
    } finally {
      file.close();
    }
  });
  return line;
}

/** Oldest first. */
export function readLog(store: Store): Line[] {
  return parseLines(readText(logOf(store)) ?? "");
}

/** The end of the log if that `isEnough`, which it mostly is, and otherwise all of it. */
export function readRecentLog(store: Store, isEnough: (lines: Line[]) => boolean): Line[] {
  const recent = parseLines(attempt(() => readEnd(logOf(store))) ?? "");
  return isEnough(recent) ? recent : readLog(store);
}

function parseLines(text: string): Line[] {
  return text.split("\n").map(parseJson)
    .filter((line): line is Line => isObject(line) && typeof line.id === "string");
}

/** Throws if the file is shorter. */
function readEnd(path: string): string {
  const file = Deno.openSync(path);
  try {
    const end = new Uint8Array(RECENT_BYTES);
    file.seekSync(-end.length, Deno.SeekMode.End);
    file.readSync(end);
    return toText(end);
  } finally {
    file.close();
  }
}

export function rewriteLog(store: Store, change: (lines: Line[]) => Line[]): void {
  withLock(`${store.folder}/log.lock`, () => {
    writeAtomic(logOf(store), change(readLog(store)).map(textOf).join(""), { durable: true });
  });
}
