import { escapeForJson, wellFormedJson } from "../core/json.ts";
import { dirname, MAX_PATH_LENGTH } from "../core/paths.ts";

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function toBytes(data: string | Uint8Array): Uint8Array {
  return typeof data === "string" ? encoder.encode(data) : data;
}

/**
 * Joining the line break to a large text would copy it. Room that is never touched costs no memory.
 */
export function toJsonLine(value: object, { ascii = false } = {}): Uint8Array<ArrayBuffer> {
  const text = wellFormedJson(value);
  const json = ascii ? text.replace(/[^ -~]/g, escapeForJson) : text;
  const room = new Uint8Array(json.length * 3 + 1);
  const { written } = encoder.encodeInto(json, room);
  room[written] = 0x0a;
  return room.subarray(0, written + 1);
}

/** Drops a byte order mark and replaces what is not UTF-8. */
export function toText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/**
 * Undefined where the path does not exist. Any other error, such as a missing permission, is
 * thrown.
 */
function ifPresent<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || (error as { code?: string }).code === "ENOTDIR") {
      return undefined;
    }
    throw error;
  }
}

export function readBytes(path: string): Uint8Array | undefined {
  return ifPresent(() => Deno.readFileSync(path));
}

export function readText(path: string): string | undefined {
  const bytes = readBytes(path);
  return bytes && toText(bytes);
}

export function stat(path: string): Deno.FileInfo | undefined {
  return ifPresent(() => Deno.statSync(path));
}

export function lstat(path: string): Deno.FileInfo | undefined {
  return ifPresent(() => Deno.lstatSync(path));
}

/** A folder's entries in name order, or none where it does not exist. */
export function listDirectory(path: string): Deno.DirEntry[] {
  return ifPresent(() => [...Deno.readDirSync(path)])?.sort((a, b) => a.name < b.name ? -1 : 1) ??
    [];
}

/** Empty where the folder cannot be listed, for whatever reason. */
export function namesIn(folder: string): string[] {
  return attempt(() => listDirectory(folder))?.map(({ name }) => name) ?? [];
}

export function remove(path: string): void {
  ifPresent(() => Deno.removeSync(path, { recursive: true }));
}

/** Resolves links as far as the path exists, and keeps the rest. */
export function realPath(path: string, linksLeft = 40): string {
  try {
    const real = Deno.realPathSync(path);
    return Deno.build.os === "windows" ? real.replaceAll("\\", "/") : real;
  } catch {
    const cut = path.lastIndexOf("/");
    if (cut <= 0 || path.length > MAX_PATH_LENGTH) return path;
    const folder = realPath(path.slice(0, cut), linksLeft).replace(/\/$/, "");
    // A write through a dangling link lands at its target.
    const target = linksLeft > 0 ? attempt(() => Deno.readLinkSync(path)) : undefined;
    if (target === undefined) return folder + path.slice(cut);
    return realPath(target.startsWith("/") ? target : `${folder}/${target}`, linksLeft - 1);
  }
}

/** Whether a path is a folder, or a link to one. What cannot be looked at is none. */
export function isFolder(path: string): boolean {
  return attempt(() => stat(path))?.isDirectory ?? false;
}

/** Runs work whose failure must change nothing else, such as writing a cache. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function makePrivateDirectory(path: string): void {
  Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Opens or creates a file that only the user can read, making its folder when that is missing. */
export function openPrivate(path: string, options: Deno.OpenOptions): Deno.FsFile {
  const open = (): Deno.FsFile => Deno.openSync(path, { create: true, mode: 0o600, ...options });
  return ifPresent(open) ?? (makePrivateDirectory(dirname(path)), open());
}

export function writeAll(
  target: { writeSync(bytes: Uint8Array): number },
  data: string | Uint8Array,
): void {
  const bytes = toBytes(data);
  for (let written = 0; written < bytes.length;) {
    written += target.writeSync(bytes.subarray(written));
  }
}

/**
 * Replaces a file by rename, so a reader sees the old bytes or the new. `durable` also survives a
 * power cut.
 */
export function writeAtomic(
  path: string,
  data: string | Uint8Array,
  { mode = 0o600, durable = false }: { mode?: number; durable?: boolean } = {},
): void {
  const staged = `${path}.${Deno.pid}.nxt-tmp`;
  try {
    const file = openPrivate(staged, { write: true, truncate: true });
    try {
      writeAll(file, data);
      if (durable) file.syncSync();
    } finally {
      file.close();
    }
    if (Deno.build.os !== "windows") Deno.chmodSync(staged, mode);
    Deno.renameSync(staged, path);
  } catch (error) {
    attempt(() => remove(staged));
    throw error;
  }
}

/**
 * Runs `action` while holding an exclusive lock on `path`. The system releases it if we are killed.
 */
export function withLock<T>(path: string, action: () => T): T {
  const file = openPrivate(path, { write: true });
  try {
    file.lockSync(true);
    return action();
  } finally {
    file.close();
  }
}
