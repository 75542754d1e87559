// A look at the files below a folder. It has limits, and says when it has met one.
import { basename } from "../core/paths.ts";
import { attempt, readText, stat } from "../system/files.ts";

const MAX_ENTRIES = 500_000;
const MAX_SEARCHED_MIB = 64;

export class FolderWalk {
  /** Set once a limit has cut the walk short. It reads as "the folder has ...". */
  excess?: string;
  #entries = 0;
  #bytes = 0;

  constructor(readonly skips: (name: string) => boolean, readonly maxEntries = MAX_ENTRIES) {}

  /** The files at or below a path, the nearest first. Links are not followed. */
  *filesBelow(top: string, skipsHidden: boolean): Generator<string> {
    const info = attempt(() => stat(top));
    if (info?.isFile) yield top;
    const folders = info?.isDirectory && !this.skips(basename(top)) ? [top] : [];
    for (const folder of folders) {
      for (const { name, isDirectory } of attempt(() => [...Deno.readDirSync(folder)]) ?? []) {
        if (++this.#entries > this.maxEntries) this.excess = `over ${this.maxEntries} entries`;
        if (this.excess) return;
        if (skipsHidden && name.startsWith(".")) continue;
        if (!isDirectory) yield `${folder}/${name}`;
        else if (!this.skips(name)) folders.push(`${folder}/${name}`);
      }
    }
  }

  /** The text of a regular file, and none for anything else, which a search does not read. */
  textOf(path: string): string {
    const info = attempt(() => stat(path));
    if (!info?.isFile) return "";
    this.#bytes += info.size;
    if (this.#bytes <= MAX_SEARCHED_MIB * 2 ** 20) return attempt(() => readText(path)) ?? "";
    this.excess = `over ${MAX_SEARCHED_MIB} MiB of guarded files`;
    return "";
  }
}
