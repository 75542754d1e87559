// The values of `$name` and `${name...}`.
import { matchesWildcard } from "../../core/wildcards.ts";
import { folderValue } from "../paths.ts";
import type { Context } from "../reading.ts";
import { EMPTY, isKnown, isPlain, temporary, unknown, type Value } from "../value.ts";
import type { Syntax } from "./parser.ts";

/** Cutting a value by a pattern tries each of its lengths, so a longer one stays unknown. */
const MAX_CUT_LENGTH = 512;

/** Undefined for a variable that the call did not set, and that the place does not tell. */
export function variable(
  name: string,
  { scope, reading, elsewhere }: Context,
): readonly Value[] | undefined {
  if (/^[1-9]\d*$/.test(name)) {
    const parameters = scope.get("@");
    // An unknown word may have been several, or none.
    if (!parameters?.slice(0, Number(name) - 1).every(isKnown)) return undefined;
    return [parameters[Number(name) - 1] ?? EMPTY];
  }
  const own = scope.get(name === "*" ? "@" : name);
  if (own) return own;
  if (name === "HOME" && elsewhere) return [{ text: "~" }];
  if (name === "HOME" || name === "USERPROFILE") return [{ text: reading.place.home }];
  if (name === "IFS") return [{ text: " " }];
  if (name === "PWD") return [folderValue(scope.folder)];
  if (name === "OLDPWD") return scope.previous && [folderValue(scope.previous)];
  return /^(TMPDIR|TEMP|TMP)$/.test(name) ? [temporary(`$${name}`)] : undefined;
}

/** `expand` gives the value of a word inside the braces. */
export function parameter(
  part: Syntax.ParameterExpansionPart,
  context: Context,
  expand: (word: Syntax.Word) => Value,
): readonly Value[] {
  const { operation, prefix } = part;
  const values = selected(part, context, expand);
  const [value] = values ?? [];
  const notKnown = [unknown(part.text, value?.from)];
  if (!operation) return prefix ? notKnown : values ?? notKnown;
  const operands = operandsOf(operation).map(expand);
  if (prefix) return notKnown;
  if (operation.type === "Default") {
    const result = withDefault(operation.operator, value, operands[0]!, part.text);
    if (operation.operator.endsWith("=")) context.scope.set(part.parameter, [result]);
    return result === value ? values! : [result];
  }
  if (!value || values!.length > 1 || !isPlain(value) || !operands.every(isKnown)) return notKnown;
  const text = changed(value.text, operation, operands);
  return text === undefined ? notKnown : [{ text, from: value.from }];
}

function selected(
  { parameter: name, index }: Syntax.ParameterExpansionPart,
  context: Context,
  expand: (word: Syntax.Word) => Value,
): readonly Value[] | undefined {
  const values = variable(name, context);
  const key = index ? expand(index).text : name;
  if (key === "@" || key === "*") return values;
  if (index && !(/^\d+$/.test(key) && values?.every(isPlain))) return undefined;
  return values && [values[index ? Number(key) : 0] ?? EMPTY];
}

function operandsOf(operation: Syntax.ParameterOperation): Syntax.Word[] {
  if (operation.type === "Replace") return [operation.pattern, operation.replacement];
  if (operation.type === "Slice") return [operation.offset, operation.length ?? []].flat();
  return "operand" in operation && operation.operand ? [operation.operand] : [];
}

function withDefault(
  operator: string,
  value: Value | undefined,
  operand: Value,
  text: string,
): Value {
  if (operator.endsWith("?")) return value ?? unknown(text);
  if (!value) return { ...unknown(text, operand.from), others: [operand] };
  const isEmpty = operator.startsWith(":") && value.text === "" && isKnown(value);
  if (!operator.endsWith("+")) return isEmpty ? operand : value;
  if (!isPlain(value)) return { ...unknown(text), others: [operand] };
  return isEmpty ? EMPTY : operand;
}

function changed(
  text: string,
  operation: Syntax.ParameterOperation,
  [first = EMPTY, second = EMPTY]: Value[],
): string | undefined {
  if (text.length > MAX_CUT_LENGTH || first.text.length > MAX_CUT_LENGTH) return undefined;
  const { type, operator } = operation;
  if (type === "Remove") return removeMatch(text, operator, first);
  if (type === "Replace" && isPlain(first) && first.text !== "") {
    if (operator === "/") return text.replace(first.text, () => second.text);
    if (operator === "//") return text.replaceAll(first.text, () => second.text);
  }
  if (operator === "^^" && first.text === "") return text.toUpperCase();
  return operator === ",," && first.text === "" ? text.toLowerCase() : undefined;
}

function removeMatch(text: string, operator: string, { text: literal, pattern }: Value): string {
  const fromStart = operator.startsWith("#");
  const lengths = Array.from({ length: text.length + 1 }, (_, length) => length);
  if (operator.length === 2) lengths.reverse();
  const length = lengths.find((length) => {
    const part = fromStart ? text.slice(0, length) : text.slice(text.length - length);
    return pattern === undefined ? part === literal : matchesWildcard(pattern, part);
  }) ?? 0;
  return fromStart ? text.slice(length) : text.slice(0, text.length - length);
}
