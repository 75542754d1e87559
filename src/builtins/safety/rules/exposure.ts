// Follows a credential's text through a call, to tell whether it is printed or only loaded.
import { flagValues, hasFlag } from "../../../core/commands.ts";
import type { Command } from "../../../core/facts.ts";
import { isOneOf } from "../patterns.ts";
import { holdsVariables } from "../tables/credential_files.ts";

/** Programs that take a credential on their input or as their words, and do not print it. */
const LOADERS = `export, eval, source, ., declare, ssh-add, wc, sha256sum, sha1sum, md5sum, md5,
  shasum, cksum`;
const TAKES_A_SECRET = ["--password-stdin", "--with-token"];

/** Scripts of sed, awk and grep that keep the name of each `NAME=value`, and drop the value. */
const DROPS_VALUES = /^s(.)=\.[*+]\$?\1[^\\&]*\1g?$|^\{ ?print \$1 ?\}$/;
const MATCHES_NAMES = /^\^\[(\^=|[\w-]+)\]\\?[*+]=?$/;

/** A variable as a whole, and not only its length or whether it is set. */
const VARIABLE = /\$(?:\{([A-Z]\w+)(?!\w|:?\+)|([A-Z]\w+))/g;
const PLAIN_VARIABLE =
  /^(HOME|PATH|PWD|OLDPWD|USER|SHELL|PIPESTATUS|SECONDS)$|(ENV|PORT|HOST|DIR)$/;

const knownConsumers = new WeakMap<readonly Command[], Map<Command, Command[]>>();
const beforeLastPrinter = new WeakMap<readonly Command[], Set<Command>>();

/** The commands that a command's output reaches. */
export function consumersOf(command: Command, commands: readonly Command[]): Command[] {
  if (!knownConsumers.has(commands)) {
    const consumers = new Map(commands.map((each): [Command, Command[]] => [each, []]));
    for (const each of commands) {
      for (const at of each.inputFrom) consumers.get(commands[at]!)!.push(each);
    }
    knownConsumers.set(commands, consumers);
  }
  return knownConsumers.get(commands)!.get(command)!;
}

/** Whether a command's output ends in a program that loads it, as in `export $(cat .env)`. */
export function isOnlyLoaded(
  command: Command,
  commands: readonly Command[],
  file?: string,
): boolean {
  const consumers = consumersOf(command, commands);
  const last = consumers.filter((each) => consumersOf(each, commands).length === 0);
  // `KEY=$(cat key.pem) npm start` gets it as a variable, and neither as input nor as a word.
  const getsVariable = ({ stdinFrom, args }: Command): boolean =>
    stdinFrom.length === 0 && !args.some(({ unknown }) => unknown);
  return [command, ...consumers].some((each) => keepsValuesBack(each, file)) ||
    (last.length > 0 && last.every(getsVariable));
}

/** `file` is where its input comes from. With none, that is a list of variables. */
export function keepsValuesBack(command: Command, file?: string): boolean {
  const { program, operands, args } = command;
  const hasOperand = (pattern: RegExp): boolean => operands.some(({ text }) => pattern.test(text));
  if (isOneOf(command, LOADERS) || hasFlag(command, ...TAKES_A_SECRET)) return true;
  if (program === "env") return args.length > 1;
  if (program === "grep" && hasFlag(command, "-q", "-c", "-l")) return true;
  // What keeps only the text before a `=` keeps all of a private key.
  if (file !== undefined && !holdsVariables(file)) return false;
  if (program === "cut") {
    return flagValues(command, "-f")[0]?.text === "1" && args.some(({ text }) => /=$/.test(text));
  }
  if (program === "grep") return hasFlag(command, "-o") && hasOperand(MATCHES_NAMES);
  // With no separator of `=`, awk's first field is the whole line.
  const splitsAtEquals = flagValues(command, "-F").some(({ text }) => text.includes("="));
  return (isOneOf(command, "sed") || (isOneOf(command, "awk") && splitsAtEquals)) &&
    hasOperand(DROPS_VALUES);
}

/** Whether variables are printed after `loader` has set them: `source .env && echo $KEY`. */
export function isPrintedLater(loader: Command, commands: readonly Command[]): boolean {
  const setsVariables = [loader, ...consumersOf(loader, commands)]
    .some((each) => isOneOf(each, "source, export, eval"));
  if (!setsVariables) return false;
  if (!beforeLastPrinter.has(commands)) {
    const last = commands.findLastIndex((each) => showsVariables(each, commands));
    beforeLastPrinter.set(commands, new Set(commands.slice(0, Math.max(last, 0))));
  }
  return beforeLastPrinter.get(commands)!.has(loader);
}

function showsVariables(command: Command, commands: readonly Command[]): boolean {
  if (!printsVariables(command) || command.effects.length > 0) return false;
  const onlyFilters = ({ reach, destination }: Command): boolean =>
    reach === "nothing" && destination.kind !== "hosts";
  return consumersOf(command, commands).every(onlyFilters) && !isOnlyLoaded(command, commands);
}

function printsVariables(command: Command): boolean {
  const { program, args } = command;
  const isSecret = (name: string | undefined): boolean => !PLAIN_VARIABLE.test(name ?? "");
  if (program === "printenv") return args.length === 0 || args.some(({ text }) => isSecret(text));
  if (isOneOf(command, "env, set, export, declare, typeset")) {
    return args.every(({ text }) => text === "-p");
  }
  return isOneOf(command, "echo, printf") &&
    args.some(({ text, unknown }) =>
      unknown && [...text.matchAll(VARIABLE)].some(([, braced, bare]) => isSecret(braced ?? bare))
    );
}
