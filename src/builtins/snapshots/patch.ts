import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { toBytes, toText } from "../../system/files.ts";
import { readBlobs } from "../../workspace/changes/blobs.ts";
import type { Change } from "../../workspace/changes/compare.ts";
import { type Entry, isLeftOut, isStored, LINK } from "../../workspace/changes/disk.ts";
import type { Store } from "../../workspace/changes/store.ts";
import { contentOnDisk } from "./content.ts";
import { maskPatch } from "./masked_patch.ts";
import type { SourcedChange } from "./net_changes.ts";

const MAX_DIFF_MS = 2000;
const MAX_FILES_AT_ONCE = 50;

/** A unified diff of each change, with credentials hidden if there is a `mask`. */
export async function* patchesOf(
  store: Store,
  changes: readonly SourcedChange[],
  mask?: (text: string) => string,
): AsyncGenerator<[Change, string]> {
  for (let start = 0; start < changes.length; start += MAX_FILES_AT_ONCE) {
    const batch = changes.slice(start, start + MAX_FILES_AT_ONCE);
    const blobs = await blobsOf(store, batch);
    for (const change of batch) {
      const { key, from, to } = change;
      const content = async (entry: Entry): Promise<Uint8Array | undefined> => {
        if (!isStored(entry)) return entry ? undefined : toBytes("");
        return blobs.get(entry.blob) ?? await contentOnDisk(store, key, entry.blob);
      };
      const contents = [await content(from), await content(to)];
      const patch = patchOf(change, ...contents);
      const texts = contents.flatMap((bytes) => bytes && !bytes.includes(0) ? [toText(bytes)] : []);
      yield [change, mask ? maskPatch(patch, { key, texts, mask }) : patch];
    }
  }
}

async function blobsOf(store: Store, changes: SourcedChange[]): Promise<Map<string, Uint8Array>> {
  const blobs = new Map<string, Uint8Array>();
  for (const [source, some] of Map.groupBy(changes, (change) => change.source)) {
    const ids = some.flatMap(({ from, to }) => [from, to]).filter(isStored).map(({ blob }) => blob);
    for await (const [id, content] of readBlobs(store, ids, source)) blobs.set(id, content);
  }
  return blobs;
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
  const options = { context: 3, timeout: MAX_DIFF_MS, headerOptions: FILE_HEADERS_ONLY };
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
