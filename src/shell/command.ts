// Reads one simple command, in any shell, through the table of programs.
import type { Effect } from "../core/facts.ts";
import { lookUp } from "../core/json.ts";
import { parseArguments } from "./arguments.ts";
import { describe } from "./describe.ts";
import { type Handler, Invocation } from "./invocation.ts";
import { MAX_APPENDED, MAX_DEPTH } from "./limits.ts";
import { USUAL_HANDLERS } from "./programs/mod.ts";
import { reachOf } from "./reach.ts";
import type { Context, Entry } from "./reading.ts";
import { otherNames } from "./other_names.ts";
import { applyFlags, applyOperands } from "./roles.ts";
import { programName, rowOf, UNLISTED } from "./table/mod.ts";
import type { Row } from "./table/row.ts";
import { concat, EMPTY, isKnown, mergeSources, unknown, type Value } from "./value.ts";

/** A program in another folder may be anything, whatever it is called. */
const SYSTEM_PROGRAM = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$/;

/** Its first line names a shell, or no interpreter at all. */
const SHELL_SCRIPT = /^(?!#!)|^#!.{0,60}\b(ba|da|z|k)?sh\b/;

/** A variable that is named after a program most likely holds it: `$GIT`, `${PYTHON_BIN}`. */
const PROGRAM_VARIABLE = /^\$\{?([A-Z]+)(?:_BIN|_CMD|_EXE|_PATH)?\b/i;

/** Adds the command and all that it starts, and gives its output. `effects` come from `>`, `<`. */
export function runCommand(
  words: readonly Value[],
  context: Context,
  effects: readonly Effect[] = [],
): Value {
  const { reading, stdin } = context;
  const [name = EMPTY, ...rest] = words;
  const length = words.reduce((sum, word) => sum + word.text.length, stdin?.text.length ?? 0);
  reading.spend(words.length, length);
  if (context.depth > MAX_DEPTH) {
    const text = words.map((word) => reading.embed(word)).join(" ");
    reading.unread.push({ why: "it nests too deeply", text, context });
    return unknown("");
  }
  for (const other of otherNames(name, rest, context)) runCommand([other, ...rest], context);
  const { program, row } = identify(name, context);
  const args = parseArguments(rest, row);
  const variables = row.handler === "export" ? { ...context.variables } : variablesFor(context);
  const sources = mergeSources([stdin, ...words].map((it) => it?.from));
  const inVariables = mergeSources(Object.values(variables).map((it) => it.from));
  const command = newCommand(program, [...sources, ...inVariables], context);
  const run = new Invocation(reading.entries.length, command, rest, args, {
    ...context,
    variables,
  });
  const { traits, hosts } = run;
  reading.entries.push({ command, traits, hosts, sources, inVariables, stdout: context.stdout });
  for (const effect of effects) run.effects.push(effect);
  command.effects = run.effects;

  const aliases = row.aliases.filter((alias) => !alias.includes("/"));
  if (aliases.some((alias) => alias !== program && alias !== "")) command.aliases = aliases;
  if (!isKnown(name)) command.programUnknown = true;
  if (/[/\\]/.test(name.text) && !SYSTEM_PROGRAM.test(name.text)) command.path = name.text;
  understand(run, name);
  describe(run, row, variables);
  command.reach = reachOf(run, name);
  reading.hasChangedDisk ||= command.reach !== "nothing";
  return finishOutput(run);
}

function identify(name: Value, context: Context): { program: string; row: Row } {
  const written = name.text.slice(name.text.lastIndexOf("/") + 1);
  if (!isKnown(name) && !/^[\w.+-]+$/.test(written)) {
    const named = PROGRAM_VARIABLE.exec(name.text)?.[1]?.toLowerCase().replace(/^shell$/, "sh");
    const row = rowOf(named ?? "");
    return { program: row === UNLISTED ? name.text : named!, row };
  }
  const program = programName(name.text);
  // `curl.exe` is never PowerShell's own `curl`.
  const isFile = program.length < name.text.replace(/^Microsoft\.[\w.]+\\/i, "").length;
  const row = rowOf(program, isFile ? "bash" : context.language);
  return { program: row.traits.has("ignores-case") ? row.name : program, row };
}

function variablesFor({ scope, variables }: Context): Record<string, Value> {
  const exported = scope.exported.map((
    name,
  ) => [name, scope.get(name)?.[0] ?? unknown(`$${name}`)]);
  return { ...Object.fromEntries(exported), ...variables };
}

function newCommand(program: string, sources: number[], context: Context): Entry["command"] {
  const { reading: { entries }, scope, stdin, pipedFrom, startedBy, elsewhere, guessed } = context;
  const piped = stdin?.from ?? [];
  return {
    program,
    args: [],
    cwd: scope.folder.path,
    subcommands: [],
    operands: [],
    flags: [],
    variables: {},
    inputFrom: mergeSources([sources, ...sources.map((at) => entries[at]?.command.inputFrom)]),
    stdinFrom: mergeSources([piped, ...piped.map((at) => entries[at]?.command.stdinFrom)]),
    codeFrom: [],
    effects: [],
    reach: "unknown",
    destination: { kind: "unknown" },
    ...(pipedFrom !== undefined && { pipedFrom }),
    ...(startedBy !== undefined && { startedBy }),
    ...(elsewhere && { elsewhere }),
    ...(guessed && { guessed }),
  };
}

function understand(run: Invocation, name: Value): void {
  const { row } = run.args;
  if (!isKnown(name)) run.runsCode(name);
  const script = run.command.path === undefined ? undefined : run.contentOf(name);
  // `uv run x.py` needs no folder in front of the name.
  if (run.command.path !== undefined || name.text.endsWith(".py")) run.script = name;
  if (script) runWrittenScript(run, name, script);
  if (row.traits.has("abbreviates") && onlyPrintsHelp(run)) return;
  applyFlags(run);
  if (row.preparer) handlerNamed(row.preparer, run)(run);
  const handler = row.handler ? handlerNamed(row.handler, run) : applyOperands;
  handler(run);
  if (run.traits.has("dry") || run.context.elsewhere) return;
  if (run.traits.has("git-files")) run.command.git = "files";
  else if (run.traits.has("git-state")) run.command.git = "state";
}

/** Git stops at `--help` wherever it stands. After an operand, a Mac's tools take it for a file. */
function onlyPrintsHelp(run: Invocation): boolean {
  const { words, args: { operands: [operand], subcommands } } = run;
  if (words[0]?.text === "--version") return true;
  if (!run.has("--help")) return false;
  if (operand === undefined || subcommands.length > 0) return true;
  return words.slice(0, words.indexOf(operand)).some(({ text }) => text.startsWith("--h"));
}

/** A file that the call has written. Where `bash` or `python` starts it, they read it instead. */
function runWrittenScript(run: Invocation, name: Value, script: Value): void {
  const { reading, startedBy = -1 } = run.context;
  const isRead = reading.entries[startedBy]?.command.script !== undefined;
  const isShell = SHELL_SCRIPT.test(script.text) && !name.text.endsWith(".py");
  if (isRead || !isShell) run.runsCode(script);
  else run.startShell(script, "bash", [name, ...run.words]);
}

function handlerNamed(name: string, { context }: Invocation): Handler {
  return lookUp(USUAL_HANDLERS, name) ?? context.reading.need("rare").RARE_HANDLERS[name]!;
}

/** Remembers what it wrote, for a later command that runs that file. */
function finishOutput(run: Invocation): Value {
  const { reading, stdout } = run.context;
  const printed = run.output ?? unknown("");
  const from = mergeSources([[run.index], printed.from]);
  const writers = mergeSources([from, run.command.inputFrom]);
  for (const { action, target, path, from: source, keepsText } of run.effects) {
    if (action !== "write" || target !== "path" || run.context.elsewhere) continue;
    const added = stdout === "file" || run.traits.has("stores") ? printed : unknown("");
    const before = keepsText ? reading.written.get(path) : undefined;
    const content = keepsText ? appended(before, added) : added;
    const own = { ...content, from: mergeSources([before?.from, writers]) };
    reading.written.set(path, reading.written.get(source ?? "") ?? own);
  }
  return stdout ? { text: "", from: [] } : { ...printed, from };
}

/** A file's text after `>>`. What it held before the call is a line that is not known. */
function appended(before: Value | undefined, added: Value): Value {
  const isKept = before && before.text.length < MAX_APPENDED;
  const start = isKept ? [before] : [unknown(""), { text: "\n" }];
  const end = isKnown(added) ? [added] : [added, { text: "\n" }];
  return concat([...start, ...end].map((it) => ({ ...it, from: undefined })));
}
