// Small questions about the commands of a call.
import type { Command, Word } from "./facts.ts";

/** A command as hooks get it. `piped_from` is an index in the same list. */
export interface EnvelopeCommand {
  readonly program: string;
  readonly args: string[];
  readonly cwd: string;
  readonly piped_from?: number;
  /** The program as it was written, when that names a folder other than the system's. */
  readonly path?: string;
}

/** Only such names are recorded. Any other may be a value, in a program's or a flag's place. */
const PROGRAM_NAME = /^[\w.[:+-]{1,24}$/;
const FLAG_NAME = /^--[a-z]{2,15}(-[a-z]{1,15}){0,3}$/;

export function hasFlag({ flags }: Command, ...spellings: string[]): boolean {
  return flags.some((flag) => flag.spellings.some((spelling) => spellings.includes(spelling)));
}

export function flagValues({ flags }: Command, ...spellings: string[]): Word[] {
  return flags.flatMap(({ spellings: own, value }) =>
    value && own.some((spelling) => spellings.includes(spelling)) ? [value] : []
  );
}

/** A command's variables, words and input, but for what it hands on to another command. */
export function commandText({ variables, program, args, stdin }: Command): string {
  const assignments = Object.entries(variables).map(([name, { text }]) => `${name}=${text}`);
  const words = args.filter(({ handedOn }) => !handedOn).map(({ text }) => text);
  const line = [...assignments, program, ...words].join(" ");
  return stdin === undefined ? line : `${line}\n${stdin}`;
}

/** Programs, sub-commands and flag names, and never a value: `git push --force; ls | wc`. */
export function describeCommands(commands: readonly Command[]): string {
  const named = commands.filter(({ program, guessed }) => program !== "" && !guessed);
  return named.map((command, at) => {
    const separator = command.pipedFrom === undefined ? "; " : " | ";
    const isWrapped = at > 0 && commands[command.startedBy ?? -1] === named[at - 1];
    return (at === 0 ? "" : isWrapped ? " " : separator) + describeCommand(command);
  }).join("");
}

export function describeCommand({ program, subcommands, flags }: Command): string {
  const names = flags.filter(({ name, unlisted }) => !unlisted || FLAG_NAME.test(name));
  const name = PROGRAM_NAME.test(program) ? program : "?";
  return [name, ...subcommands, ...new Set(names.map(({ name }) => name))].join(" ");
}

/** Bare assignments and redirections run no program, and are left out. */
export function envelopeCommands(commands: readonly Command[]): EnvelopeCommand[] {
  const kept = commands.filter(({ program }) => program !== "");
  const indexes = new Map<Command | undefined, number>(kept.map((command, at) => [command, at]));
  return kept.map(({ program, args, cwd, pipedFrom, path }) => {
    const piped_from = indexes.get(commands[pipedFrom ?? -1]);
    return {
      program,
      args: args.map(({ text }) => text),
      cwd,
      ...(piped_from !== undefined && { piped_from }),
      ...(path !== undefined && { path }),
    };
  });
}
