// The keys that narrow a hook beyond its tools: `paths`, `runs`, `commands` and `input`.
import type { FileChange, ToolUse } from "./call.ts";
import { describeCommands } from "./commands.ts";
import type { Command } from "./facts.ts";
import type { Hook } from "./hook.ts";
import { lookUp, textOf, valueAt } from "./json.ts";
import { UNKNOWN_PART } from "./path_globs.ts";
import { MAX_PATH_LENGTH } from "./paths.ts";
import { matchRuns } from "./runs.ts";

export interface FilterContext {
  /** Runs a user's regular expression, and throws when that takes too long. */
  test(pattern: string, text: string): boolean;
  /** The path by which a file, or something below it, matches the hook's `paths`. */
  guardedPath(file: FileChange): string | undefined;
  /** The paths that a word with unknown parts may well mean. */
  guessesFor(word: string, cwd: string): string[];
  /** Whether a command is the hook's business. Another project's `runs` hold only for its own. */
  concerns(command: Command): boolean;
}

/** One reason to run a hook: a use of a tool, or an event that has none. */
export interface Match {
  readonly use?: ToolUse;
  /** The files that match `paths`. */
  readonly files: readonly FileChange[];
  /** The command that matches `runs`. */
  readonly command?: Command;
  /** What matched, for the journal. It holds no value. */
  readonly summary?: string;
}

const FILTER_KEYS = ["paths", "runs", "commands", "input"] as const;

/** `content` is whatever a tool writes, so that one rule holds for a write, an edit and a patch. */
const WRITTEN_TEXT = ["content", "new_string", "new_source"];

const EXPANSION = /\$\(.*\)|`.*`|\$\{.*\}|\$[\w@*]+/gs;

export function filtersOf(hook: Hook): (typeof FILTER_KEYS[number])[] {
  return FILTER_KEYS.filter((key) => Object.keys(hook[key]).length > 0);
}

export function matchingFiles(
  { paths, actions }: Hook,
  files: readonly FileChange[],
  context: FilterContext,
): FileChange[] {
  if (paths.length === 0) return [];
  return files.flatMap((file) => {
    const counts = actions.length === 0 || actions.includes(file.action);
    const path = counts ? context.guardedPath(file) : undefined;
    return path === undefined ? [] : [{ path, action: file.action }];
  });
}

/**
 * `input` must match, and then one of `paths`, `runs` and `commands`, if the hook has any.
 * `changed` are further files of the use, and `commandTexts` what `commands` is tried against.
 */
export function matchUse(
  hook: Hook,
  use: ToolUse,
  { changed, commandTexts }: { changed: readonly FileChange[]; commandTexts: () => string[] },
  context: FilterContext,
): Match | undefined {
  const fields = Object.entries(hook.input);
  const inputMatches = fields.every(([field, pattern]) =>
    textsOfField(use, field).some((text) => context.test(pattern, text))
  );
  if (!inputMatches) return undefined;
  if (hook.paths.length + hook.runs.length + hook.commands.length === 0) {
    const names = fields.map(([field]) => field).join(", ");
    return { use, files: [], summary: names ? `${use.name}: ${names}` : undefined };
  }

  const commands = use.facts?.commands ?? [];
  const partlyKnown = hook.paths.length > 0 ? partlyKnownFiles(commands, context) : [];
  const files = matchingFiles(hook, [...use.files, ...partlyKnown, ...changed], context);
  const run = matchRuns(hook.runs, commands, context.concerns);
  if (run) return { use, files, command: run.command, summary: run.summary };
  if (files[0]) return { use, files, summary: files[0].path };
  const byText = hook.commands.some((pattern) =>
    commandTexts().some((text) => context.test(pattern, text))
  );
  return byText ? { use, files, summary: describeCommands(commands) || use.name } : undefined;
}

/** The files whose paths hold a variable or a command's output. What is known of them may match. */
function partlyKnownFiles(commands: readonly Command[], context: FilterContext): FileChange[] {
  return commands.flatMap(({ effects, cwd }) =>
    effects.filter(({ target }) => target === "unknown").flatMap(({ action, word }) => {
      const known = word.slice(0, MAX_PATH_LENGTH).replace(EXPANSION, () => UNKNOWN_PART);
      const saysNothing = /^[./]*$/.test(known.replaceAll(UNKNOWN_PART, ""));
      return saysNothing ? [] : context.guessesFor(known, cwd).map((path) => ({ action, path }));
    })
  );
}

/** The texts in a field, which may be a path such as `options.force`. */
function textsOfField({ input, facts }: ToolUse, field: string): string[] {
  if (field === "content" && facts) return textsWrittenBy(facts.commands);
  const names = field === "content" && !textOf(input.content) ? WRITTEN_TEXT : [field];
  return names.flatMap((name) => textsIn(lookUp(input, name) ?? valueAt(input, name.split("."))));
}

/** What edits add, and the input or the words that other commands put into a file. */
function textsWrittenBy(commands: readonly Command[]): string[] {
  return commands.flatMap(({ addedText, destination, stdin, operands, effects }) => {
    if (addedText !== undefined) return addedText;
    if (destination.kind !== "file") return [];
    const words = operands.map(({ text }) => text);
    const files = new Set(effects.map(({ word }) => word));
    return stdin ?? words.filter((text) => !files.has(text)).join(" ");
  });
}

/** Every text, number and boolean in a JSON value, at any depth. */
export function textsIn(value: unknown): string[] {
  if (value === undefined || value === null) return [];
  return typeof value === "object" ? Object.values(value).flatMap(textsIn) : [String(value)];
}
