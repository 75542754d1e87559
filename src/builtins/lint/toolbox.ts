import { basename, dirname, extname, isInside, resolvePath } from "../../core/paths.ts";
import { attempt, readText, realPath, stat, toText } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { findPrograms } from "../../system/which.ts";
import type { Settings } from "./declaration.ts";
import type { Linter, LintInput } from "./linter.ts";
import { LINTERS } from "./linters.ts";

const MAX_BYTES = 8 * 1024 * 1024;
const SHEBANG_BYTES = 128;

/** Where linting happens, which decides the linters that may run. */
export interface LintContext {
  readonly machine: Machine;
  /** With links resolved. */
  readonly project: string;
  readonly settings: Settings;
  /** The programs found so far. */
  readonly programs: Map<string, string | undefined>;
}

/** Whether or not it is installed. Only a name with no extension costs a look at the file. */
export function linterFor(path: string, { settings }: LintContext): Linter | undefined {
  const extension = extname(basename(path)).toLowerCase();
  const start = extension ? "" : attempt(() => firstBytes(path)) ?? "";
  const linter = LINTERS.find(({ extensions, shebang }) =>
    extensions.includes(extension) || shebang?.test(start)
  );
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
export function readSource(path: string, linter: Linter): LintInput | undefined {
  const info = attempt(() => stat(path));
  const text = info?.isFile && info.size <= sizeLimit(linter)
    ? attempt(() => readText(path))
    : undefined;
  return text === undefined ? undefined : { path, text };
}

/** Whether a PATH entry is one that a repository could not have filled. */
function isSafeEntry(
  entry: string,
  { machine: { os, home }, project, settings }: LintContext,
): boolean {
  if (!/^"?([A-Za-z]:)?[/\\]/.test(entry)) return false;
  // An agent started in the home folder, or above it, is in no repository.
  if (settings.project_programs || isInside(home, project)) return true;
  const folder = resolvePath(entry.replaceAll('"', ""), { os, home, cwd: home });
  return !isInside(folder, project) && !isInside(realPath(folder), project);
}

export function safePath(toolbox: LintContext): string {
  const separator = toolbox.machine.os === "windows" ? ";" : ":";
  return (toolbox.machine.env("PATH") ?? "").split(separator).filter((entry) =>
    isSafeEntry(entry, toolbox)
  ).join(
    separator,
  );
}

/** The machine, with only those entries on its PATH. */
export function safeMachine(toolbox: LintContext): Machine {
  const path = safePath(toolbox);
  return { ...toolbox.machine, env: (name) => name === "PATH" ? path : toolbox.machine.env(name) };
}

export function findProgram(name: string, toolbox: LintContext): string | undefined {
  const { programs, machine } = toolbox;
  if (!programs.has(name)) {
    programs.set(
      name,
      findPrograms(name, machine).find((path) => isSafeEntry(dirname(path), toolbox)),
    );
  }
  return programs.get(name);
}

export function canRun(linter: Linter, toolbox: LintContext): boolean {
  return "load" in linter || findProgram(linter.name, toolbox) !== undefined;
}
