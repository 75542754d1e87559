// Finds a hook that cannot run before an agent does. It parses the hook, and runs none of it.
import type { Action, Hook } from "../core/hook.ts";
import { messageOf } from "../core/json.ts";
import { basename, dirname, resolvePath } from "../core/paths.ts";
import { anyOf } from "../core/regex.ts";
import { stampOf } from "../directory/reader.ts";
import { readShell } from "../shell/mod.ts";
import { attempt, stat, toText } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { runProcess } from "../system/process.ts";
import { readMarkedStart, readStart } from "../system/read_start.ts";
import { runsUnbundled } from "../system/script_kind.ts";
import { which } from "../system/which.ts";
import { commandLine, foreignLineEndings, isOurs, isShell, type Program } from "./launch.ts";
import { OLD_BASH } from "./start_faults.ts";

const MAX_SCRIPT_BYTES = 1024 * 1024;
const TIMEOUT_MS = 20_000;

const SHELL_SHEBANG = /^#!.*\b(ba)?sh\b/;

const PYTHON_PARSE =
  "import ast, sys, tokenize; ast.parse(tokenize.open(sys.argv[1]).read(), sys.argv[1])";
/** For each interpreter, the arguments that make it parse the file that follows. */
const PARSE_ONLY: readonly (readonly [interpreter: RegExp, args: readonly string[]])[] = [
  [/^(python[\d.]*|py)(\.exe)?$/, ["-I", "-c", PYTHON_PARSE]],
  [/^node(js)?(\.exe)?$/, ["--check"]],
  [/^ruby(\.exe)?$/, ["-c"]],
];

/** What bash 3.2 parses, and then gets wrong when it runs. */
const BASH_4_FORMS = [
  /\b(?:declare|local|typeset) +-\w*[Anlug]/,
  /\b(?:mapfile|readarray) /,
  /\$\{\w+[,^]+\}/,
  /\bshopt -s globstar/,
];
const BASH_4 = new RegExp(`^[^#\\n]*?(${anyOf(BASH_4_FORMS).source})`, "m");

