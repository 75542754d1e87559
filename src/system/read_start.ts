import { toText } from "./files.ts";

/** The first bytes of a file that may be a large program, as text. */
export function readStart(path: string, length: number): string {
  return readMarkedStart(path, length).text;
}

/** The same, with the encoding that a byte order mark names. The text has no such mark. */
export function readMarkedStart(path: string, length: number): { text: string; mark?: string } {
  const room = new Uint8Array(length);
  const file = Deno.openSync(path);
  try {
    const bytes = room.subarray(0, file.readSync(room) ?? 0);
    const mark = encodingMarkedIn(bytes);
    return { text: mark ? new TextDecoder(mark).decode(bytes) : toText(bytes), mark };
  } finally {
    file.close();
  }
}

function encodingMarkedIn([first, second, third]: Uint8Array): string | undefined {
  if (first === 0xff && second === 0xfe) return "UTF-16LE";
  if (first === 0xfe && second === 0xff) return "UTF-16BE";
  return first === 0xef && second === 0xbb && third === 0xbf ? "UTF-8" : undefined;
}
