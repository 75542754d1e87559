// The command line that runs a hook as its author meant, and how to tell that it never got to run.
import type { Action } from "../core/hook.ts";
import { lookUp } from "../core/json.ts";
import { basename, dirname, extname } from "../core/paths.ts";
import { parseShell } from "../core/shell.ts";
import { stat } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { readStart } from "../system/read_start.ts";
import { selfCommand } from "../system/self.ts";
import { isExecutable, which } from "../system/which.ts";

export type Program = Extract<Action, { kind: "source" | "command" }>;

/** The first of each row's programs that is installed runs a file with that ending. */
const INTERPRETERS: Readonly<Record<string, readonly (readonly string[])[]>> = {
  ".sh": [["bash"], ["sh"]],
  ".bash": [["bash"]],
  ".py": [["python3"], ["python"], ["py", "-3"]],
  ".ps1": [["pwsh", "-NoProfile", "-File"], [
    "powershell",
    "-NoProfile",
    "-ExecutionPolicy",
    "Bypass",
    "-File",
  ]],
};

/** These run on our own runtime, so that they need no Node. */
const JAVASCRIPT = /\.[cm]?[jt]s$/i;
const JAVASCRIPT_RUNTIMES = /^(node|nodejs|deno|bun|tsx|ts-node)$/;

/** What /bin/sh may lack. In a condition it is no error there, only false, and the guard would never fire. */
const NEEDS_BASH =
  /^#!.*bash|\[\[|<<<|&>|\|&|[<>=]\(|(^|\s)\(\(|\$'|==|\b(source|function|pipefail)\b|\$\{\w+[/^,]/;

/** The shell's `$0`, with which it starts its own error messages. */
const SHELL_NAME = "nxthooks-command";

/** Throws, in words for the user, when the hook cannot start. */
export function commandLine(program: Program, machine: Machine): string[] {
  if (program.kind === "source") {
    return [...interpreterOf(program.path, machine), program.path, ...program.args];
  }
  if (machine.os === "windows" && program.windows) {
    // Without the ending, PowerShell turns exit 2 into exit 1, and a missing program into exit 0.
    const shell = firstInstalled([["pwsh"], ["powershell"]], machine);
    const ending = "if (-not $? -and -not $LASTEXITCODE) { exit 1 }; exit $LASTEXITCODE";
    return [...shell, "-NoProfile", "-Command", `${program.windows}\n${ending}`];
  }
  if (!program.posix) throw new Error('it has "command_windows" and no "command"');
  const shell = machine.os === "windows"
    ? firstInstalled([["bash"]], machine)
    : [NEEDS_BASH.test(program.posix) && which("bash", machine) || "/bin/sh"];
  return [...shell, "-c", program.posix, SHELL_NAME];
}

/** A command line for cmd.exe. It goes in a variable, since cmd does not read arguments as others quote them. */
export function throughCmd(
  program: Program,
): { command: string[]; variables: Record<string, string> } | undefined {
  if (program.kind !== "command" || program.windows || !program.posix) return undefined;
  const line = program.posix.split("\n").filter((part) => part.trim()).join(" & ");
  return {
    command: ["cmd.exe", "/d", "/c", "%NXTHOOKS_COMMAND%"],
    variables: { NXTHOOKS_COMMAND: line },
  };
}

/** Whether a command line starts this program again. */
export function isOurs(command: readonly string[]): boolean {
  return selfCommand("script").every((word, at) => command[at] === word);
}

function interpreterOf(path: string, machine: Machine): string[] {
  if (!stat(path)?.isFile) throw new Error(`source missing: ${path}`);
  const byEnding = lookUp(INTERPRETERS, extname(path).toLowerCase()) ?? [];
  const named = shebangOf(path);
  const [program = "", ...flags] = named;
  const lacksRuntime = JAVASCRIPT_RUNTIMES.test(basename(program)) &&
    !(program.includes("/") && isExecutable(program, machine)) &&
    !which(basename(program), machine);
  if (lacksRuntime || (!program && JAVASCRIPT.test(path))) return selfCommand("script");
  // A .sh file gets bash even when it says sh, because such files often lean on bash without knowing.
  if (basename(program) === "sh" && byEnding.length > 0) {
    return [...firstInstalled(byEnding, machine), ...flags];
  }
  if (program.includes("/") && machine.os !== "windows") {
    if (isExecutable(program, machine) || !/^(\/usr(\/local)?)?\/bin$/.test(dirname(program))) {
      return named;
    }
  }
  if (program) {
    return firstInstalled(
      [[basename(program), ...flags], ...program === "python" ? byEnding : []],
      machine,
    );
  }
  if (byEnding.length > 0) return firstInstalled(byEnding, machine);
  if (isExecutable(path, machine)) return [];
  throw new Error(`${path} is not executable and has no #! line`);
}

function shebangOf(path: string): string[] {
  const line = /^#!(.*)/.exec(readStart(path, 1024))?.[1] ?? "";
  const words = parseShell(line)[0]?.words.map(({ text }) => text) ?? [];
  if (basename(words[0] ?? "") !== "env") return words;
  const rest = words.slice(words[1] === "-S" ? 2 : 1);
  return /^-|=/.test(rest[0] ?? "") ? [words[0]!, ...rest] : rest;
}

function firstInstalled(candidates: readonly (readonly string[])[], machine: Machine): string[] {
  for (const [name = "", ...flags] of candidates) {
    const path = machine.os === "windows" ? whichOnWindows(name, machine) : which(name, machine);
    if (path) return [path, ...flags];
  }
  throw new Error(`interpreter missing: ${candidates[0]?.[0]} is not on PATH`);
}

/** The bash.exe on PATH is WSL's, and a python.exe under WindowsApps only opens the Store. */
function whichOnWindows(name: string, machine: Machine): string | undefined {
  if (name !== "bash" && name !== "sh") {
    return [which(name, machine)].find((path) => !/WindowsApps\/python/i.test(path ?? ""));
  }
  const git = which("git", machine);
  const roots = git ? [dirname(dirname(git)), dirname(dirname(dirname(git)))] : [];
  roots.push(`${machine.pathFrom("ProgramFiles") ?? "C:/Program Files"}/Git`);
  return roots.map((root) => `${root}/bin/bash.exe`).find((path) => isExecutable(path, machine));
}

/** Interpreters' own complaints, each capturing the file that it is about. */
const START_FAULTS = [
  /^(.+?): (?:-c: )?(?:line )?\d+: (?:syntax error|unexpected EOF|parse error|bad substitution|exit: .*(?:numeric|illegal)|set: .*(?:invalid|illegal) option)/i,
  /^\S+: can't open file '(.+)': \[Errno/,
  /^\S+: \d+: (?:\.: )?(?:cannot|can't) open (.+?)(?::|$)/i,
];

/** Shells and Python exit 2 when they cannot open or parse a script. That is a failure, not a veto. */
export function failedToStart(program: Program, stderr: string): boolean {
  const launched = program.kind === "source" ? program.path : `${SHELL_NAME} ${program.posix}`;
  return stderr.slice(0, 4096).replaceAll("\r", "").split("\n").some((line) =>
    START_FAULTS.some((fault) => {
      const file = basename(fault.exec(line)?.[1] ?? "");
      return file !== "" && launched.split(/[\s/'"]/).includes(file.split(" ").pop()!);
    })
  );
}
