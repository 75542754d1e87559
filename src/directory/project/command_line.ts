// The code that a hook's command line runs, and how that line is pointed at a copy of it.
import type { Command, ShellDialect, Word } from "../../core/facts.ts";
import { isInside, type Place, resolvePath } from "../../core/paths.ts";
import { quoteForPowerShell, quoteForShell } from "../../core/quote.ts";
import { readShell } from "../../shell/mod.ts";

/** Where a hook's command line starts, and what its variables hold. `cwd` is the project. */
export interface LinePlace extends Place {
  readonly dialect: ShellDialect;
  /** The top of the work tree, which lies above `cwd` for a package of a monorepo. */
  readonly workTree: string;
  readonly variables: Readonly<Record<string, string>>;
}

/** Something that a command runs beyond the programs on PATH. */
export type Code =
  | { readonly kind: "script"; readonly path: string }
  /** A script whose path is only known when the command runs. */
  | { readonly kind: "unknown"; readonly text: string }
  /** A program that takes what it runs from the project's files, such as `make`. */
  | { readonly kind: "runner"; readonly text: string }
  | { readonly kind: "inline"; readonly text: string };

const MODULE_PATH = /^(PYTHONPATH|NODE_PATH|RUBYLIB|PERL5LIB)$/;
const WORK_TREE_TOP =
  /\$\(\s*git\s[^()\n]{0,80}--show-toplevel[^()\n]{0,80}\)|`git rev-parse --show-toplevel`/g;

function commandsOf(line: string, place: LinePlace): readonly Command[] {
  const variables = { ...place.variables };
  // We know what git would print here. A variable of the same length keeps each word in its place.
  const text = line.replace(WORK_TREE_TOP, ({ length }) => {
    const name = "WORK_TREE".padEnd(length - "${}".length, "_");
    variables[name] = place.workTree;
    return `\${${name}}`;
  });
  return readShell(text, place.dialect, place, variables).commands;
}

function pathOf(word: Word, command: Command, place: LinePlace): string | undefined {
  const text = place.dialect === "bash" ? word.text : word.text.replaceAll("\\", "/");
  if (word.unknown || (command.cwdUnknown && !text.startsWith("/"))) return undefined;
  return resolvePath(text, { ...place, cwd: command.cwd });
}

/** The words that name files which a command runs as code. */
function scriptWordsOf(command: Command): Word[] {
  const { script, program, programUnknown, libraries = [] } = command;
  if (programUnknown && !script) return [{ text: program, unknown: true }];
  return script ? [script, ...libraries] : [...libraries];
}

export function codeRunBy(line: string, place: LinePlace): Code[] {
  const commands = commandsOf(line, place);
  return commands.flatMap((command): Code[] => {
    if (command.elsewhere) return [];
    const scripts = scriptWordsOf(command).map((word): Code => {
      const path = pathOf(word, command, place);
      return path ? { kind: "script", path } : { kind: "unknown", text: word.text };
    });
    return [
      ...scripts,
      ...runnerOf(command),
      ...command.inline ? [{ kind: "inline", text: command.inline.code } as const] : [],
      ...filesFedAsCode(command, commands),
      ...Object.keys(command.variables).filter((name) => MODULE_PATH.test(name))
        .map((name): Code => ({ kind: "unknown", text: `modules on ${name}` })),
    ];
  });
}

function runnerOf({ program, args, runsProjectCode }: Command): Code[] {
  const text = [program, ...args.slice(0, 2).map((word) => word.text)].join(" ");
  return runsProjectCode ? [{ kind: "runner", text }] : [];
}

/** Code also arrives on standard input or in a substitution, as in `cat x | sh` and `sh < x`. */
function filesFedAsCode(command: Command, all: readonly Command[]): Code[] {
  const { runsInput, codeFrom } = command;
  const suppliers = [...codeFrom.map((at) => all[at]!), ...runsInput ? [command] : []];
  return suppliers.flatMap(({ effects }) => effects).filter(({ action }) => action === "read")
    .map(({ target, path, word }) =>
      target === "path" ? { kind: "script", path } : { kind: "unknown", text: word }
    );
}

/** The scripts that a line runs, and the files in `.nxt` that it names, such as a list of rules. */
export function filesOf(line: string, place: LinePlace): string[] {
  const scripts = codeRunBy(line, place).flatMap((code) => code.kind === "script" ? code.path : []);
  const own = commandsOf(line, place)
    .flatMap((command) => command.args.flatMap((word) => pathOf(word, command, place) ?? []))
    .filter((path) => isInside(path, `${place.cwd}/.nxt`));
  return [...new Set([...scripts, ...own])];
}

/** The line with the copy's path in place of each word that stands for one of its files. */
export function pointAtCopy(
  line: string,
  place: LinePlace,
  copyOf: (path: string) => string | undefined,
): string {
  const files = filesOf(line, place);
  const words = commandsOf(line, place).flatMap((command) =>
    [...scriptWordsOf(command), ...command.args].flatMap((word) =>
      word.span ? { span: word.span, path: pathOf(word, command, place) } : []
    )
  );
  const byStart = [...Map.groupBy(words, ({ span }) => span[0])].sort(([a], [b]) => b - a);
  let text = line;
  for (const [start, readings] of byStart) {
    const { span: [, end], path } = readings[0]!;
    // In a loop or a function, one word may stand for several files.
    const isOneFile = readings.every((reading) => reading.path === path);
    const copy = path && isOneFile && files.includes(path) ? copyOf(path) : undefined;
    if (!copy) continue;
    const before = text.slice(0, start);
    text = before + quoted(copy, before, place) + text.slice(end);
  }
  return text;
}

function quoted(path: string, before: string, { dialect }: LinePlace): string {
  if (dialect === "bash") return quoteForShell(path);
  // PowerShell runs a quoted path only after the call operator.
  const startsCommand = /(^|[;|\n{])\s*$/.test(before);
  return (startsCommand ? "& " : "") + quoteForPowerShell(path);
}
