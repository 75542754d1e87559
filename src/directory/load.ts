import { messageOf, objectOf, parseJson } from "../core/json.ts";
import { VERSION } from "../core/version.ts";
import { attempt, readText, writeAtomic } from "../system/files.ts";
import { fingerprint } from "../system/hash.ts";
import type { Machine } from "../system/machine.ts";
import type { Directory } from "./directory.ts";
import { stampOf } from "./reader.ts";

interface Cached {
  /** Everything but files that the directory depends on. */
  readonly key: string;
  readonly stamps: Readonly<Record<string, string>>;
  readonly directory: Directory;
  readonly expires?: number;
}

/** An error may have a passing cause that no stamp shows, such as a typed hook that timed out. */
const RETRY_MS = 60_000;

/** Raise it when `Directory` or `Hook` gains a key that readers count on. */
const CACHE_FORMAT = 3;

/** Spares a resident dispatcher the cache file. */
const inMemory = new Map<string, Cached>();

/**
 * The hooks and settings in force, with a project's trusted ones when it is given.
 * Parsing and validation are loaded only when a file has changed. With `remember`, the result
 * becomes the cache, and each sound file its own last good version. Without it nothing is written.
 */
export async function loadDirectory(
  machine: Machine,
  project = "",
  { remember = false } = {},
): Promise<Directory> {
  const folders = [
    machine.home,
    machine.family("config"),
    machine.family("data"),
    machine.family("state"),
  ];
  const key = JSON.stringify([
    VERSION,
    CACHE_FORMAT,
    Deno.mainModule,
    project,
    folders,
    machine.env("NXTHOOKS_POLICY"),
  ]);
  const file = `${machine.folder("cache")}/directories/${fingerprint(key)}.json`;
  const cached = inMemory.get(file) ?? readCache(file);
  if (cached.key === key && attempt(() => isCurrent(cached as Cached))) {
    inMemory.set(file, cached as Cached);
    return cached.directory!;
  }
  let read;
  try {
    read = await (await import("./read.ts")).readDirectory(machine, project, { remember });
  } catch (error) {
    // Guards that are out of date are better than none.
    if (cached.key !== key || !cached.directory) throw error;
    const message = `the hooks cannot be read, so those that last loaded stay in force: ${
      messageOf(error)
    }`;
    return {
      ...cached.directory,
      problems: [{ file: machine.folder("config"), severity: "error", message }],
    };
  }
  const failed = read.directory.problems.some(({ severity }) => severity === "error");
  const fresh = { key, ...read, expires: failed ? Date.now() + RETRY_MS : undefined };
  if (remember) {
    inMemory.set(file, fresh);
    writeCache(file, fresh);
  }
  return fresh.directory;
}

/** The cache's last line gives the length of the rest. A checksum would slow down every event. */
function writeCache(file: string, cached: Cached): void {
  const json = JSON.stringify(cached);
  attempt(() => writeAtomic(file, `${json}\n${json.length}`));
}

function readCache(file: string): Partial<Cached> {
  const [json = "", length] = attempt(() => readText(file))?.split("\n") ?? [];
  return json.length === Number(length) ? objectOf(parseJson(json)) : {};
}

function isCurrent({ stamps, directory, expires = Infinity }: Cached): boolean {
  return Date.now() < expires && Array.isArray(directory.hooks) &&
    Object.keys(stamps).every((path) => stampOf(path) === stamps[path]);
}
