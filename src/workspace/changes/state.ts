// How the whole project at one time is stored: a base, and what differs from it.
import type { Entries, FolderModes } from "./disk.ts";

/** The bulk of a project. It is kept as a blob, whose id names it. */
export interface Base {
  readonly tree: string;
  readonly rules: string;
  /** Permissions that a git tree cannot hold: of files other than 644 and 755, and of folders. */
  readonly modes: [key: string, mode: number][];
}

/** The project at one time. It is kept as a blob, so an unchanged project adds nothing. */
export interface State {
  readonly base: string;
  /** What differs from the base, and what git ignores. */
  readonly files: Entries;
  readonly folders: FolderModes;
  /** `files` lists every ignored file that lies outside ignored folders. */
  readonly listsIgnored?: boolean;
}

/** A state lists up to this many files that differ from its base. */
export const MAX_DRIFT = 200;

/** Git walks a nested repository like any folder once the index has an entry in it. */
export const PLACEHOLDER = ".nxthooks-nested";

export function isPlaceholder(key: string): boolean {
  return key.endsWith(`/${PLACEHOLDER}`);
}
