// Which interpreter runs a hook's script, from its `#!` line or its ending.
import { lookUp } from "../core/json.ts";
import { basename, dirname, extname } from "../core/paths.ts";
import { findInstalled, isEmptyStub } from "../system/developer_tools.ts";
import { stat } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { readStart } from "../system/read_start.ts";
import { selfCommand } from "../system/self.ts";
import { findPrograms, isExecutable, which } from "../system/which.ts";

/** A program's name and its flags. */
type Interpreter = readonly string[];

/** For each file ending, the interpreters to try in order. */
const BY_ENDING: Readonly<Record<string, readonly Interpreter[]>> = {
  ".sh": [["bash"], ["sh"]],
  ".bash": [["bash"]],
  ".py": [["python3"], ["python"], ["py", "-3"]],
  ".ps1": [
    ["pwsh", "-NoProfile", "-File"],
    ["powershell", "-NoProfile", "-ExecutionPolicy", "Bypass", "-File"],
  ],
};

/** JavaScript and TypeScript run on our own runtime, so that they need no Node. */
const JAVASCRIPT = /\.[cm]?[jt]s$/i;
const JAVASCRIPT_RUNTIMES = /^(node|nodejs|deno|bun|tsx|ts-node)$/;

/** Folders that a `#!` line names out of habit. What is missing there is looked for on PATH. */
const USUAL_FOLDERS = /^(\/usr(\/local)?)?\/bin$/;
const SHEBANG_WORD = /"([^"]*)"|'([^']*)'|(\S+)/g;

/** macOS ships bash 3.2, and a harness started from the Dock has no Homebrew on its PATH. */
const MAC_BASH = "/bin/bash";
const NEWER_MAC_BASHES = ["/opt/homebrew/bin/bash", "/usr/local/bin/bash", "/opt/local/bin/bash"];

/** The words that go before a script's path. Throws, in words for the user, if nothing runs it. */
export function interpreterOf(path: string, machine: Machine): string[] {
  if (!stat(path)?.isFile) throw new Error(`source missing: ${path}`);
  const byEnding = lookUp(BY_ENDING, extname(path).toLowerCase()) ?? [];
  const [program = "", ...flags] = shebangOf(path);
  const name = basename(program);
  if (!program) {
    if (JAVASCRIPT.test(path)) return selfCommand("script");
    if (byEnding.length > 0) return firstInstalled(byEnding, machine);
    if (isExecutable(path, machine)) return [];
    throw new Error(`${path} is not executable and has no #! line`);
  }
  const isPath = program.includes("/");
  const exists = isPath && isExecutable(program, machine) && !isEmptyStub(program, machine);
  if (JAVASCRIPT_RUNTIMES.test(name) && !exists && !which(name, machine)) {
    return selfCommand("script");
  }
  // A .sh file gets bash even when it says sh, because such files often lean on bash.
  if (name === "sh" && byEnding.length > 0) return [...firstInstalled(byEnding, machine), ...flags];
  if (isPath && machine.os !== "windows" && (exists || !USUAL_FOLDERS.test(dirname(program)))) {
    return [withNewerBash(program, machine), ...flags];
  }
  const fallbacks = /^python3?$/.test(name) ? BY_ENDING[".py"]! : [];
  return firstInstalled([[name, ...flags], ...fallbacks], machine);
}

/** The interpreter and flags on a script's `#!` line, without a plain `env` before them. */
function shebangOf(path: string): string[] {
  const line = /^#!(.*)/.exec(readStart(path, 1024))?.[1] ?? "";
  const words = [...line.matchAll(SHEBANG_WORD)].map((match) => match[1] ?? match[2] ?? match[0]);
  if (basename(words[0] ?? "") !== "env") return words;
  const rest = words.slice(words[1] === "-S" ? 2 : 1);
  const needsEnv = /^-|=/.test(rest[0] ?? "");
  return needsEnv ? [words[0]!, ...rest] : rest;
}

/** The path and flags of the first candidate that is installed. Throws when none is. */
export function firstInstalled(candidates: readonly Interpreter[], machine: Machine): string[] {
  for (const [name = "", ...flags] of candidates) {
    const path = findInterpreter(name, machine);
    if (path) return [path, ...flags];
  }
  throw new Error(`interpreter missing: ${candidates[0]?.[0]} is not on PATH`);
}

export function findInterpreter(name: string, machine: Machine): string | undefined {
  if (machine.os !== "windows") {
    const path = findInstalled(name, machine);
    return path && withNewerBash(path, machine);
  }
  if (name === "bash" || name === "sh") return findGitBash(machine);
  return [...findPrograms(name, machine)].find((path) => !onlyOpensStore(path, machine));
}

function withNewerBash(path: string, machine: Machine): string {
  if (machine.os !== "darwin" || path !== MAC_BASH) return path;
  const candidates = [...findPrograms("bash", machine), ...NEWER_MAC_BASHES];
  return candidates.find((other) => other !== MAC_BASH && isExecutable(other, machine)) ?? path;
}

/** The bash.exe on a Windows PATH is WSL's, which sees another file system. */
function findGitBash(machine: Machine): string | undefined {
  const git = which("git", machine);
  const roots = git ? [dirname(dirname(git)), dirname(dirname(dirname(git)))] : [];
  roots.push(`${machine.pathFrom("ProgramFiles") ?? "C:/Program Files"}/Git`);
  const named = machine.pathFrom("CLAUDE_CODE_GIT_BASH_PATH");
  return [...named ? [named] : [], ...roots.map((root) => `${root}/bin/bash.exe`)]
    .find((path) => isExecutable(path, machine));
}

/** Windows puts a python.exe into WindowsApps that opens the Store. A real one has company. */
function onlyOpensStore(path: string, { namesIn }: Machine): boolean {
  return /\/WindowsApps\/python[^/]*$/i.test(path) &&
    !namesIn(dirname(path)).some((name) => name.startsWith("PythonSoftwareFoundation."));
}
