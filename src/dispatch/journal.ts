// The journal: one line for each event. It holds names, paths, verdicts and times, and never an
// argument's value, a file's content, a prompt or a reason.
import type { Decision } from "../core/verdict.ts";
import { attempt, openPrivate, stat, withLock, writeAll } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";

export interface JournalRun {
  readonly hook: string;
  readonly policy: string;
  /** What the hook itself said. */
  readonly said: Decision | "rewrite" | "replace" | "context" | "failed" | "none";
  readonly ms: number;
  readonly failure?: string;
  /** What a block or an ask was about: a rule, a program with its flags, or a path. */
  readonly matched?: string;
}

export interface JournalEntry {
  readonly v: 1;
  /** Milliseconds since the epoch. */
  readonly at: number;
  readonly harness: string;
  readonly event: string;
  readonly session: string;
  readonly project: string;
  readonly tool?: string;
  /** `Call.unknownTool` and `Call.unknownCaller`, which `verify` lists. */
  readonly unknown_tool?: string;
  readonly unknown_caller?: string;
  /** What the harness was told. */
  readonly verdict: Decision | "none";
  readonly ms: number;
  readonly runs: readonly JournalRun[];
  /** A fault of ours, or the files that did not load. */
  readonly faults?: readonly string[];
}

/** A full file becomes `<name>.old.jsonl`, so each harness keeps at most twice this. */
const FULL_BYTES = 2 * 1024 * 1024;

export function journalFolder(machine: Machine): string {
  return `${machine.folder("state")}/journal`;
}

/** One write to a file opened for appending, so that entries made at once do not mix. */
export function appendToJournal(entry: JournalEntry, name: string, machine: Machine): void {
  const path = `${journalFolder(machine)}/${name}.jsonl`;
  attempt(() => {
    const file = openPrivate(path, { append: true });
    try {
      // The line break comes first, so that an entry torn by a full disk does not spoil the next.
      writeAll(file, `\n${JSON.stringify(entry)}`);
      if (file.seekSync(0, Deno.SeekMode.Current) < FULL_BYTES) return;
    } finally {
      file.close();
    }
    withLock(`${journalFolder(machine)}/.lock`, () => {
      if ((stat(path)?.size ?? 0) < FULL_BYTES) return;
      Deno.renameSync(path, path.replace(/jsonl$/, "old.jsonl"));
      openPrivate(path, { append: true }).close();
    });
  });
}
