import { dirname } from "../../core/paths.ts";
import { attempt, listDirectory, remove, stat, writeAtomic } from "../../system/files.ts";
import { fingerprint } from "../../system/hash.ts";
import { readStore } from "../../system/store.ts";
import type { Host } from "../builtin.ts";
import type { Mark } from "./marks.ts";

const FORMAT = 1;
/** A turn that never reached its stop event is forgotten after this long. */
const EXPIRY_MS = 24 * 60 * 60 * 1000;

/** What is known of one file during a turn. It holds none of the file's text. */
export interface Note {
  readonly path: string;
  /** The digest of the text that was last linted. */
  readonly text: number;
  /** Findings that were there before, or have been told. */
  readonly known: readonly Mark[];
  /** Unused names that the turn brought in. */
  readonly waiting: readonly Mark[];
}

/** One session's notes on the files that its current turn has touched. */
export class LintMemory {
  private readonly folder: string;
  private readonly dry: boolean;

  constructor({ machine, harness, dry }: Host<unknown>, sessionId: string) {
    this.folder = `${machine.folder("state")}/lint/${fingerprint(`${harness} ${sessionId}`)}`;
    this.dry = dry;
  }

  recall(path: string): Note | undefined {
    return readNote(this.fileFor(path));
  }

  keep(note: Note): void {
    if (this.dry) return;
    if (!stat(this.folder)) attempt(() => expire(dirname(this.folder)));
    attempt(() =>
      writeAtomic(this.fileFor(note.path), JSON.stringify({ format: FORMAT, ...note }))
    );
  }

  forget(path: string): void {
    if (!this.dry && stat(this.fileFor(path))) remove(this.fileFor(path));
  }

  /** Gives every note, and forgets them all. */
  endTurn(): Note[] {
    const files = listDirectory(this.folder);
    const notes = files.flatMap(({ name }) => readNote(`${this.folder}/${name}`) ?? []);
    if (!this.dry && files.length > 0) remove(this.folder);
    return notes.sort((a, b) => a.path < b.path ? -1 : 1);
  }

  private fileFor(path: string): string {
    return `${this.folder}/${fingerprint(path)}.json`;
  }
}

function readNote(file: string): Note | undefined {
  const stored = readStore<Note & { format: number }>(file);
  return stored.format === FORMAT ? stored as Note : undefined;
}

function expire(sessions: string): void {
  for (const { name } of listDirectory(sessions)) {
    const changed = stat(`${sessions}/${name}`)?.mtime?.getTime() ?? Date.now();
    if (Date.now() - changed > EXPIRY_MS) remove(`${sessions}/${name}`);
  }
}
