import { attempt, readBytes, stat } from "../../system/files.ts";
import { toMarkedText } from "../../system/read_start.ts";

export const MAX_FILE_BYTES = 64 * 1024 * 1024;
/** A larger file is not one of settings, such as `.env`. */
export const MAX_SETTINGS_BYTES = 64 * 1024;

/** A file's text. It is empty for what is absent, unreadable, too large or no regular file. */
export function currentText(path: string, maxBytes = MAX_FILE_BYTES): string {
  const info = attempt(() => stat(path));
  const bytes = info?.isFile && info.size <= maxBytes ? attempt(() => readBytes(path)) : undefined;
  return bytes ? toMarkedText(bytes) : "";
}
