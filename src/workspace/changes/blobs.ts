// File contents, kept as git objects. We write the few that a call needs ourselves: it saves a process on each call,
// and what is stored is exactly what was read.
import { attempt, stat, toBytes, toText, writeAtomic } from "../../system/files.ts";
import { concat } from "../../system/process.ts";
import { git, linesOf, terminated } from "./store_git.ts";
import { MEGABYTE, type Store } from "./store.ts";

/** `none` only names the content, and `durable` survives a power cut. */
export type Keeping = "none" | "stored" | "durable";

const MAX_PLAIN_BLOCK_BYTES = 0xffff;
const BATCH_BYTES = 32 * MEGABYTE;

export async function writeBlob(
  store: Store,
  data: string | Uint8Array,
  keep: Keeping = "stored",
): Promise<string> {
  const content = toBytes(data);
  const object = concat([toBytes(`blob ${content.length}\0`), content]) as Uint8Array<ArrayBuffer>;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-1", object));
  const id = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const path = `${store.folder}/git/objects/${id.slice(0, 2)}/${id.slice(2)}`;
  if (keep === "durable" || (keep === "stored" && !freshen(path))) {
    writeAtomic(path, await deflate(object), { durable: keep === "durable" });
  }
  return id;
}

/** Expiry spares a young object, whether or not a snapshot refers to it yet. */
function freshen(path: string): boolean {
  return Boolean(
    stat(path)?.size && attempt(() => (Deno.utimeSync(path, new Date(), new Date()), true)),
  );
}

/** A small object goes in one uncompressed zlib block, as the compressor is slow to load. Expiry packs it later. */
async function deflate(bytes: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  if (bytes.length > MAX_PLAIN_BLOCK_BYTES) {
    const stream = new Blob([bytes]).stream().pipeThrough(new CompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
  }
  let [sum, sumOfSums] = [1, 0];
  for (let at = 0; at < bytes.length; at++) sumOfSums += sum += bytes[at]!;
  [sum, sumOfSums] = [sum % 65521, sumOfSums % 65521];
  const size = bytes.length;
  const header = Uint8Array.of(0x78, 0x01, 0x01, size, size >> 8, ~size, ~size >> 8);
  return concat([header, bytes, Uint8Array.of(sumOfSums >> 8, sumOfSums, sum >> 8, sum)]);
}

/** Another git folder to read from, in place of the store's own. */
export type Source = string | undefined;

function catFile(store: Store, mode: string, ids: Iterable<string>, source: Source) {
  return git(store, ["cat-file", mode], {
    stdin: terminated(ids, "\n"),
    env: source ? { GIT_DIR: source } : {},
  });
}

/** The size of each object that is present. */
export async function sizesOf(
  store: Store,
  ids: Iterable<string>,
  source?: Source,
): Promise<Map<string, number>> {
  const unique = new Set(ids);
  const lines = unique.size > 0
    ? linesOf(await catFile(store, "--batch-check", unique, source))
    : [];
  return new Map(
    lines.map((line) => line.split(" ")).flatMap(([id, , size]) =>
      size ? [[id!, Number(size)]] : []
    ),
  );
}

/** Each blob that is present, once, holding a bounded amount in memory. */
export async function* readBlobs(
  store: Store,
  ids: Iterable<string>,
  source?: Source,
): AsyncGenerator<[id: string, content: Uint8Array]> {
  const waiting = [...await sizesOf(store, ids, source)];
  for (let start = 0, end = 0; start < waiting.length; start = end) {
    for (let bytes = 0; end < waiting.length && bytes < BATCH_BYTES; end++) {
      bytes += waiting[end]![1];
    }
    const batch = waiting.slice(start, end);
    const { stdout } = await catFile(store, "--batch", batch.map(([id]) => id), source);
    let at = 0;
    for (const [id, size] of batch) {
      const header = `${id} blob ${size}\n`;
      const whole = toText(stdout.subarray(at, at += header.length)) === header &&
        at + size < stdout.length;
      if (!whole) {
        throw new Error(`Cannot read object ${id} of ${source ?? store.folder}: it is damaged`);
      }
      yield [id, stdout.subarray(at, at += size)];
      at++;
    }
  }
}

export async function readJsonBlobs<T>(
  store: Store,
  ids: Iterable<string>,
): Promise<Map<string, T>> {
  const values = new Map<string, T>();
  for await (const [id, content] of readBlobs(store, ids)) {
    values.set(id, JSON.parse(toText(content)));
  }
  return values;
}
