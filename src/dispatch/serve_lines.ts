import { concat } from "../system/process.ts";

const NEWLINE = 10;
const HEAD_BYTES = 256;

export interface Line {
  /** Only the start, where the line is too long. */
  readonly bytes: Uint8Array;
  readonly tooLong: boolean;
}

/** Calls `onLine` for each line until the input ends. The bytes are valid only during the call. */
export async function readLines(
  input: { read(buffer: Uint8Array): Promise<number | null> },
  limit: number,
  onLine: (line: Line) => void,
): Promise<void> {
  const buffer = new Uint8Array(1 << 16);
  let pieces: Uint8Array[] = [];
  let size = 0;

  function add(piece: Uint8Array): void {
    const fitted = size <= limit;
    size += piece.length;
    if (fitted) pieces.push(piece);
    if (fitted && size > limit) pieces = [concat(pieces.slice(0, HEAD_BYTES)).slice(0, HEAD_BYTES)];
  }

  function endLine(): void {
    if (size > 0) onLine({ bytes: concat(pieces), tooLong: size > limit });
    pieces = [];
    size = 0;
  }

  for (let count; (count = await input.read(buffer)) !== null;) {
    let rest = buffer.subarray(0, count);
    for (let end; (end = rest.indexOf(NEWLINE)) >= 0; rest = rest.subarray(end + 1)) {
      add(rest.subarray(0, end));
      endLine();
    }
    if (rest.length > 0) add(rest.slice());
  }
  endLine();
}
