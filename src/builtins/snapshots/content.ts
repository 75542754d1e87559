import { attempt, readBytes, toBytes } from "../../system/files.ts";
import { writeObject } from "../../workspace/changes/blobs.ts";
import { pathOf } from "../../workspace/changes/keys.ts";
import type { Store } from "../../workspace/changes/store.ts";

/** A file's content, if it still is that of `blob`. One that was only looked at is in no store. */
export async function contentOnDisk(
  store: Store,
  key: string,
  blob: string,
): Promise<Uint8Array | undefined> {
  const path = pathOf(store, key);
  const bytes = attempt(() => toBytes(Deno.readLinkSync(path))) ?? attempt(() => readBytes(path));
  return bytes && (await writeObject(store, bytes, "none")).id === blob ? bytes : undefined;
}
