// A small reader for what `cmd /c` is given: commands, pipes, redirections and %variables%.
import type { Context } from "../reading.ts";
import { readRedirections, type Redirection } from "../redirections.ts";
import { concat, EMPTY, type Value } from "../value.ts";
import { asArgument, variable } from "./words.ts";

const TOKEN = /\d?>>?&?|<|&&?|\|\|?|[()\n]|(?:"[^"]*"?|\^[^]|[^\s"&|<>()])+/g;

export function readCmd(text: string, context: Context): Value {
  const tokens = [...text.match(TOKEN) ?? [], "&"];
  let words: Value[] = [];
  let redirections: Redirection[] = [];
  let input: Partial<Context> = {};
  let output = EMPTY;
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at]!;
    const [, descriptor, operator] = /^(\d?)(>>?&?|<)$/.exec(token) ?? [];
    if (operator && at < tokens.length - 2) {
      const target = wordOf(tokens[++at]!, context);
      redirections.push({
        operator,
        target,
        descriptor: descriptor ? Number(descriptor) : undefined,
      });
    } else if (!/^[&|()\n]/.test(token)) words.push(wordOf(token, context));
    else if (words.length > 0 || redirections.length > 0) {
      const redirected = readRedirections(redirections, { ...context, ...input });
      output = context.reading.read.command(
        withoutCondition(words, context),
        redirected.context,
        redirected.effects,
      );
      input = token === "|" ? { stdin: output, pipedFrom: output.from?.at(-1) } : {};
      words = [];
      redirections = [];
    }
  }
  return output;
}

/** Takes `if exist x`, `else` and a loop's `do` from the front of a command. */
function withoutCondition(words: Value[], { reading }: Context): Value[] {
  const start = words.slice(0, 5).map(({ text }) => text.replace(/\s/g, "_")).join(" ");
  const [condition] = /^(if (not )?((exist|defined|errorlevel) )?\S+|else|do) /i.exec(start) ?? [];
  if (condition) reading.isUncertain = true;
  return words.slice(condition?.trim().split(" ").length);
}

function wordOf(token: string, context: Context): Value {
  const parts = token.replace(/^@|"/g, "").replace(/\^([^])/g, "$1").split(/(%\w+%|%%?[a-z]\b)/i);
  return asArgument(concat(parts.flatMap((part, at) => {
    if (at % 2 === 0) return [context.reading.restore(part)];
    return variable(`env:${part.replaceAll("%", "")}`, part, context);
  })));
}
