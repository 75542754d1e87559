import { dirname } from "../../core/paths.ts";
import { writeAtomic } from "../../system/files.ts";

/** Writes a file that the user may commit, so neither it nor its folder is private. */
export function writeShared(path: string, text: string): void {
  Deno.mkdirSync(dirname(path), { recursive: true });
  writeAtomic(path, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
}
