// A folder that is no repository, as it is now.
import { dirname, isInside, relative } from "../../core/paths.ts";
import { listDirectory, realPath, toBytes } from "../../system/files.ts";
import type { Revision, RevisionEntry } from "./revision.ts";

const MAX_ENTRIES = 50_000;

export function folderRevision(folder: string): Revision {
  const root = realPath(folder);
  const entries: RevisionEntry[] = [];
  let seen = 0;

  function walk(inside: string): void {
    for (const { name } of listDirectory(`${root}/${inside}`)) {
      if (name === ".git") continue;
      seen++;
      if (seen > MAX_ENTRIES) throw new Error(`it holds more than ${MAX_ENTRIES} files`);
      const path = inside + name;
      const { isDirectory, isSymlink, isFile, size, mode } = Deno.lstatSync(`${root}/${path}`);
      if (isDirectory) walk(`${path}/`);
      if (isSymlink) entries.push({ path, size, kind: "link" });
      if (isFile) entries.push({ path, size, kind: (mode ?? 0) & 0o100 ? "executable" : "file" });
    }
  }

  function bytesOf({ path, kind }: RevisionEntry): Uint8Array {
    const file = `${root}/${path}`;
    if (kind !== "link") return Deno.readFileSync(file);
    const target = realPath(file);
    return toBytes(isInside(target, root) ? relative(dirname(file), target) : target);
  }

  walk("");
  return {
    entries,
    read: (wanted) => Promise.resolve(new Map(wanted.map((one) => [one.path, bytesOf(one)]))),
  };
}
