// The last resort for text that could not be parsed: its plain words are taken for commands, so
// that a rule which they match still holds.
import type { Context } from "./reading.ts";
import { readRedirections } from "./redirections.ts";
import { programName, rowOf, UNLISTED } from "./table/mod.ts";
import { concat, unknown, type Value, withWildcards } from "./value.ts";

const SEPARATOR = /(\|\||[;&|()`\n]|[{}](?=\s|$))/;
const KEYWORD = /^(if|then|elif|else|do|while|until|!|\$|\w+=.*)$/;
const HOME = /^(~|\$HOME|\$\{HOME\})(?=\/|$)/;
/** A command that starts amid the words ends so many programs later, to keep the work linear. */
const MAX_OVERLAP = 8;

export function guessCommands(text: string, around: Context): void {
  const { reading } = around;
  const seen = new Set(
    reading.entries.map(({ command }) => keyOf([{ text: command.program }, ...command.args])),
  );
  reading.spend(reading.entries.length / 10, text.length);
  const context: Context = { ...around, depth: 0, guessed: true, stdout: undefined };
  const parts = text.replaceAll("\\\n", "").split(SEPARATOR);
  let from: number[] = [];
  for (let at = 0; at < parts.length; at += 2) {
    const isPiped = parts[at - 1] === "|";
    const input = isPiped ? { stdin: unknown("", from), pipedFrom: from.at(-1) } : {};
    const isInPipe = isPiped || parts[at + 1] === "|";
    const first = reading.entries.length;
    guessFrom(parts[at]!, { ...context, ...input }, isInPipe ? new Set() : seen);
    from = reading.entries.slice(first).map((_, offset) => first + offset);
  }
}

/** A command may start at the first word, and at each name of a program. */
function guessFrom(text: string, context: Context, seen: ReadonlySet<string>): void {
  const tokens = text.replace(/["']|\\(?=["'])/g, "").match(/>>|[<>]|[^\s<>]+/g) ?? [];
  const words: Value[] = [];
  const redirections = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at]!;
    if (/^[<>]/.test(token)) {
      redirections.push({ operator: token, target: toValue(tokens[++at] ?? "", context) });
    } else if (words.length > 0 || !KEYWORD.test(token)) words.push(toValue(token, context));
  }
  const { effects } = readRedirections(redirections, context);
  if (effects.length > 0) context.reading.read.command([], context, effects);
  const starts = [...words.keys()].filter((at) =>
    at === 0 || rowOf(programName(words[at]!.text), context.language) !== UNLISTED
  );
  starts.forEach((start, at) => {
    const command = words.slice(start, at === 0 ? undefined : starts[at + MAX_OVERLAP]);
    if (!seen.has(keyOf(command))) context.reading.read.command(command, context);
  });
}

function toValue(token: string, { reading }: Context): Value {
  const rest = token.replace(HOME, "");
  if (/[$\uE000]/.test(rest)) return unknown(reading.restore(token).text);
  return concat([{ text: rest === token ? "" : reading.place.home }, withWildcards(rest)]);
}

function keyOf(words: readonly { text: string }[]): string {
  return words.map(({ text }) => text).join("\0");
}
