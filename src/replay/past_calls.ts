// Streams the tool calls out of the transcripts that harnesses keep.
import { Buffer } from "node:buffer";
import { isObject, objectOf, parseJson } from "../core/json.ts";
import { allHarnesses } from "../harnesses/mod.ts";
import type { PastCall, Transcripts } from "../harnesses/shared/transcripts.ts";
import { attempt, listDirectory, stat, toText } from "../system/files.ts";
import { chunksOf, type Line, readLines } from "../system/lines.ts";
import type { Machine } from "../system/machine.ts";

/** A longer line is an image or a huge output, and would cost ten times its size in memory. */
const MAX_LINE_BYTES = 8 * 1024 * 1024;
const CHUNK_BYTES = 1024 * 1024;
const [OPEN_BRACE, CLOSE_BRACE] = [0x7b, 0x7d];

export interface Transcript {
  readonly harness: string;
  readonly format: Transcripts;
  readonly path: string;
  readonly changedAt: number;
}

/** The transcripts that have changed since a time, the newest first. */
export async function findTranscripts(machine: Machine, since: number): Promise<Transcript[]> {
  const found: Transcript[] = [];
  for (const harness of await allHarnesses()) {
    const format = (await harness.transcripts?.())?.default;
    for (const path of format?.folders(machine).flatMap(transcriptsBelow) ?? []) {
      const changedAt = attempt(() => stat(path))?.mtime?.getTime() ?? 0;
      if (changedAt >= since) found.push({ harness: harness.id, format: format!, path, changedAt });
    }
  }
  return found.sort((a, b) => b.changedAt - a.changedAt);
}

function transcriptsBelow(folder: string): string[] {
  return (attempt(() => listDirectory(folder)) ?? []).flatMap(({ name, isDirectory }) => {
    if (isDirectory) return transcriptsBelow(`${folder}/${name}`);
    return /\.jsonl(\.zst)?$/.test(name) ? [`${folder}/${name}`] : [];
  });
}

/** Hands each call to `onCall`, and gives the number of lines that could not be read. */
export async function readCalls(
  { path, format }: Transcript,
  onCall: (call: PastCall) => Promise<void>,
): Promise<number> {
  const callsIn = format.open();
  const markers = format.markers.map((marker) => Buffer.from(marker));
  let unreadable = 0;

  async function onLine({ bytes, tooLong }: Line): Promise<void> {
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    const looksWhole = bytes[0] === OPEN_BRACE && bytes.at(-1) === CLOSE_BRACE;
    if (!tooLong && looksWhole && !markers.some((marker) => buffer.includes(marker))) return;
    const text = toText(bytes);
    const record = tooLong ? undefined : parseJson(text);
    if (!isObject(record) && text.trim()) unreadable++;
    for (const call of callsIn(objectOf(record))) await onCall(call);
  }

  await readLines(chunksIn(path, () => unreadable++), MAX_LINE_BYTES, onLine);
  return unreadable;
}

/** A file that breaks off, or cannot be opened, gives what it can and counts as one bad line. */
async function* chunksIn(path: string, onError: () => void): AsyncGenerator<Uint8Array> {
  try {
    if (path.endsWith(".zst")) {
      const { createReadStream } = await import("node:fs");
      const { pipeline } = await import("node:stream");
      const { createZstdDecompress } = await import("node:zlib");
      yield* pipeline(createReadStream(path), createZstdDecompress(), () => {});
      return;
    }
    const file = await Deno.open(path);
    try {
      yield* chunksOf(file, CHUNK_BYTES);
    } finally {
      file.close();
    }
  } catch {
    onError();
  }
}
