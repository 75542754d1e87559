// File contents, kept as git objects. We write and read the few that a call needs ourselves, which
// saves a process each time, and means that what is stored is exactly what was read.
import { attempt, readBytes, stat, toBytes, toText, writeAtomic } from "../../system/files.ts";
import { objectSizes, readObjects, runGit } from "../../system/git.ts";
import { concat } from "../../system/process.ts";
import type { Store } from "./store.ts";
import { onStore } from "./store_git.ts";

/** `none` only names the content, and `durable` survives a power cut. */
export type Keeping = "none" | "stored" | "durable";

/** Another git folder to read from, in place of the store's own. */
export type OtherGitFolder = string | undefined;

export const MAX_PLAIN_BLOCK_BYTES = 0xffff;
/** zlib's header, and the mark of a last block that is not compressed. Its length follows. */
const PLAIN_BLOCK_START = [0x78, 0x01, 0x01];
const PLAIN_HEADER_BYTES = 7;
const CHECKSUM_BYTES = 4;

export function objectPath({ folder }: Store, id: string): string {
  return `${folder}/git/objects/${id.slice(0, 2)}/${id.slice(2)}`;
}

/** Gives the content's id, and whether this made a new file in the store. */
export async function writeObject(
  store: Store,
  content: Uint8Array,
  keep: Keeping,
): Promise<{ id: string; isNew: boolean }> {
  const object = concat([toBytes(`blob ${content.length}\0`), content]) as Uint8Array<ArrayBuffer>;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-1", object));
  const id = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const path = objectPath(store, id);
  const isNew = keep !== "none" && !freshen(path);
  if (isNew || keep === "durable") {
    writeAtomic(path, await deflate(object), { durable: keep === "durable" });
  }
  return { id, isNew };
}

export async function writeJsonBlob<T>(store: Store, value: T): Promise<string> {
  return (await writeObject(store, toBytes(JSON.stringify(value)), "stored")).id;
}

/** Expiry spares a young object, whether or not a snapshot refers to it yet. */
function freshen(path: string): boolean {
  if (!stat(path)?.size) return false;
  return attempt(() => {
    Deno.utimeSync(path, new Date(), new Date());
    return true;
  }) ?? false;
}

/** A small object goes in one plain zlib block, as the compressor is slow to load. */
async function deflate(bytes: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  const size = bytes.length;
  if (size > MAX_PLAIN_BLOCK_BYTES) {
    const stream = new Blob([bytes]).stream().pipeThrough(new CompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
  }
  const header = Uint8Array.of(...PLAIN_BLOCK_START, size, size >> 8, ~size, ~size >> 8);
  return concat([header, bytes, adler32(bytes)]);
}

function adler32(bytes: Uint8Array): Uint8Array {
  let sum = 1;
  let sumOfSums = 0;
  for (let at = 0; at < bytes.length; at++) {
    sum += bytes[at]!;
    sumOfSums += sum;
  }
  const [low, high] = [sum % 65521, sumOfSums % 65521];
  return Uint8Array.of(high >> 8, high, low >> 8, low);
}

/** The content of an object that is still in the plain block that we wrote. */
function readPlain(store: Store, id: string): Uint8Array | undefined {
  const file = readBytes(objectPath(store, id));
  if (!file || PLAIN_BLOCK_START.some((byte, at) => file[at] !== byte)) return undefined;
  const object = file.subarray(PLAIN_HEADER_BYTES, -CHECKSUM_BYTES);
  const content = object.subarray(object.indexOf(0) + 1);
  const header = toText(object.subarray(0, object.indexOf(0)));
  return header === `blob ${content.length}` ? content : undefined;
}

export async function readBlob(store: Store, id: string): Promise<Uint8Array | undefined> {
  const plain = readPlain(store, id);
  if (plain) return plain;
  const { code, stdout } = await runGit(["cat-file", "blob", id], onStore(store));
  return code === 0 ? stdout : undefined;
}

/** The size of each object that is present. */
export function sizesOf(
  store: Store,
  ids: Iterable<string>,
  source?: OtherGitFolder,
): Promise<Map<string, number>> {
  return objectSizes(ids, onStore(store, source));
}

/** Each blob that is present, once, holding a bounded amount in memory. */
export function readBlobs(
  store: Store,
  ids: Iterable<string>,
  source?: OtherGitFolder,
): AsyncGenerator<[id: string, content: Uint8Array]> {
  return readObjects(ids, onStore(store, source));
}

/** Throws if the blob is missing. */
export async function readJsonBlob<T>(store: Store, id: string): Promise<T> {
  const content = await readBlob(store, id);
  if (!content) throw missingObject(store, id);
  return JSON.parse(toText(content));
}

export function missingObject({ folder }: Store, id: string): Error {
  return new Deno.errors.NotFound(`Cannot read a snapshot: object ${id} is missing from ${folder}`);
}
