// Expands a word as bash would, as far as that can be known before it runs.
import { dirname } from "../../core/paths.ts";
import { folderValue } from "../paths.ts";
import type { Context } from "../reading.ts";
import { concat, EMPTY, isKnown, slice, unknown, type Value, withWildcards } from "../value.ts";
import { expandBraces } from "./braces.ts";
import { parameter, variable } from "./parameters.ts";
import type { Syntax } from "./parser.ts";

/** Runs the script of a substitution, whose text is `source`, and gives its output. */
export type Substitute = (
  script: Syntax.ParsedScript | undefined,
  source: string,
  context: Context,
) => Value;

/** A piece of a word, or the end of a field. */
type Piece = Value | "end";

/** A tilde with its user, at the start of a word or after `NAME=`. */
const TILDE = /^(\w+=)?~([\w.+-]*)(?=\/|$)/;

export class Expander {
  constructor(readonly context: Context, private readonly substitute: Substitute) {}

  /** The arguments that a word becomes. */
  fields(word: Syntax.Word): Value[] {
    if (!word.parts?.some(({ type }) => type === "BraceExpansion")) return this.split(word);
    return expandBraces(word.text, this.context.reading).flatMap((text) => {
      const command = this.context.reading.need("parser").parse(`: ${text}`).commands[0]?.command;
      const [again] = command?.type === "Command" ? command.args : [];
      if (text === "") return [];
      return again?.type === "Word" ? this.split(again) : [unknown(text)];
    });
  }

  /** A word where nothing is split, as on the right of `=`. */
  single(word: Syntax.Word): Value {
    return this.join(this.pieces(word, false));
  }

  /** The value of an assignment, where a wildcard is only text. */
  assigned(word: Syntax.Word): Value {
    const value = this.single(word);
    const hasOwnWildcard = word.parts?.some(({ type }) => type === "Glob");
    return hasOwnWildcard && isKnown(value) ? { text: value.text, from: value.from } : value;
  }

  document({ body, delimiter, operator }: Syntax.HereDoc): Value {
    const trim = (text: string): string => operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
    const { reading } = this.context;
    if (delimiter?.quoted) return reading.restore(trim(body.text));
    if (!body.parts) return reading.restore(trim(body.text).replace(/\\(?:\n|([$`\\]))/g, "$1"));
    return this.join(body.parts.flatMap((part) => {
      return part.type === "Literal" ? [reading.restore(trim(part.value))] : this.part(part, false);
    }));
  }

  /** Runs the substitutions in syntax whose value does not matter, such as a test. */
  visit(node: Syntax.SyntaxNode): void {
    if (node.type === "Word") this.single(node);
    else if ("script" in node) this.substitute(node.script, node.text, this.context);
    else if (node.type === "ArithmeticWord" && /^\w+$/.test(node.value)) this.forget(node.value);
    else this.visitChildren(node);
  }

  private visitChildren(node: Syntax.SyntaxNode): void {
    this.context.reading.need("parser").forEachChild(node, (child) => this.visit(child));
  }

  /** Arithmetic may assign to any variable that it names. */
  private forget(name: string): void {
    const { scope } = this.context;
    if (scope.get(name)) scope.set(name, [unknown(`$${name}`)]);
  }

  private split(word: Syntax.Word): Value[] {
    const fields: Value[][] = [[]];
    for (const piece of this.pieces(word, true)) {
      if (piece === "end") fields.push([]);
      else fields.at(-1)!.push(piece);
    }
    return fields.filter((field) => field.length > 0).map((field) => this.join(field));
  }

  private join(pieces: readonly Piece[]): Value {
    const values = pieces.map((piece) => piece === "end" ? { text: " " } : piece);
    const length = values.reduce((sum, { text }) => sum + text.length, 0);
    const others = values.reduce((most, { others }) => Math.max(most, others?.length ?? 0), 0);
    this.context.reading.spend(values.length > 1 ? others : 0, length);
    return concat(values);
  }

  private pieces(word: Syntax.Word, splits: boolean): Piece[] {
    const { parts, text } = word;
    const pieces = parts?.flatMap((part) => this.part(part, splits)) ??
      [this.context.reading.restore(word.value)];
    const [tilde, name = "", user = ""] = TILDE.exec(text) ?? [];
    const [first] = pieces;
    if (!tilde || !first || first === "end") return pieces;
    return [{ text: name }, this.home(user), slice(first, tilde.length), ...pieces.slice(1)];
  }

  private home(user: string): Value {
    const { scope, reading: { place } } = this.context;
    if (user === "") return variable("HOME", this.context)?.[0] ?? { text: "~" };
    if (user === "+") return folderValue(scope.folder);
    if (user === "-") return variable("OLDPWD", this.context)?.[0] ?? unknown("~-");
    // Another user's home is taken to lie beside ours, which is only likely.
    const parent = user === "root" ? "" : dirname(place.home).replace(/^\/$/, "/home");
    return { text: `${parent}/${user}`, others: [] };
  }

  private part(part: Syntax.WordPart, splits: boolean): Piece[] {
    const { context } = this;
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
        return [context.reading.restore(part.value)];
      case "DoubleQuoted":
      case "LocaleString":
        return part.parts.length === 0 ? [EMPTY] : part.parts.flatMap((it) => this.part(it, false));
      case "Glob":
        if (!/[$`]/.test(part.text)) return [{ text: part.value, pattern: part.value }];
        break;
      case "BraceExpansion":
        if (!/[$`]/.test(part.text)) return [{ text: part.text }];
        break;
      case "SimpleExpansion": {
        const name = part.text.slice(1);
        const values = variable(name, context) ?? [unknown(part.text)];
        return spread(name === "@" || name === "*" ? values : [values[0] ?? EMPTY], splits);
      }
      case "ParameterExpansion":
        return spread(parameter(part, context, (word) => this.single(word)), splits);
      case "CommandExpansion":
        return spread(
          [captured(this.substitute(part.script, part.text, context), part.text)],
          splits,
        );
      case "ProcessSubstitution": {
        const content = this.substitute(part.script, part.text, context);
        return [{ ...unknown(part.text, content.from), content }];
      }
    }
    const first = context.reading.entries.length;
    this.visitChildren(part);
    const from = context.reading.entries.length > first ? [first] : undefined;
    return [unknown(part.text, from)];
  }
}

/** A command's output as `$(...)` gives it. */
function captured(output: Value, source: string): Value {
  if (!isKnown(output) && !output.pieces) return { ...output, text: source };
  let end = output.text.length;
  while (output.text[end - 1] === "\n") end--;
  const value = slice(output, 0, end);
  return { ...value, from: output.from };
}

/** The items of an array are separate fields. Outside quotes, so are the words of each. */
function spread(values: readonly Value[], splits: boolean): Piece[] {
  return values.flatMap((value, at): Piece[] => {
    const pieces = splits ? splitAtBlanks(value) : [value];
    return at > 0 ? ["end", ...pieces] : pieces;
  });
}

function splitAtBlanks(value: Value): Piece[] {
  if (value.pieces && !value.others) {
    return value.pieces.flatMap((piece) => splitAtBlanks({ ...piece, from: value.from }));
  }
  if (!isKnown(value)) return [value];
  const { from, others } = value;
  return value.text.split(/[ \t\n]+/).flatMap((text, at): Piece[] => {
    const field = text === "" && !others ? [] : [{ ...withWildcards(text), from, others }];
    return at > 0 ? ["end", ...field] : field;
  });
}
