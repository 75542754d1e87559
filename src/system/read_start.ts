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
    return { text: toMarkedText(bytes), mark: encodingMarkedIn(bytes) };
  } finally {
    file.close();
  }
}

/** Bytes as text, in the encoding that their mark names. Windows PowerShell writes UTF-16. */
export function toMarkedText(bytes: Uint8Array): string {
  return new TextDecoder(encodingMarkedIn(bytes)).decode(bytes);
}

export function encodingMarkedIn([first, second, third]: Uint8Array): string | undefined {
  if (first === 0xff && second === 0xfe) return "UTF-16LE";
  if (first === 0xfe && second === 0xff) return "UTF-16BE";
  return first === 0xef && second === 0xbb && third === 0xbf ? "UTF-8" : undefined;
}
