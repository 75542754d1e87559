// A lifecycle command first makes a list of steps, then runs them. A dry run only prints the list.
import { listOf } from "../core/json.ts";
import { attempt, lstat, realPath, remove, stat, withLock, writeAtomic } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { type Edit, stagedCopies } from "../system/settings/edit.ts";
import { readStore } from "../system/store.ts";
import { readExact } from "../system/settings/mod.ts";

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

function isShared({ seen }: Edit): boolean {
  return seen !== undefined;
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
  writeAtomic(target, edit.text, {
    mode: edit.mode ?? (old?.mode ?? 0o600) & 0o7777,
    durable: true,
  });
  if (old && old.uid !== Deno.uid()) attempt(() => Deno.chownSync(target, old.uid, old.gid));
}

function pendingFile(machine: Machine): string {
  return `${machine.folder("state")}/pending-edits.json`;
}

/**
 * Steps for one harness's edits. Some only make sense together, such as Codex's hooks and its trust in them, which goes
 * by position. Those are written down first, so that the next run can finish them.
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