const PAYLOAD_READER = /^(jq|yq|python3?|node)$/;
/** A script that sets PATH or tests for a program has its own plan for a missing one. */
const FINDS_ITS_PROGRAMS = /\bPATH=|\b(command -v|which|type|hash) +(jq|yq|python|node|["$])/;

/** Where a hook is declared, from which the paths in its command start. */
type Home = Partial<Pick<Hook, "origin" | "root" | "env" | "collection">>;

/** Why the hook cannot run on this machine, in words for the user. */
export async function whyCannotRun(
  action: Action,
  machine: Machine,
  hook: Home = {},
): Promise<string | undefined> {
  if (action.kind !== "source" && action.kind !== "command") return undefined;
  try {
    await checkSyntax(action, hook, machine);
  } catch (error) {
    return messageOf(error);
  }
}

/**
 * The shell scripts that a command starts. It is the command that runs them, so CRLF breaks them.
 */
async function checkScriptsIn(line: string, hook: Home, machine: Machine): Promise<void> {
  const cwd = hook.root ?? machine.home;
  const variables = {
    ...hook.env,
    ...hook.root && { CLAUDE_PROJECT_DIR: hook.root },
    NXTHOOKS_HOOK_DIR: dirname(hook.origin ?? cwd),
  };
  const { commands } = readShell(line, "bash", { ...machine, cwd }, variables);
  // `sh a.sh` also counts as a run of `a.sh`, which has no place of its own in the line.
  const written = commands.filter(({ script }) => !script || script.span);
  for (const { script, program, cwd, path: ownPath } of written) {
    if (!script || script.unknown) continue;
    const path = resolvePath(script.text, { ...machine, cwd });
    const info = attempt(() => stat(path));
    // A longer line may test for the script first, and a user's hook starts in any project.
    if (written.length === 1 && (hook.root || script.text.startsWith("/"))) {
      // A plugin may build a script on its first run.
      if (!info && !hook.collection) throw new Error(`${path} is missing`);
      if (info && ownPath === path && isNotExecutable(info)) {
        throw new Error(`${path} is not executable. Run \`chmod +x\` on it`);
      }
    }
    if (!info?.isFile) continue;
    const start = readStart(path, 4096);
    const forShell = program === "source" || program === "." || isShell(program);
    const byShebang = ownPath !== undefined && start.startsWith("#!");
    const endings = foreignLineEndings(forShell ? start : /^[^\n]*\n?/.exec(start)![0]);
    if (endings && (forShell || byShebang)) {
      throw new Error(`${path} has ${endings}. Save it with LF`);
    }
    if (forShell || byShebang) checkEncoding(path);
    if (SHELL_SHEBANG.test(start) || (forShell && path.endsWith(".sh"))) {
      await checkSyntax({ kind: "source", path, args: [] }, hook, machine);
    }
  }
}

function isNotExecutable({ mode }: Deno.FileInfo): boolean {
  return Deno.build.os !== "windows" && mode !== null && (mode & 0o111) === 0;
}

async function checkSyntax(program: Program, hook: Home, machine: Machine): Promise<void> {
  const command = commandLine(program, machine);
  const [interpreter = "", ...args] = command;
  if (program.kind === "command") await checkScriptsIn(program.posix ?? "", hook, machine);
  if (isShell(interpreter)) {
    const text = program.kind === "source"
      ? readStart(program.path, MAX_SCRIPT_BYTES)
      : program.posix ?? "";
    await checkBashVersion(interpreter, text);
    checkPayloadReaders(text, machine);
    // A script may turn extglob on for itself, which a parse alone never gets to.
    const options = /\bextglob\b/.test(text) && /bash/.test(interpreter) ? ["-O", "extglob"] : [];
    return await parseWith([interpreter, ...options, "-n", ...args]);
  }
  if (program.kind !== "source") return;
  if (!/\.ps1$/i.test(program.path)) checkEncoding(program.path);
  if (isOurs(command)) return await bundle(program.path, machine);
  const flags = PARSE_ONLY.find(([name]) => name.test(basename(interpreter)))?.[1];
  if (flags) await parseWith([interpreter, ...flags, program.path]);
}

/** With `2>/dev/null`, a guard that lacks the program that reads its call passes all in silence. */
function checkPayloadReaders(text: string, machine: Machine): void {
  if (FINDS_ITS_PROGRAMS.test(text)) return;
  const facts = attempt(() => readShell(text, "bash", { ...machine, cwd: machine.home }));
  const readers = (facts?.commands ?? []).filter(({ program, path, startedBy }) =>
    PAYLOAD_READER.test(program) && path === undefined && startedBy === undefined
  );
  // A script that has several may fall back from one to the next.
  if (readers.length === 0 || readers.some(({ program }) => which(program, machine))) return;
  throw new Error(`it runs ${readers[0]!.program}, which is not on PATH`);
}

/** PowerShell writes UTF-16, and no other interpreter reads it. */
function checkEncoding(path: string): void {
  const { mark } = readMarkedStart(path, 4);
  if (mark?.startsWith("UTF-16")) throw new Error(`${path} is saved as UTF-16. Save it as UTF-8`);
}

async function parseWith(command: readonly string[]): Promise<void> {
  const { code, stderr, timedOut } = await runProcess(command, { timeoutMs: TIMEOUT_MS });
  if (code === 0 || timedOut) return;
  const lines = toText(stderr).split("\n").map((line) => line.trim());
  const place = lines.findLast((line) =>
    /^File "[^<]|^\S+:\d+$/.test(line) && !/ast\.py/.test(line)
  );
  const complaint = lines.find((line) => /syntax ?error|\w+Error|unexpected/i.test(line));
  throw new Error(
    `it does not parse: ${[place, complaint ?? lines[0]].filter(Boolean).join(": ")}`,
  );
}

async function checkBashVersion(shell: string, text: string): Promise<void> {
  const newer = BASH_4.exec(text)?.[1];
  if (!newer) return;
  const { stdout } = await runProcess([shell, "-c", 'echo "$BASH_VERSION"'], {
    timeoutMs: TIMEOUT_MS,
  });
  const version = toText(stdout).trim();
  if (/^[1-3]\./.test(version)) {
    throw new Error(`${OLD_BASH}: it has "${newer.trim()}", and ${shell} is ${version}`);
  }
}

async function bundle(path: string, machine: Machine): Promise<void> {
  if (runsUnbundled(path)) return;
  const { bundled } = await import("../system/bundler/cache.ts");
  await bundled(path, {
    machine,
    main: true,
    stamp: stampOf,
    examine: () => Promise.resolve(null),
  });
}
