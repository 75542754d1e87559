import { dirname } from "../core/paths.ts";
import { attempt, lstat, stat } from "./files.ts";

/** The link to nothing that hides a path: the path itself, or a folder above it. */
export function brokenLinkAt(path: string): string | undefined {
  for (let step = path; step !== dirname(step); step = dirname(step)) {
    const info = attempt(() => lstat(step));
    if (info) return info.isSymlink && !attempt(() => stat(step)) ? step : undefined;
  }
}
