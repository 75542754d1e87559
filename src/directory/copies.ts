// A copy of the files that the user has reviewed. A trusted project and a collection run from one.
import { attempt, realPath, remove, stat, writeAtomic } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";

export interface FileContent {
  readonly bytes: Uint8Array;
  readonly executable: boolean;
}

/** Files by their paths inside a project or a collection. */
export type Files = ReadonlyMap<string, FileContent>;

export interface Copy {
  /** The folder that holds the copy. */
  readonly copy: string;
  /** The hash of each file, by its path inside that folder. */
  readonly files: Readonly<Record<string, string>>;
}

export interface FileDifference {
  readonly path: string;
  readonly kind: "added" | "changed" | "removed";
}

/** What file managers and Python leave beside the real files. */
const LITTER = /(^|\/)(\.DS_Store|\._[^/]*|Thumbs\.db|desktop\.ini|__pycache__)(\/|$)/i;

export function isLitter(path: string): boolean {
  return LITTER.test(path);
}

export function sortedByPath<T>(files: ReadonlyMap<string, T>): Map<string, T> {
  return new Map([...files].sort(([a], [b]) => a < b ? -1 : 1));
}

export async function hashesOf(files: Files): Promise<Record<string, string>> {
  const hashing = [...files].map(async ([path, { bytes }]) => [path, await sha256(bytes)]);
  return Object.fromEntries(await Promise.all(hashing));
}

export async function differencesFrom(
  old: Copy | undefined,
  files: Files,
): Promise<FileDifference[]> {
  const before = new Map(Object.entries(old?.files ?? {}));
  const now = new Map(Object.entries(await hashesOf(files)));
  return [...new Set([...before.keys(), ...now.keys()])].sort()
    .filter((path) => before.get(path) !== now.get(path))
    .map((path) => {
      if (!before.has(path)) return { path, kind: "added" };
      return { path, kind: now.has(path) ? "changed" : "removed" };
    });
}

export function writeFiles(folder: string, files: Files, { durable = true } = {}): void {
  for (const [path, { bytes, executable }] of files) {
    writeAtomic(`${folder}/${path}`, bytes, { mode: executable ? 0o700 : 0o600, durable });
  }
}

export async function withScratchFolder<T>(action: (folder: string) => T | Promise<T>): Promise<T> {
  const folder = realPath(Deno.makeTempDirSync({ prefix: "nxthooks-" }));
  try {
    return await action(folder);
  } finally {
    remove(folder);
  }
}

/** Lets `action` look at files on disk that are not to be kept. */
export function withTemporaryCopy<T>(
  files: Files,
  action: (folder: string) => T | Promise<T>,
): Promise<T> {
  return withScratchFolder((folder) => {
    writeFiles(folder, files, { durable: false });
    return action(folder);
  });
}

/** The first file that the copy should hold and does not. */
export function missingFileOf({ copy, files }: Copy): string | undefined {
  return Object.keys(files).find((path) => !attempt(() => stat(`${copy}/${path}`)));
}
