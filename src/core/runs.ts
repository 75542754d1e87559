// Matches the entries of `runs` against what a call does. src/shell/runs.ts compiles them.
import type { Command, RunsMatch, RunsPattern, RunsStage, Word } from "./facts.ts";
import { basename, dirname, join } from "./paths.ts";
import { matchesWildcard } from "./wildcards.ts";

/** Calls by which an inline program could run its input. */
const RUNS_TEXT = /eval|exec|system|spawn|popen|subprocess|\b(Function|vm)\b/i;

export function matchRuns(
  patterns: readonly RunsPattern[],
  commands: readonly Command[],
  counts: (command: Command) => boolean = () => true,
): RunsMatch | undefined {
  for (const pattern of patterns) {
    const command = matchingIndexes(pattern, commands).map((at) => commands[at]!).find(counts);
    if (command) return { pattern, command, summary: pattern.stages.map(summaryOf).join(" | ") };
  }
  return undefined;
}

/** The commands that match the last stage, and are fed by a match of the stage before it. */
export function matchingIndexes({ stages }: RunsPattern, commands: readonly Command[]): number[] {
  let before: Set<number> | undefined;
  for (const stage of stages) {
    const matches = indexesOf(stage, commands);
    before = new Set(matches.filter((at) => !before || isFedBy(commands[at]!, before, stage)));
  }
  return [...before ?? []];
}

function indexesOf(stage: RunsStage, commands: readonly Command[]): number[] {
  const own = commands.flatMap((command, at) => matchesStage(stage, command) ? [at] : []);
  if (!stage.starts || own.length === 0) return own;
  const starters = new Set<number | undefined>();
  for (const inner of indexesOf(stage.starts, commands)) {
    let at = commands[inner]!.startedBy;
    for (; at !== undefined; at = commands[at]!.startedBy) starters.add(at);
  }
  // What a guessed wrapper starts is not linked to it, so its words have to do.
  const words = (at: number): Command => ({ ...commands[at]!, program: "" });
  return own.filter((at) =>
    starters.has(at) || (commands[at]!.guessed && matchesStage(stage.starts!, words(at)))
  );
}

/** `sh <(curl ...)` and `sh -c "$(curl ...)"` are pipes too. Another use of the output is none. */
function isFedBy(command: Command, sources: Set<number>, stage: RunsStage): boolean {
  const { stdinFrom, inputFrom, codeFrom } = command;
  if (codeFrom.some((at) => sources.has(at) && inputFrom.includes(at))) return true;
  return stdinFrom.some((at) => sources.has(at)) && !(stage.runsInput && takesData(command));
}

/** Whether an interpreter has a program of its own, for which its input is only data. */
function takesData({ script, runsProjectCode, inline, guessed }: Command): boolean {
  if (guessed) return false;
  return inline ? !RUNS_TEXT.test(inline.code) : Boolean(script ?? runsProjectCode);
}

/** Whether one command is the stage's program with its words and flags, whatever it starts. */
export function matchesStage(stage: RunsStage, command: Command): boolean {
  const names = command.program === "" ? [] : [command.program, ...command.aliases ?? []];
  const forms = [...names.map((name) => [name, ...command.subcommands]), ...command.alsoRuns ?? []];
  if (forms.some((form) => matchesAs(form, stage, command))) return true;
  const words = [...stage.subcommands, ...stage.words];
  // `$GIT push --force` may well be git.
  if (command.programUnknown && stage.subcommands.length > 0) {
    return hasWords(words, command.operands) && hasFlags(stage, command);
  }
  if (!command.guessed) return false;
  const all = [{ text: command.program }, ...command.args];
  return hasWords([stage.program, ...words], all) && hasFlags(stage, command);
}

/** Tries a command under one name, which is a program and its sub-commands. */
function matchesAs(form: readonly string[], stage: RunsStage, command: Command): boolean {
  const [program = "", ...subcommands] = form;
  if (!matchesWildcard(stage.program, program) || !isInFolder(command, stage)) return false;
  if (stage.subcommands.some((wanted, at) => subcommands[at] !== wanted)) return false;
  const words = subcommands.slice(stage.subcommands.length).map((text) => ({ text }));
  return hasWords(stage.words, [...words, ...plainWords(command)]) && hasFlags(stage, command);
}

function isInFolder({ script, cwd, cwdUnknown }: Command, { scriptFolder }: RunsStage): boolean {
  if (scriptFolder === undefined || !script || script.unknown || cwdUnknown) return true;
  return matchesWildcard(scriptFolder, basename(dirname(join(cwd, script.text))));
}

/** The value of an unlisted flag counts as a word, as it does when a space parts them. */
function plainWords({ flags, operands }: Command): readonly Word[] {
  const values = flags.flatMap(({ unlisted, value }) => unlisted && value ? [value] : []);
  return values.length === 0 ? operands : [...values, ...operands, ...values];
}

function hasWords(wanted: readonly string[], words: readonly Word[]): boolean {
  let found = 0;
  for (const word of words) {
    if (found < wanted.length && matchesWord(wanted[found]!, word)) found++;
  }
  return found === wanted.length;
}

function matchesWord(pattern: string, { text, fromHome, alsoMeans = [] }: Word): boolean {
  const wanted = tidyPath(pattern);
  const matches = (path: string): boolean => matchesWildcard(wanted, tidyPath(path));
  // `/*` is all that `/` holds.
  const fits = (it: string): boolean =>
    it === pattern || matches(it) || (it.endsWith("/*") && matches(it.slice(0, -1)));
  return fits(text) || (fromHome !== undefined && fits(fromHome)) || alsoMeans.some(fits);
}

/** The path without a leading `./` or a closing `/`, unless that is all of it. */
function tidyPath(path: string): string {
  const rest = path.length > 2 && path.startsWith("./") ? path.slice(2) : path;
  return rest.length > 1 && rest.endsWith("/") ? rest.slice(0, -1) : rest;
}

function hasFlags(stage: RunsStage, command: Command): boolean {
  return stage.flags.every((wanted) => hasFlag(wanted, command));
}

function hasFlag(wanted: RunsStage["flags"][number], { flags, args }: Command): boolean {
  const { spellings } = wanted;
  if (spellings[0] === "--") return args.some(({ text }) => text === "--");
  return flags.some((flag) => {
    const isSame = spellings.some((it) => flag.spellings.some((own) => matchesWildcard(it, own)));
    if (!isSame || wanted.value === undefined) return isSame;
    const next = args[args.findIndex(({ text }) => text === flag.name) + 1];
    const value = flag.value ?? (flag.unlisted ? next : undefined);
    return value !== undefined && matchesWord(wanted.value, value);
  });
}

function summaryOf({ program, subcommands, flags, starts }: RunsStage): string {
  const names = flags.map(({ spellings }) => spellings[0]);
  return [program, ...subcommands, ...names, ...starts ? [summaryOf(starts)] : []].join(" ");
}
