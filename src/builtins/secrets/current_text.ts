import { attempt, readBytes, stat, toText } from "../../system/files.ts";

export const MAX_FILE_BYTES = 64 * 1024 * 1024;

const UTF_16_BY_MARK: Readonly<Record<string, string>> = {
  "255,254": "utf-16le",
  "254,255": "utf-16be",
};

/** A file's bytes as text, or undefined for a binary file. Windows PowerShell writes UTF-16. */
export function textIn(bytes: Uint8Array): string | undefined {
  const encoding = UTF_16_BY_MARK[bytes.subarray(0, 2).join()];
  if (encoding) return new TextDecoder(encoding).decode(bytes);
  return bytes.subarray(0, 8000).includes(0) ? undefined : toText(bytes);
}

/** A file's text. It is empty for what is absent, unreadable, too large, binary or no file. */
export function currentText(path: string, maxBytes = MAX_FILE_BYTES): string {
  const info = attempt(() => stat(path));
  const bytes = info?.isFile && info.size <= maxBytes ? attempt(() => readBytes(path)) : undefined;
  return bytes ? textIn(bytes) ?? "" : "";
}
