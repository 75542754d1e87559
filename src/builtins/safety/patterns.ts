// Tries commands against `runs` patterns: those of the tables, and the user's `allow`.
import { describeCommand } from "../../core/commands.ts";
import type { Command, RunsPattern } from "../../core/facts.ts";
import { matchesStage } from "../../core/runs.ts";
import type { Risk } from "./rule.ts";

/** One row of a table: commands that lose the same thing. Each list is separated by commas. */
export interface Danger extends Pick<Risk, "loss" | "safer" | "blocks"> {
  /** In lower case. */
  readonly programs: string;
  /** What follows the program, as in `runs`. Absent: whatever follows. */
  readonly runs?: string;
  /** What makes such a command harmless, written in the same way. */
  readonly unless?: string;
  /** Operands that name another action, so that those after them are only names. */
  readonly others?: string;
  /** Only so many operands name the action. Later ones are values, whatever they say. */
  readonly operands?: number;
}

const PRETENDING_FLAG = /^--?(help|dry[-_]?run|what-?if)$/i;
const FIRST_PLAIN_WORD = /^[a-z][\w:-]*(?= |$)/;
const SWITCHED_OFF = /^(none|\$?false|0)$/i;

/** Imported late, so that the bundle shares the reader that the call has already loaded. */
let reader: Promise<typeof import("../../shell/whole_call.ts")> | undefined;
const compiled = new Map<string, RunsPattern>();

export function itemsOf(list: string): string[] {
  return list.trim().split(/\s*,\s*/);
}

export function listHas(list: string, item: string): boolean {
  // The search of the whole text spares nearly every item the split.
  return item !== "" && list.includes(item) && itemsOf(list).includes(item);
}

/** The first row of a table that a command matches. Help and dry runs match none. */
export async function findDanger<Row extends Danger>(
  table: readonly Row[],
  command: Command,
): Promise<Row | undefined> {
  const names = namesOf(command);
  for (const row of table) {
    const program = names.find((name) => listHas(row.programs, name.toLowerCase()));
    if (!program) continue;
    const action = { ...command, operands: operandsOfAction(command, row) };
    if (row.runs !== undefined && !await runsAny(action, row.runs, program)) continue;
    if (row.unless !== undefined && await runsAny(action, row.unless, program)) continue;
    return onlyPretends(command) ? undefined : row;
  }
}

function operandsOfAction({ operands }: Command, row: Danger): Command["operands"] {
  const other = operands.findIndex(({ text }) => listHas(row.others ?? "", text));
  return operands.slice(0, other < 0 ? row.operands : other);
}

/** The programs that a command may be. In text that could not be parsed, any word may be one. */
function namesOf({ program, aliases = [], guessed, args }: Command): string[] {
  if (guessed) return [program, ...args.map(({ text }) => text)];
  return [program, ...aliases];
}

/** The risks of those commands that match a row of a table. */
export async function* risksIn(
  table: readonly Danger[],
  commands: readonly Command[],
): AsyncIterable<Risk> {
  for (const command of commands) {
    const danger = await findDanger(table, command);
    if (danger) yield riskOf(danger, command);
  }
}

export function isOneOf({ program, aliases = [] }: Command, programs: string): boolean {
  return [program, ...aliases].some((name) => listHas(programs, name.toLowerCase()));
}

/** Whether the words after a command's program match one of these patterns. */
export async function runsAny(
  command: Command,
  patterns: string,
  program: string = command.program,
): Promise<boolean> {
  const said = [...command.subcommands, ...command.args.map(({ text }) => text)];
  for (const words of itemsOf(patterns)) {
    // Most patterns start with a word that the command lacks, and need not be compiled.
    const first = FIRST_PLAIN_WORD.exec(words)?.[0];
    if (first && !said.includes(first)) continue;
    const { stages } = await compile(`${program} ${words}`);
    if (matchesStage(stages[0]!, command)) return true;
  }
  return false;
}

export function onlyPretends({ args, flags }: Command): boolean {
  return /^(help|--version)$/.test(args[0]?.text ?? "") ||
    flags.some(({ spellings, value }) =>
      spellings.some((it) => PRETENDING_FLAG.test(it)) && !SWITCHED_OFF.test(value?.text ?? "")
    );
}

export function riskOf(
  { loss, safer, blocks }: Pick<Risk, "loss" | "safer" | "blocks">,
  command: Command,
): Risk {
  return { loss, safer, blocks, command, matched: describeCommand(command) };
}

export async function compile(text: string): Promise<RunsPattern> {
  reader ??= import("../../shell/whole_call.ts");
  if (!compiled.has(text)) compiled.set(text, (await reader).compileRuns(text));
  return compiled.get(text)!;
}
