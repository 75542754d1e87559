import { attempt, stat } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";

/** Whether the user may have patterns of their own, or a config for them. Most have neither. */
export function hasPatternFiles(machine: Machine): boolean {
  return Boolean(
    machine.env("NXTGREP_CONFIG") || attempt(() => stat(machine.folder("config", "grep"))),
  );
}
