// How much a call may store of what snapshots do not cover: ignored folders, and paths outside.
import { basename } from "../../core/paths.ts";
import { attempt, lstat } from "../../system/files.ts";
import { MEGABYTE, type SnapshotSettings } from "./settings.ts";

const MAX_ENTRIES_IN_A_FOLDER = 200;
const MAX_FILES_IN_A_CALL = 1000;

export class Quota {
  private files = MAX_FILES_IN_A_CALL;
  private bytes: number;

  constructor({ max_file_mb }: SnapshotSettings) {
    this.bytes = max_file_mb * MEGABYTE;
  }

  /**
   * Every file at or below `top`, or undefined if they do not all fit: half of a folder is worse
   * than none. A `.git` folder is listed, and not entered.
   */
  take(top: string): string[] | undefined {
    const found = attempt(() => filesAt(top));
    if (!found || found.paths.length > this.files || found.bytes > this.bytes) return undefined;
    this.files -= found.paths.length;
    this.bytes -= found.bytes;
    return found.paths;
  }
}

function filesAt(top: string): { paths: string[]; bytes: number } | undefined {
  const waiting = [top];
  const paths: string[] = [];
  let bytes = 0;
  for (const path of waiting) {
    const info = lstat(path);
    if (info?.isDirectory && basename(path) !== ".git") {
      for (const { name } of Deno.readDirSync(path)) {
        waiting.push(`${path}/${name}`);
        if (waiting.length > MAX_ENTRIES_IN_A_FOLDER) return undefined;
      }
    } else if (info) {
      paths.push(path);
      bytes += info.size;
    }
  }
  return { paths, bytes };
}

export function isRealFolder(path: string): boolean {
  return attempt(() => lstat(path))?.isDirectory ?? false;
}
