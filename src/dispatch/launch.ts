// The command line that runs a hook as its author meant.
import type { Action } from "../core/hook.ts";
import { basename } from "../core/paths.ts";
import type { Machine } from "../system/machine.ts";
import { readMarkedStart, readStart } from "../system/read_start.ts";
import { selfCommand } from "../system/self.ts";
import { findInterpreter, firstInstalled, interpreterOf } from "./interpreters.ts";

export type Program = Extract<Action, { kind: "source" | "command" }>;

/** The shell's `$0` for a `command`, with which it starts its own error messages. */
export const SHELL_NAME = "nxthooks-command";

/** Syntax that /bin/sh may lack. In a condition it is only false there, so a guard never fires. */
const NEEDS_BASH =
  /^#!.*bash|\[\[|<<<|&>|\|&|[<>=]\(|(^|\s)\(\(|\$'|==|\b(source|function|pipefail)\b|\$\{\w+[/^,]/;

/** Without this, PowerShell turns exit 2 into exit 1, and a missing program into exit 0. */
const POWERSHELL_ENDING = "if (-not $? -and -not $LASTEXITCODE) { exit 1 }; exit $LASTEXITCODE";

const SHELLS = /^(ba|da|z|k)?sh(\.exe)?$/;
/** Linux takes at most 128 KiB in one argument. */
const MAX_INLINE_SCRIPT_BYTES = 120_000;
const BASH_SOURCE = /(\$\{?)BASH_SOURCE(\[0\])?(?![\w[])/g;

/** Throws, in words for the user, when the hook cannot start. */
export function commandLine(program: Program, machine: Machine): string[] {
  if (program.kind === "source") {
    const interpreter = interpreterOf(program.path, machine);
    const inline = isShell(interpreter[0]) ? asPlainText(program.path) : [];
    return [...interpreter, ...inline, program.path, ...program.args];
  }
  if (machine.os === "windows" && program.windows) {
    const shell = firstInstalled([["pwsh"], ["powershell"]], machine);
    return [...shell, "-NoProfile", "-Command", `${program.windows}\n${POWERSHELL_ENDING}`];
  }
  if (!program.posix) throw new Error('it has "command_windows" and no "command"');
  const line = program.posix.replaceAll("\r\n", "\n");
  return [...shellFor(line, machine), "-c", line, SHELL_NAME];
}

export function isShell(path = ""): boolean {
  return SHELLS.test(basename(path));
}

function shellFor(line: string, machine: Machine): string[] {
  if (machine.os === "windows") return firstInstalled([["bash"]], machine);
  const bash = NEEDS_BASH.test(line) ? findInterpreter("bash", machine) : undefined;
  return [bash ?? "/bin/sh"];
}

/** The line endings of a script that a shell cannot read, by name. */
export function foreignLineEndings(start: string): string | undefined {
  if (start.includes("\r\n")) return "Windows line endings (CRLF)";
  return start.includes("\r") && !start.includes("\n") ? "old Mac line endings (CR)" : undefined;
}

/**
 * The arguments that give a shell a script as text, and none where it can read the file itself. A
 * shell takes a CR or a byte order mark for part of a word, and cannot read UTF-16. The script's
 * path follows as `$0`, so it still finds its folder.
 */
function asPlainText(path: string): string[] {
  const { text: start, mark } = readMarkedStart(path, 4096);
  const endings = foreignLineEndings(start);
  if (!endings && !mark) return [];
  if (Deno.statSync(path).size > MAX_INLINE_SCRIPT_BYTES) {
    if (endings) throw new Error(`${path} has ${endings}. Save it with LF`);
    return [];
  }
  const saved = readStart(path, MAX_INLINE_SCRIPT_BYTES);
  const text = saved.replaceAll(saved.includes("\n") ? "\r\n" : "\r", "\n");
  return ["-c", text.replace(BASH_SOURCE, (_, start) => `${start}0`)];
}

/** A command line for cmd.exe. It goes in a variable, since cmd has its own rules for quotes. */
export function throughCmd(
  program: Program,
): { command: string[]; variables: Record<string, string> } | undefined {
  if (program.kind !== "command" || program.windows || !program.posix) return undefined;
  const line = program.posix.split(/\r?\n/).filter((part) => part.trim()).join(" & ");
  return {
    command: ["cmd.exe", "/d", "/c", "%NXTHOOKS_COMMAND%"],
    variables: { NXTHOOKS_COMMAND: line },
  };
}

/** Whether a command line starts this program again. */
export function isOurs(command: readonly string[]): boolean {
  return selfCommand("script").every((word, at) => command[at] === word);
}
