import { listDirectory, readBytes, stat, toText } from "../../src/system/files.ts";

const MAX_FILE_BYTES = 64_000_000;

/** The text files below a folder, in order. With `every`, one file in that many is read. */
export function* textFiles(
  folder: string,
  skipped: string[] = [],
  every = 1,
): Generator<[path: string, text: string]> {
  let seen = 0;
  for (const path of filesBelow(folder, skipped)) {
    if (seen++ % every !== 0 || stat(path)!.size > MAX_FILE_BYTES) continue;
    const bytes = readBytes(path);
    if (bytes && !bytes.subarray(0, 8000).includes(0)) yield [path, toText(bytes)];
  }
}

function* filesBelow(folder: string, skipped: string[]): Generator<string> {
  const entries = listDirectory(folder).toSorted((a, b) => a.name < b.name ? -1 : 1);
  for (const { name, isDirectory, isFile } of entries) {
    if (isDirectory && !skipped.includes(name)) yield* filesBelow(`${folder}/${name}`, skipped);
    if (isFile) yield `${folder}/${name}`;
  }
}
