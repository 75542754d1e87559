import { isAbsolute } from "../core/paths.ts";
import { attempt, stat } from "./files.ts";
import type { Machine } from "./machine.ts";

export function isExecutable(path: string, machine: Machine): boolean {
  const info = attempt(() => stat(path));
  return info?.isFile === true && (machine.os === "windows" || ((info.mode ?? 0) & 0o111) !== 0);
}

/**
 * Every copy of a program on PATH, first to last. Relative entries are skipped: they would point
 * into a project.
 */
export function* findPrograms(name: string, machine: Machine): Generator<string> {
  const windows = machine.os === "windows";
  const endings = windows
    ? (machine.env("PATHEXT") ?? ".COM;.EXE;.BAT;.CMD").toLowerCase().split(";")
    : [""];
  for (const entry of (machine.env("PATH") ?? "").split(windows ? ";" : ":")) {
    const folder = windows ? entry.replaceAll("\\", "/").replaceAll('"', "") : entry;
    if (!isAbsolute(folder)) continue;
    for (const ending of endings) {
      const path = `${folder.replace(/\/$/, "")}/${name}${ending}`;
      if (isExecutable(path, machine)) yield path;
    }
  }
}

export function which(name: string, machine: Machine): string | undefined {
  return findPrograms(name, machine).next().value;
}
