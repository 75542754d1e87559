import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { attempt, readBytes, toBytes, toText } from "../../system/files.ts";
import { readBlobs, type Source, writeBlob } from "../../workspace/changes/blobs.ts";
import { type Entry, isLeftOut, isStored, LINK } from "../../workspace/changes/disk.ts";
import type { Change } from "./history.ts";
import { pathOf, type Store } from "../../workspace/changes/store.ts";

const DIFF_LIMIT_MS = 2000;
const FILES_AT_ONCE = 50;

/** A unified diff of each change. */
export async function* patchesOf(
  store: Store,
  changes: Change[],
  source?: Source,
): AsyncGenerator<[Change, string]> {
  for (let start = 0; start < changes.length; start += FILES_AT_ONCE) {
    const batch = changes.slice(start, start + FILES_AT_ONCE);
    const ids = batch.flatMap(({ from, to }) =>
      [from, to].filter(isStored).map(({ blob }) => blob)
    );
    const blobs = new Map(await Array.fromAsync(readBlobs(store, ids, source)));
    for (const change of batch) {
      const content = async (entry: Entry): Promise<Uint8Array | undefined> =>
        isStored(entry)
          ? blobs.get(entry.blob) ?? await onDisk(store, change.key, entry.blob)
          : entry
          ? undefined
          : toBytes("");
      yield [change, patchOf(change, await content(change.from), await content(change.to))];
    }
  }
}

/** A file that was only looked at is not in the store. */
async function onDisk(store: Store, key: string, blob: string): Promise<Uint8Array | undefined> {
  const path = pathOf(store, key);
  const bytes = attempt(() => toBytes(Deno.readLinkSync(path))) ?? attempt(() => readBytes(path));
  return bytes && await writeBlob(store, bytes, "none") === blob ? bytes : undefined;
}

function patchOf({ key, from, to }: Change, before?: Uint8Array, after?: Uint8Array): string {
  if (!before || !after) {
    return `${key}: not stored (${[from, to].find(isLeftOut)?.leftOut ?? "its content is gone"})\n`;
  }
  const kind = ({ mode }: { mode: number }): string =>
    mode === LINK ? "link" : (mode & 0o7777).toString(8);
  const both = isStored(from) && isStored(to);
  const mode = both && from.mode !== to.mode ? `${key}: mode ${kind(from)} -> ${kind(to)}\n` : "";
  if (both && from.blob === to.blob) return mode;
  if (before.includes(0) || after.includes(0)) {
    return `${mode}${key}: binary, ${before.length} -> ${after.length} bytes\n`;
  }
  const names = [from ? `a/${key}` : "/dev/null", to ? `b/${key}` : "/dev/null"] as const;
  const options = { context: 3, timeout: DIFF_LIMIT_MS, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(
    ...names,
    toText(before),
    toText(after),
    undefined,
    undefined,
    options,
  );
  return mode + (patch ?? `${key}: too many differences to show\n`);
}
