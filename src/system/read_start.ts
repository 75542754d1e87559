import { toText } from "./files.ts";

/** The first bytes of a file that may be a large program, as text. */
export function readStart(path: string, length: number): string {
  const start = new Uint8Array(length);
  const file = Deno.openSync(path);
  try {
    return toText(start.subarray(0, file.readSync(start) ?? 0));
  } finally {
    file.close();
  }
}
