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
import type { Entries } from "./disk.ts";
import type { Reach } from "./reach.ts";
import type { Store } from "./store.ts";

/** What was on disk when a line was written. */
export interface Picture {
  readonly state?: string;
  /** Why the project was not stored. `state` is then an earlier one, if any. */
  readonly partial?: string;
  /** The files that the call names, wherever they are. */
  readonly named?: Entries;
  /** The permissions of the folders around them. */
  readonly folders?: [key: string, mode: number][];
}

export interface Line extends Picture {
  /** `before`, `session` and `undo` are snapshots. `asked` and `after` belong to a call, `done` to an undo. */
  readonly kind: "before" | "asked" | "after" | "stop" | "session" | "undo" | "done";
  readonly id: string;
  readonly time: number;
  readonly harness?: string;
  readonly session?: string;
  readonly tool?: string;
  readonly summary?: string;
  /** The harness's id for the call, or the id of the undo that is done. */
  readonly call?: string;
  /** Of the call's text. It pairs the lines of a call that has no id. */
  readonly digest?: string;
  readonly reach?: Reach;
  /** The call was not yet running at this time, where the harness says how long it ran. */
  readonly ranAfter?: number;
  /** An undo's work: what it writes, the snapshots whose calls it reverts, and the paths that it was held to. */
  readonly result?: Entries;
  readonly undoes?: string[];
  readonly paths?: string[];
}

const RECENT_BYTES = 32 * 1024;

const logOf = ({ folder }: Store): string => `${folder}/log.jsonl`;
/** The line break comes first, so a line that a kill or a full disk cut short spoils no other. */
const textOf = (line: Line): string => `\n${JSON.stringify(line)}`;

export function append(store: Store, facts: Omit<Line, "id">, { durable = false } = {}): Line {
  const line = { id: crypto.randomUUID().slice(-10), ...facts };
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
export function readLog(store: Store, { recent = false } = {}): Line[] {
  const text = recent ? attempt(() => readEnd(logOf(store))) : undefined;
  return (text ?? readText(logOf(store)) ?? "").split("\n").map(parseJson)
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

export function dropLines(store: Store, ids: ReadonlySet<string>): void {
  withLock(`${store.folder}/log.lock`, () => {
    writeAtomic(
      logOf(store),
      readLog(store).filter(({ id }) => !ids.has(id)).map(textOf).join(""),
      { durable: true },
    );
  });
}
