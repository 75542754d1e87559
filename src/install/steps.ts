// A lifecycle command first makes a list of steps, then runs them. A dry run only prints the list.
import { listOf } from "../core/json.ts";
import {
  attempt,
  lstat,
  readBytes,
  realPath,
  remove,
  stat,
  toBytes,
  withLock,
  writeAll,
  writeAtomic,
} from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { type Edit, isShared, stagedCopies } from "../system/settings/edit.ts";
import { readExact } from "../system/settings/mod.ts";
import { readStore } from "../system/store.ts";

export interface Step {
  readonly action: "write" | "copy" | "link" | "create" | "remove";
  readonly path: string;
  /** Whose files it touches. */
  readonly harness?: string;
  run(): void | Promise<void>;
}

export class ChangedMeanwhile extends Error {}

export function toStep(edit: Edit): Step {
  // Other Nxt tools edit settings under this lock. Where none has been made, none is left behind.
  const lock = `${edit.path}.nxt.lock`;
  return {
    action: edit.text === undefined ? "remove" : "write",
    path: edit.path,
    run: () => isShared(edit) && lstat(lock) ? withLock(lock, () => apply(edit)) : apply(edit),
  };
}

function isStale({ path, seen }: Edit): boolean {
  return seen !== undefined && (readExact(path) ?? null) !== seen;
}

function apply(edit: Edit): void {
  if (isStale(edit)) throw new ChangedMeanwhile("another program changed it meanwhile");
  stagedCopies(edit.path).forEach(remove);
  if (edit.text === undefined) return remove(edit.path);
  const target = realPath(edit.path);
  const old = stat(target);
  const mode = edit.mode ?? (old?.mode ?? 0o600) & 0o7777;
  try {
    writeAtomic(target, edit.text, { mode, durable: true });
  } catch (error) {
    if (!old || !isShared(edit) || !cannotBeReplaced(error)) throw error;
    return writeInPlace(target, edit.text);
  }
  if (old && old.uid !== Deno.uid()) attempt(() => Deno.chownSync(target, old.uid, old.gid));
}

/** A file that is mounted by itself, as into a container, is busy, and its folder may be locked. */
function cannotBeReplaced(error: unknown): boolean {
  return Deno.build.os !== "windows" && (codeOf(error) === "EBUSY" || isRefusal(error));
}

function codeOf(error: unknown): string {
  return (error as { code?: string }).code ?? "";
}

/** Whether the system refused a write: the path is read-only, or belongs to someone else. */
export function isRefusal(error: unknown): boolean {
  return ["EACCES", "EPERM", "EROFS"].includes(codeOf(error));
}

/** Overwrites before it truncates, so that on a full disk the old bytes still have their room. */
function writeInPlace(path: string, text: string): void {
  const old = readBytes(path)!;
  using file = Deno.openSync(path, { write: true });
  const overwrite = (bytes: Uint8Array): void => {
    file.seekSync(0, Deno.SeekMode.Start);
    writeAll(file, bytes);
    file.truncateSync(bytes.length);
    file.syncSync();
  };
  try {
    overwrite(toBytes(text));
  } catch (error) {
    attempt(() => overwrite(old));
    throw error;
  }
}

function pendingFile(machine: Machine): string {
  return `${machine.folder("state")}/pending-edits.json`;
}

/**
 * Steps for one harness's edits. Some only make sense together, such as Codex's hooks and its trust
 * in them, which goes by position. Those are written down first, so that the next run can finish
 * them.
 */
export function harnessSteps(harness: string, edits: readonly Edit[], machine: Machine): Step[] {
  const steps = edits.map((edit) => ({ ...toStep(edit), harness }));
  if (edits.filter(isShared).length < 2) return steps;
  return steps.map((step, at) => ({
    ...step,
    async run(): Promise<void> {
      if (at === 0) {
        apply({ path: pendingFile(machine), text: JSON.stringify({ version: 1, edits }) });
      }
      await step.run();
      if (at === steps.length - 1) remove(pendingFile(machine));
    },
  }));
}

export function finishPendingEdits(machine: Machine): void {
  const file = pendingFile(machine);
  const edits = listOf(readStore(file).edits) as Edit[];
  const isDone = ({ path, text }: Edit): boolean => readExact(path) === text;
  const shared = edits.filter(isShared);
  // Where none was made, or someone else has written since, a fresh plan does better.
  if (shared.some(isDone) && shared.every((edit) => isDone(edit) || !isStale(edit))) {
    edits.filter((edit) => !isDone(edit)).forEach(apply);
  }
  [file, ...stagedCopies(file)].forEach(remove);
}
