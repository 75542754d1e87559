// The part of `verify` that asks whether a dispatch can store what it must.
import { accessSync, constants } from "node:fs";
import { dirname } from "../core/paths.ts";
import { attempt, lstat, stat } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import type { Finding } from "./finding.ts";

export function checkState(machine: Machine): Finding[] {
  const state = machine.folder("state");
  const cause = [state, `${state}/snapshots`, `${state}/journal`, `${state}/sessions`]
    .map(whyUnwritable).find(Boolean);
  if (!cause) return [];
  return [{
    level: "gap",
    subject: "state",
    message: `${cause}, so snapshots and the log cannot be stored`,
    fix: "make it a folder that you can write to",
  }];
}

/** A folder that is missing is judged by the nearest one above it, in which it would be made. */
function whyUnwritable(folder: string): string | undefined {
  if (!attempt(() => lstat(folder))) {
    return folder === dirname(folder) ? undefined : whyUnwritable(dirname(folder));
  }
  const info = attempt(() => stat(folder));
  if (!info) return `${folder} is a link to nothing`;
  if (!info.isDirectory) return `${folder} is not a folder`;
  try {
    accessSync(folder, constants.W_OK | constants.X_OK);
  } catch {
    return `${folder} cannot be written to`;
  }
}
