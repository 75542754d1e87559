// Tells from an interpreter's own complaints that a hook did not run as written. Such a hook may
// exit 2, which is then no block, or exit 0, which is then no verdict.
import { basename } from "../core/paths.ts";
import type { Failure } from "../core/verdict.ts";
import { type Program, SHELL_NAME } from "./launch.ts";

const MAX_STDERR_LENGTH = 4096;

/** How a shell starts a complaint, capturing the script that it is about. */
const SHELL_SAYS = String.raw`^(.+?): (?:-c: )?(?:line )?\d+: `;

function shellSays(complaint: string): RegExp {
  return new RegExp(`${SHELL_SAYS}(?:${complaint})`, "i");
}

const NO_PARSE = "its script is missing or does not parse";
export const OLD_BASH = "its script needs a newer bash, such as Homebrew's on macOS";
export const CRLF = "a script that it runs has Windows line endings (CRLF). Save it with LF";

/** Each pattern captures the script that the complaint is about. The first that matches counts. */
const FAULTS: readonly (readonly [complaint: RegExp, cause: string])[] = [
  [shellSays("(?:declare|typeset|local|read|wait|shopt): .*invalid (?:shell )?option"), OLD_BASH],
  [shellSays("(?:mapfile|readarray|coproc): command not found"), OLD_BASH],
  [shellSays(String.raw`.*\$\{\w+[,^@].*bad substitution`), OLD_BASH],
  [shellSays("syntax error|unexpected EOF|parse error|(?:.*: )?bad substitution"), NO_PARSE],
  [shellSays(String.raw`exit: .*(?:numeric|illegal)|\w+: .*(?:invalid|illegal) option`), NO_PARSE],
  [/^\S+: can't open file '(.+)': \[Errno/, NO_PARSE],
  [/^\S+: \d+: (?:\.: )?(?:cannot|can't) open (.+?)(?::|$)/i, NO_PARSE],
];

/** A shell or `env` that quotes a word with a CR at its end, escaped or as it is. */
const QUOTES_CR = /^\S.*?: .*?(?:\$'.*\\r'|\\r['’]: No such|\^M: bad int|\r(?:'|: | \())/;

const NO_PROGRAM = [
  shellSays(String.raw`\S+: (?:command )?not found`),
  "its script runs a program that is not installed",
] as const;

/** `wasSilent` is for a guard that let a call pass without a word, as one without `jq` does. */
export function startFault(
  program: Program,
  stderr: string,
  wasSilent = false,
): Failure | undefined {
  const lines = stderr.slice(0, MAX_STDERR_LENGTH).split("\n");
  const detail = stderr.trim();
  const fromShell = new RegExp(`${SHELL_SAYS}|^\\S*\\benv: |bad interpreter`);
  if (lines.some((line) => fromShell.test(line) && QUOTES_CR.test(line))) {
    return { cause: CRLF, detail };
  }
  const launched = program.kind === "source" ? program.path : `${SHELL_NAME} ${program.posix}`;
  const ownNames = launched.split(/[\s/'"]/).filter(Boolean);
  const isOwn = (script = ""): boolean => ownNames.includes(basename(script).split(" ").pop()!);
  const fault = [...FAULTS, ...wasSilent ? [NO_PROGRAM] : []].find(([complaint]) =>
    lines.some((line) => isOwn(complaint.exec(line)?.[1]))
  );
  return fault && { cause: fault[1], detail };
}
