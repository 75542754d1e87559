import { listDirectory, readText, stat } from "../system/files.ts";

/** A file changed this recently could change again and keep its timestamps. */
const SETTLING_MS = 20;

/** Changes whenever the file, or the folder's list of names, does. */
export function stampOf(path: string): string {
  try {
    const { size, mtime, ctime, ino } = Deno.statSync(path);
    const changed = (ctime ?? mtime)?.getTime() ?? 0;
    const unsettled = Math.abs(Date.now() - changed) < SETTLING_MS;
    return unsettled
      ? `unsettled ${Math.random()}`
      : `${size} ${mtime?.getTime()} ${changed} ${ino}`;
  } catch (error) {
    return (error as Error).name;
  }
}

/** Reads files and stamps each path, so that the cache knows when it is out of date. */
export class Reader {
  readonly stamps: Record<string, string> = {};

  watch(path: string): void {
    this.stamps[path] ??= stampOf(path);
  }

  text(path: string): string | undefined {
    this.watch(path);
    return readText(path);
  }

  stat(path: string): Deno.FileInfo | undefined {
    this.watch(path);
    return stat(path);
  }

  names(folder: string): string[] {
    this.watch(folder);
    return listDirectory(folder).map(({ name }) => name);
  }
}
