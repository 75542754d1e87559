// Streams the tool calls out of the transcripts that harnesses keep.
import { isObject, objectOf, parseJson } from "../core/json.ts";
import { allHarnesses } from "../harnesses/mod.ts";
import type { PastCall, Transcripts } from "../harnesses/shared/transcripts.ts";
import { attempt, listDirectory, realPath, stat, toText } from "../system/files.ts";
import { chunksOf, type Line, readLines } from "../system/lines.ts";
import type { Machine } from "../system/machine.ts";

/** A longer line is an image or a huge output, and would cost ten times its size in memory. */
const MAX_LINE_BYTES = 8 * 1024 * 1024;

export interface Transcript {
  readonly harness: string;
  readonly format: Transcripts;
  readonly path: string;
  readonly changedAt: number;
}

/** The transcripts that have changed since a time, the newest first. */
export async function findTranscripts(machine: Machine, since: number): Promise<Transcript[]> {
  const found: Transcript[] = [];
  const visited = new Set<string>();
  for (const harness of await allHarnesses()) {
    const format = (await harness.transcripts?.())?.default;
    const folders = format?.folders(machine) ?? [];
    for (const path of folders.flatMap((folder) => transcriptsBelow(folder, visited))) {
      const changedAt = attempt(() => stat(path))?.mtime?.getTime() ?? 0;
      if (changedAt >= since) found.push({ harness: harness.id, format: format!, path, changedAt });
    }
  }
  return found.sort((a, b) => b.changedAt - a.changedAt);
}

/** People link a moved project's folder to its old one, so each real folder is read once. */
function transcriptsBelow(folder: string, visited: Set<string>): string[] {
  const real = realPath(folder);
  if (visited.has(real)) return [];
  visited.add(real);
  return (attempt(() => listDirectory(real)) ?? []).flatMap(({ name, isFile }) => {
    const path = `${real}/${name}`;
    if (/\.jsonl(\.zst)?$/.test(name)) return [path];
    return isFile ? [] : transcriptsBelow(path, visited);
  });
}

/** Hands each call to `onCall`, and gives the number of lines that could not be read. */
export async function readCalls(
  { path, format }: Transcript,
  onCall: (call: PastCall) => Promise<void>,
): Promise<number> {
  const callsIn = format.open();
  let unreadable = 0;

  async function onLine({ bytes, tooLong }: Line): Promise<void> {
    // Decoding a line and searching its text is five times as quick as searching its bytes.
    const text = toText(bytes).trim();
    const looksWhole = !tooLong && text.startsWith("{") && text.endsWith("}");
    if (looksWhole && !format.markers.some((marker) => text.includes(marker))) return;
    const record = tooLong ? undefined : parseJson(text);
    if (!isObject(record) && text !== "") unreadable++;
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
    const file = Deno.openSync(path);
    try {
      // Handing each read to another thread costs more than the read.
      yield* chunksOf({ read: (buffer) => file.readSync(buffer) });
    } finally {
      file.close();
    }
  } catch {
    onError();
  }
}
