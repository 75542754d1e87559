// Planned changes to files. Planning writes nothing, so that a dry run can print the plan.
import { basename, dirname } from "../../core/paths.ts";
import { attempt, listDirectory, lstat, readText, realPath, stat } from "../files.ts";

/** A change to one file, as plain data. */
export interface Edit {
  readonly path: string;
  /** The file's new text. Undefined removes the path. */
  readonly text?: string;
  /** What a file that others also write held when the edit was made, or null for no file. */
  readonly seen?: string | null;
  /** The file's permissions. By default it keeps its own, and a new file is private. */
  readonly mode?: number;
}

/** The edit that gives a file of ours this text, or none where it has it. */
export function ensureFile(path: string, text: string, mode?: number): Edit[] {
  // A file may be read-only, as all are in the Nix store.
  const needed = Deno.build.os === "windows" ? 0 : (mode ?? 0) & 0o555;
  const hasMode = ((stat(path)?.mode ?? 0) & needed) === needed;
  return readText(path) === text && hasMode ? [] : [{ path, text, mode }];
}

/** Whether others write the file too. */
export function isShared({ seen }: Edit): boolean {
  return seen !== undefined;
}

/** Whether the file's mode says "leave this alone", which a rename would get past. */
export function isReadOnly(path: string): boolean {
  return ((stat(path)?.mode ?? 0o200) & 0o200) === 0;
}

export function ensureGone(...paths: string[]): Edit[] {
  return paths.filter((path) => lstat(path)).map((path) => ({ path }));
}

/** What a killed run left beside a file. */
export function stagedCopies(path: string): string[] {
  const folder = dirname(realPath(path));
  const start = `${basename(realPath(path))}.`;
  return (attempt(() => listDirectory(folder)) ?? [])
    .filter(({ name }) => name.startsWith(start) && /^\d+\.nxt-tmp$/.test(name.slice(start.length)))
    .map(({ name }) => `${folder}/${name}`);
}
