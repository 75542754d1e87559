// Compiles one entry of `runs`. core/runs.ts matches it, and needs no table.
import type { RunsPattern, RunsStage } from "../core/facts.ts";
import { basename, dirname } from "../core/paths.ts";
import { parseArguments } from "./arguments.ts";
import { programName, rowOf, UNLISTED } from "./table/mod.ts";
import type { Row } from "./table/row.ts";

/** A word with its quotes, a pipe, or a character that belongs in neither. */
const TOKEN = /(?:'[^']*'|"[^"]*"|\\.|[^\s'"|;&<>()`])+|\|\|?|\S/g;
const REGULAR_EXPRESSION = /^\^|\\s[*+]|\\b$|^\\b|\.[*+]-/;
/** A file name with an ending and with no wildcard, or Laravel's script. */
const SCRIPT_FILE = /^(?!-)(.*\/)?([^/*?]+\.\w+|artisan)$/;
const QUOTED = /'([^']*)'|"([^"]*)"/g;

/** Throws an Error that says what is wrong with the text. */
export function compileRuns(text: string): RunsPattern {
  const stages: string[][] = [[]];
  for (const token of text.match(TOKEN) ?? []) {
    if (token === "|") stages.push([]);
    else stages.at(-1)!.push(wordOf(token, text));
  }
  const compiled = stages.map((words) => compileStage(words, text));
  return { text, stages: compiled.map((stage, at) => at > 0 ? afterPipe(stage) : stage) };
}

/** `curl | python` is about running a download, and `curl | bash` about any shell. */
function afterPipe(stage: RunsStage): RunsStage {
  const row = rowOf(stage.program);
  if (!isInterpreter(row) || stage.words.length + stage.flags.length > 0) return stage;
  return { ...stage, runsInput: true, ...(row.aliases.includes("sh") && { program: "sh" }) };
}

function isInterpreter({ handler }: Row): boolean {
  return handler === "shell" || handler === "interpreter";
}

/** `python manage.py flush` is about that script, whatever starts it. */
function compileScript(words: string[], text: string): RunsStage {
  const folder = basename(dirname(words[0]!));
  const stage = compileStage(words, text);
  return /^[.~]*$/.test(folder) ? stage : { ...stage, scriptFolder: folder };
}

function wordOf(token: string, text: string): string {
  if (/^['"]$/.test(token)) throw new Error(`"${text}" has a quote that is not closed`);
  if (/^[<>]$/.test(token)) {
    throw new Error(
      `"${text}" has a redirection: use "paths" for the files that a command touches`,
    );
  }
  if (/^([;&()`]|\|\|)$/.test(token)) {
    throw new Error(
      `"${text}" has "${token}": write one command, or a pipe, in each entry, with no shell syntax`,
    );
  }
  return token.replace(QUOTED, "$1$2").replace(/^\$(HOME|\{HOME\})(?=\/|$)/, "~");
}

function compileStage([name, ...words]: string[], text: string): RunsStage {
  if (!name) throw new Error(`"${text}" lacks a program${text.includes("|") ? ' beside "|"' : ""}`);
  if (/^(-|\w+=)/.test(name)) throw new Error(`"${text}" must start with a program, not "${name}"`);
  if (REGULAR_EXPRESSION.test(text)) {
    throw new Error(
      `"${text}" is a regular expression: write the command itself, or use "commands"`,
    );
  }
  const program = programName(name);
  const row = rowOf(program) === UNLISTED ? rowOf(program, "powershell") : rowOf(program);
  const longForm = row.aliases.find((alias) => alias.includes("/"));
  if (longForm) return compileStage([...longForm.split("/"), ...words], text);
  if (isInterpreter(row) && SCRIPT_FILE.test(words[0] ?? "")) return compileScript(words, text);
  const args = parseArguments(words.map((text) => ({ text })), row);
  // A flag that stands for others is matched as those, so that `-D` also matches `-d -f`.
  const flags = args.flags.filter(({ option }) => option.implies.length === 0);
  // In `git checkout --`, the dashes are all that narrows it.
  if (words.at(-1) === "--") flags.push({ option: { spellings: ["--"], traits: [], implies: [] } });
  return {
    program: row.traits.has("ignores-case") && program.includes("-") ? row.name : program,
    subcommands: args.subcommands,
    words: args.operands.map(({ text }) => text),
    flags: flags.map(({ option: { spellings }, value }) => ({
      spellings,
      ...(value && { value: value.text }),
    })),
    ...(args.rest.length > 0 && { starts: compileStage(args.rest.map((it) => it.text), text) }),
  };
}
