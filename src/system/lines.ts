// Reads input of any size line by line, in bounded memory.
import { concat } from "./process.ts";

const NEWLINE = 10;
const HEAD_BYTES = 256;
const CHUNK_BYTES = 64 * 1024;

export interface Line {
  /** The line's bytes, or only their start where the line is too long. */
  readonly bytes: Uint8Array;
  readonly tooLong: boolean;
}

/** The chunks of a file or a pipe. Each is valid until the next is asked for. */
export async function* chunksOf(
  input: { read(buffer: Uint8Array): Promise<number | null> | number | null },
): AsyncGenerator<Uint8Array> {
  const buffer = new Uint8Array(CHUNK_BYTES);
  for (let count = await input.read(buffer); count !== null; count = await input.read(buffer)) {
    yield buffer.subarray(0, count);
  }
}

/** Calls `onLine` for each line that is not empty. Its bytes are valid until that call is done. */
export async function readLines(
  chunks: AsyncIterable<Uint8Array>,
  maxBytes: number,
  onLine: (line: Line) => void | Promise<void>,
): Promise<void> {
  let pieces: Uint8Array[] = [];
  let size = 0;

  function add(piece: Uint8Array): void {
    const fitted = size <= maxBytes;
    size += piece.length;
    if (!fitted) return;
    pieces.push(piece);
    if (size > maxBytes) pieces = [concat(pieces.slice(0, HEAD_BYTES)).slice(0, HEAD_BYTES)];
  }

  function endLine(): void | Promise<void> {
    const line = { bytes: concat(pieces), tooLong: size > maxBytes };
    pieces = [];
    size = 0;
    if (line.bytes.length > 0) return onLine(line);
  }

  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      start = end + 1;
      await endLine();
    }
    if (start < chunk.length) add(new Uint8Array(chunk.subarray(start)));
  }
  await endLine();
}
