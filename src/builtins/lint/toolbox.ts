import { basename, extname, isInside, resolvePath } from "../../core/paths.ts";
import { attempt, readText, realPath, stat, toText } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { which } from "../../system/which.ts";
import type { Settings } from "./declaration.ts";
import type { Linter, Source } from "./linter.ts";
import { LINTERS } from "./linters.ts";

const MAX_BYTES = 8 * 1024 * 1024;
const SHEBANG_BYTES = 128;

/** Where linting happens, which decides the linters that may run. */
export interface Toolbox {
  readonly machine: Machine;
  readonly project: string;
  readonly settings: Settings;
}

/** Whether or not it is installed. Only a name with no extension costs a look at the file. */
export function linterFor(path: string, { settings }: Toolbox): Linter | undefined {
  const extension = extname(basename(path)).toLowerCase();
  const start = extension ? "" : attempt(() => firstBytes(path)) ?? "";
  const linter = LINTERS.find(({ extensions, shebang }) => extensions.includes(extension) || shebang?.test(start));
  return linter && !settings.off.includes(linter.name) ? linter : undefined;
}

function firstBytes(path: string): string {
  // Opening a named pipe would wait for its writer.
  if (!stat(path)?.isFile) return "";
  const file = Deno.openSync(path);
  try {
    const bytes = new Uint8Array(SHEBANG_BYTES);
    return toText(bytes.subarray(0, file.readSync(bytes) ?? 0));
  } finally {
    file.close();
  }
}

export function sizeLimit(linter: Linter): number {
  return linter.maxBytes ?? MAX_BYTES;
}

/** Undefined for anything but a readable file within the linter's limit. */
export function readSource(path: string, linter: Linter): Source | undefined {
  const info = attempt(() => stat(path));
  const text = info?.isFile && info.size <= sizeLimit(linter) ? attempt(() => readText(path)) : undefined;
  return text === undefined ? undefined : { path, text };
}

/** PATH without the entries that a repository could have filled. */
export function safePath({ machine, project, settings }: Toolbox): string {
  const { os, home } = machine;
  const separator = os === "windows" ? ";" : ":";
  // An agent started in the home folder, or above it, is in no repository.
  const roots = settings.project_programs || isInside(home, project) ? [] : [project, realPath(project)];
  return (machine.env("PATH") ?? "").split(separator).filter((entry) => {
    if (!/^"?([A-Za-z]:)?[/\\]/.test(entry)) return false;
    const folder = resolvePath(entry.replaceAll('"', ""), { os, home, cwd: home });
    return !roots.some((root) => isInside(folder, root) || isInside(realPath(folder), root));
  }).join(separator);
}

/** The machine, with only those entries on its PATH. */
export function safeMachine(toolbox: Toolbox): Machine {
  const path = safePath(toolbox);
  return { ...toolbox.machine, env: (name) => name === "PATH" ? path : toolbox.machine.env(name) };
}

export function findProgram(name: string, toolbox: Toolbox): string | undefined {
  // Most machines lack most linters, and that is cheaper to learn than which entries are safe.
  return which(name, toolbox.machine) && which(name, safeMachine(toolbox));
}

export function canRun(linter: Linter, toolbox: Toolbox): boolean {
  return "load" in linter || findProgram(linter.name, toolbox) !== undefined;
}
