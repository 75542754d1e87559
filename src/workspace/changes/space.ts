// Keeps count of a store's size, and keeps one large file that changes often from filling it.
import { remove, stat, withLock } from "../../system/files.ts";
import { type Keeping, MAX_PLAIN_BLOCK_BYTES, objectPath, writeObject } from "./blobs.ts";
import { readNote, type Space, type Version, writeNote } from "./notes.ts";
import { MEGABYTE, type SnapshotSettings } from "./settings.ts";
import type { Store } from "./store.ts";

/** Shares of `max_store_mb`: for one file's versions, at which expiry starts, and where it ends. */
const SHARE_OF_ONE_FILE = 1 / 8;
const CROWDED_SHARE = 0.85;
export const SHARE_AFTER_EXPIRY = 0.7;
/** A store that expiry could not shrink is left alone until it has grown by this share. */
const GROWTH_SHARE = 0.05;
/** The last call needs a file's last two versions. */
const LAST_VERSIONS_KEPT = 2;
const MAX_VERSIONS_NOTED = 500;

/** Stores the content of the file at `key`, and gives its id. */
export async function storeContent(
  store: Store,
  key: string,
  content: Uint8Array,
  keep: Keeping = "stored",
): Promise<string> {
  const { id: blob, isNew } = await writeObject(store, content, keep);
  if (keep === "none" || content.length <= MAX_PLAIN_BLOCK_BYTES) return blob;
  updateSpace(store, (space) => {
    const noted = space.versions.find((version) => version.blob === blob);
    const bytes = stat(objectPath(store, blob))?.size ?? 0;
    const versions = space.versions.filter((version) => version !== noted);
    // Content that another file, a base or an undo holds too is left to expiry.
    const isOwn = keep === "stored" && (isNew || noted?.key === key);
    if (isOwn) versions.push({ key, blob, bytes });
    return thin(store, { ...space, versions, added: space.added + (isNew ? bytes : 0) }, key);
  });
  return blob;
}

function thin(store: Store, space: Space, key: string): Space {
  const surplus = surplusOf(space.versions.filter((each) => each.key === key), store.settings);
  for (const { blob } of surplus) remove(objectPath(store, blob));
  return {
    ...space,
    added: space.added - surplus.reduce((sum, { bytes }) => sum + bytes, 0),
    versions: space.versions.filter((each) => !surplus.includes(each)).slice(-MAX_VERSIONS_NOTED),
    thinned: surplus.length > 0 ? key : space.thinned,
  };
}

/** Those of one file's versions, oldest first, that pass its share. The first and the last stay. */
export function surplusOf(versions: readonly Version[], settings: SnapshotSettings): Version[] {
  const share = settings.max_store_mb * MEGABYTE * SHARE_OF_ONE_FILE;
  let total = versions.reduce((sum, { bytes }) => sum + bytes, 0);
  const surplus: Version[] = [];
  for (const version of versions.slice(1, -LAST_VERSIONS_KEPT)) {
    if (total <= share) break;
    surplus.push(version);
    total -= version.bytes;
  }
  return surplus;
}

/** Counts what a new base adds. Its tree may refer to any version, so none is thinned from now. */
export function noteNewBase(store: Store, bytes: number): void {
  updateSpace(store, (space) => ({ ...space, added: space.added + bytes, versions: [] }));
}

export function noteMeasuredSize(store: Store, measured: number): void {
  updateSpace(store, ({ versions }) => ({
    measured,
    added: 0,
    versions: versions.filter(({ blob }) => stat(objectPath(store, blob))),
  }));
}

export function isCrowded(store: Store): boolean {
  const { measured = 0, added = 0 } = readNote(store, "space") ?? {};
  const limit = store.settings.max_store_mb * MEGABYTE;
  return measured + added > limit * CROWDED_SHARE && added > limit * GROWTH_SHARE;
}

function updateSpace(store: Store, change: (space: Space) => Space): void {
  withLock(`${store.folder}/space.lock`, () => {
    const space = readNote(store, "space") ?? { measured: 0, added: 0, versions: [] };
    writeNote(store, "space", change(space));
  });
}
