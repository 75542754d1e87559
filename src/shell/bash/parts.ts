// The parts of one simple command: its words, its assignments and its redirections.
import type { Context } from "../reading.ts";
import { readRedirections, type Redirected } from "../redirections.ts";
import { concat, EMPTY, unknown, type Value } from "../value.ts";
import type { Syntax } from "./parser.ts";
import type { Expander } from "./words.ts";

/** Variables that change how the shell finds programs or splits words. */
const STEERS_THE_SHELL = /^(PATH|IFS|CDPATH|GLOBIGNORE|BASH_\w+|ENV|LD_\w+|GIT_\w+|\w*PAGER)$/;

export function wordsOf({ name, args }: Syntax.Command, words: Expander): Value[] {
  return [name ?? [], args].flat().flatMap((word) =>
    word.type === "Word" ? placed(words.fields(word), word, words.context) : declared(word, words)
  );
}

export function redirect(list: readonly Syntax.Redirection[], words: Expander): Redirected {
  const redirections = list.flatMap((item) => {
    const descriptor = item.descriptor && ("value" in item.descriptor ? item.descriptor.value : -1);
    if (item.type === "HereDoc") {
      return [{ operator: "<<", descriptor, target: words.document(item) }];
    }
    if (!item.target) return [];
    if (item.type === "HereString") {
      const target = concat([words.assigned(item.target), { text: "\n" }]);
      return [{ operator: "<<", descriptor, target }];
    }
    return words.fields(item.target).map((target) => ({
      operator: item.operator,
      descriptor,
      target,
    }));
  });
  return readRedirections(redirections, words.context);
}

/** Each field is a copy, since a command tells its words apart by identity. */
function placed(fields: readonly Value[], { pos, end }: Syntax.Word, context: Context): Value[] {
  const span = context.isOriginal && fields.length === 1 ? [pos, end] as const : undefined;
  return fields.map((field) => ({ ...field, span }));
}

export function assignedValues(assignment: Syntax.Assignment, words: Expander): readonly Value[] {
  const { name, value, append, index } = assignment;
  const { context } = words;
  // `IFS= read` is the usual way to read lines, and splits nothing.
  context.reading.isUncertain ||= STEERS_THE_SHELL.test(name) && assignment.text !== "IFS=";
  const values = value.type === "Word"
    ? [words.assigned(value)]
    : value.elements.flatMap((word) => words.fields(word));
  if (index) words.visit(index);
  const old = context.scope.get(name) ?? [unknown(`$${name}`)];
  if (!append && !index) return values;
  context.reading.spend(old.length, old[0]?.text.length ?? 0);
  if (index) return [...old, ...values].map((item) => ({ ...item, others: item.others ?? [] }));
  return value.type === "Word" ? [concat([old[0] ?? EMPTY, ...values])] : [...old, ...values];
}

/** An assignment after `export`, `local` and the like, as that command's argument. */
function declared(assignment: Syntax.Assignment, words: Expander): Value[] {
  const values = assignedValues(assignment, words);
  if (assignment.value.type === "Word") {
    return [concat([{ text: `${assignment.name}=` }, ...values])];
  }
  words.context.scope.set(assignment.name, values);
  return [{ text: assignment.name }];
}
