// A small reader for PowerShell: commands, pipes, strings, variables and blocks. Every block counts
// as run, and of other expressions only the commands inside them are followed.
import { execAt } from "../../core/regex.ts";
import { MAX_DEPTH } from "../limits.ts";
import type { Context } from "../reading.ts";
import { readRedirections, type Redirection } from "../redirections.ts";
import { programName, rowOf } from "../table/mod.ts";
import { DOTNET } from "../table/windows.ts";
import {
  concat,
  EMPTY,
  isKnown,
  itemsOf,
  joinWith,
  mergeSources,
  unknown,
  type Value,
} from "../value.ts";
import { asArgument, BETWEEN_ITEMS, variable } from "./words.ts";

const BLANK = /(?:[ \t\r]|`\r?\n)+|#.*|<#[^]*?(?:#>|$)/y;
const SEPARATOR = /[;\n]|&&|\|\|/y;
const END_OF_COMMAND = /[;\n|)}]|&&|$/y;
const ASSIGNMENT = /(?:\[[\w.]{1,60}\])?\$([\w:]{1,100})[ \t]*(\+?)=(?!=)/y;
const KEYWORDS =
  "if|elseif|else|for|foreach|while|do|until|try|catch|finally|switch|param|return|throw";
const KEYWORD = new RegExp(`(?:${KEYWORDS}|(?:function|filter) +[\\w-]+)(?![\\w-])`, "iy");
const LOOP_VARIABLE = /[ \t]*\([ \t]*\$(\w+)[ \t]+in\b/iy;
const STARTS_VALUE = /[$"'([{@\d!\u2018\u2019\u201c\u201d]|-not\b/y;
const REDIRECTION = /([\d*]?)(>>?&?)[ \t]*/y;
const VARIABLE = /\$(?:\{([^}]{1,200})\}|((?:env:|script:|global:)?\w+))/iy;
const MEMBER = /(?:\.|::)(\w+)/y;
const TYPE = /\[([\w.]{1,80})\]/y;
const BARE = /[^\s;|&(){}"'`$,>\u2018\u2019\u201c\u201d]+|`([^])|\$|&(?!&)/y;
const SINGLE_QUOTED = /['\u2018\u2019]((?:[^'\u2018\u2019]|'')*)(['\u2018\u2019]?)/y;
const HERE_STRING = /@(['"])\r?\n([^]*?)(?:\r?\n\1@|$)/y;
const IN_QUOTES = /[^"\u201c\u201d`$]+|`([^])|"(")|\$/y;
/** Members that give a path back as text. */
const SAME_PATH = /^(FullName|Path|PSPath|ToString)$/i;

export function readPowerShell(text: string, context: Context): Value {
  const reader = new PowerShellReader(text);
  const output = reader.statements(context, "");
  if (reader.error) context.reading.unread.push({ why: reader.error, text, context });
  return output;
}

class PowerShellReader {
  error?: string;
  private at = 0;

  constructor(private readonly text: string) {}

  /** Reads up to and including `closer`, or to the end of the text for "". */
  statements(context: Context, closer: string): Value {
    if (context.depth > MAX_DEPTH) throw new RangeError("it nests too deeply");
    const outputs: Value[] = [];
    while (this.at < this.text.length && this.text[this.at] !== closer) {
      if (this.take(BLANK) || this.take(SEPARATOR)) continue;
      const start = this.at;
      outputs.push(this.statement(context));
      if (this.at === start) this.error ??= `unexpected "${this.text[this.at++]}"`;
      this.at = Math.max(this.at, start + 1);
    }
    if (this.text[this.at] === closer) this.at++;
    else if (closer) this.error ??= `missing "${closer}"`;
    return outputs.length === 1
      ? outputs[0]!
      : unknown("", mergeSources(outputs.map((it) => it.from)));
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    const match = this.peek(pattern);
    if (match) this.at += match[0].length;
    return match;
  }

  private peek(pattern: RegExp): RegExpExecArray | null {
    return execAt(pattern, this.text, this.at);
  }

  private skipBlanks(): void {
    while (this.take(BLANK));
  }

  private statement(context: Context): Value {
    const [, name, appends] = this.take(ASSIGNMENT) ?? [];
    if (name) {
      this.skipBlanks();
      const value = this.statement(deeper(context));
      context.reading.isUncertain ||= /^env:/i.test(name);
      context.scope.set(name.toLowerCase(), [appends ? unknown(`$${name}`) : captured(value)]);
      return EMPTY;
    }
    if (!this.take(KEYWORD)) return this.pipeline(context);
    const [, item] = this.take(LOOP_VARIABLE) ?? [];
    if (item) {
      context.scope.set(item.toLowerCase(), [captured(this.statements(deeper(context), ")"))]);
    }
    return EMPTY;
  }

  private pipeline(context: Context): Value {
    let output = this.element(context);
    while (this.take(/\|(?!\|)\s*/y)) {
      output = this.element({ ...context, stdin: output, pipedFrom: output.from?.at(-1) });
    }
    return output;
  }

  private element(around: Context): Value {
    const isCalled = this.take(/&[ \t]*|\.[ \t]+/y) !== null;
    const isExpression = (!isCalled || this.text[this.at] === "{") && this.peek(STARTS_VALUE) &&
      !this.peek(/\d+[a-z]/y);
    const words: Value[] = [];
    const redirections: Redirection[] = [];
    for (this.skipBlanks(); !this.peek(END_OF_COMMAND); this.skipBlanks()) {
      const start = this.at;
      const [, descriptor, operator] = this.take(REDIRECTION) ?? [];
      if (operator) {
        const target = asArgument(this.word(around));
        redirections.push({ operator, target, descriptor: Number(descriptor) || undefined });
      } else if (isExpression) words.push(this.listValue(around));
      else this.addArgument(words, around);
      if (this.at === start) break;
      // A block ends a condition: in `if ($a) { b } else { c }`, `else` starts a statement.
      if (isExpression && this.text[this.at - 1] === "}") break;
    }
    const { effects, context } = readRedirections(redirections, around);
    if (!isExpression) {
      const [alias] = context.scope.get(`alias ${words[0]?.text.toLowerCase()}`) ?? [];
      if (alias) words[0] = alias;
      return words.length > 0 ? context.reading.read.command(words, context, effects) : EMPTY;
    }
    if (effects.length > 0) context.reading.read.command([], context, effects);
    // Setting a property may change a file.
    context.reading.isUncertain ||= words.some(({ text }) => text.includes("="));
    return words.length === 1 ? words[0]! : unknown("", mergeSources(words.map((it) => it.from)));
  }

  /** A cmdlet takes `a,b` as a list, which is the same as its parameter given twice. */
  private addArgument(words: Value[], context: Context): void {
    const program = programName(words[0]?.text ?? "");
    const takesLists = rowOf(program, "powershell").traits.has("ignores-case");
    const flag = words.length > 1 && /^-\w+$/.test(words.at(-1)!.text) ? words.slice(-1) : [];
    const start = this.at;
    const items = this.list(context).flatMap((item) =>
      item.text.includes(BETWEEN_ITEMS) ? itemsOf(item, BETWEEN_ITEMS) : [item]
    );
    if (/^-\w+:\$false$/i.test(items[0]?.text ?? "")) return;
    const span = context.isOriginal && items.length === 1 ? [start, this.at] as const : undefined;
    if (!takesLists) return void words.push({ ...asArgument(joinWith(items, ",")), span });
    items.forEach((item, at) => words.push(...at > 0 ? flag : [], { ...asArgument(item), span }));
  }

  private listValue(context: Context): Value {
    const items = this.list(context);
    // Whatever is joined to a list is joined to each item, which we do not follow.
    context.reading.isUncertain ||= items.length > 1;
    return joinWith(items, BETWEEN_ITEMS);
  }

  /** `a, b` or `@('a', 'b')`. */
  private list(context: Context): Value[] {
    const isArray = this.take(/@?\((?=\s*['"][^()\n]{1,1000},)\s*/y);
    const items = [this.word(context)];
    while (this.take(/[ \t]*,\s*/y)) items.push(this.word(context));
    if (isArray) this.statements(deeper(context), ")");
    return items;
  }

  private word(context: Context): Value {
    const pieces: Value[] = [];
    for (let piece = this.piece(context, true); piece; piece = this.piece(context, false)) {
      pieces.push(piece);
      if (this.text[this.at - 1] === "}" && !this.peek(/[\\/]/y)) break;
    }
    const word = concat(pieces);
    context.reading.spend(1, word.text.length);
    return word;
  }

  private piece(context: Context, isFirst: boolean): Value | undefined {
    const { reading } = context;
    const start = this.at;
    const written = (value: Value): Value =>
      isKnown(value) || value.pieces ? value : { ...value, text: this.text.slice(start, this.at) };
    const [, quote, body = ""] = this.take(HERE_STRING) ?? [];
    if (quote === "'") return reading.restore(body);
    if (quote) return this.hereString(body, context);
    const [, literal, closed] = this.take(SINGLE_QUOTED) ?? [];
    if (literal !== undefined) {
      if (!closed) this.error ??= "unterminated single quote";
      return reading.restore(literal.replaceAll("''", "'"));
    }
    if (this.take(/["\u201c\u201d]/y)) return this.quoted(context);
    if (isFirst && this.take(/@?\{/y)) {
      return written(this.block(context, this.text[start] === "@"));
    }
    const type = isFirst ? this.take(TYPE)?.[1] : undefined;
    const value = type ? unknown(type) : this.expansion(context, isFirst);
    if (value) return written(this.members(value, context));
    const bare = this.take(BARE);
    return bare ? reading.restore(bare[1] ?? bare[0]) : undefined;
  }

  /** A variable, or commands in brackets. */
  private expansion(context: Context, allowsBrackets: boolean): Value | undefined {
    if (this.take(allowsBrackets ? /[$@]?\(/y : /\$\(/y)) {
      const output = captured(this.statements({ ...deeper(context), stdout: undefined }, ")"));
      return isKnown(output) || output.pieces ? output : { ...output, text: "$(...)" };
    }
    const match = this.take(VARIABLE);
    return match ? variable(match[1] ?? match[2]!, match[0], context)[0] : undefined;
  }

  private members(subject: Value, context: Context): Value {
    let value = subject;
    for (let match = this.take(MEMBER); match; match = this.take(MEMBER)) {
      const name = match[1]!;
      const args: Value[] = [];
      if (this.take(/\(/y)) {
        context.reading.isUncertain = true;
        do args.push(this.word(deeper(context))); while (this.take(/\s*,\s*/y));
        this.statements(deeper(context), ")");
      }
      if (SAME_PATH.test(name)) continue;
      const called = `${subject.text}.${name}`;
      const cmdlet = args.length > 0 ? DOTNET.find(([pattern]) => pattern.test(called)) : undefined;
      const words = cmdlet?.[1].split(" ").map((text) => {
        return text.startsWith("$") ? args[Number(text[1])] ?? EMPTY : { text };
      });
      value = words ? context.reading.read.command(words, context) : unknown("", value.from);
    }
    return value;
  }

  /** A block may run any number of times, with `$_` as each item of the pipe. */
  private block(context: Context, isTable: boolean): Value {
    const scope = context.scope.child();
    const { stdin } = context;
    scope.set("_", [stdin && !isKnown(stdin) ? stdin : unknown("$_", stdin?.from)]);
    const inner = { ...deeper(context), scope };
    // The keys of a table look like commands, so only their values are read.
    if (isTable) this.tableValues(inner);
    else this.statements({ ...inner, stdin: undefined, pipedFrom: undefined }, "}");
    context.reading.isUncertain ||= scope.folder !== context.scope.folder;
    context.scope.merge(scope);
    return unknown("");
  }

  private tableValues(context: Context): void {
    while (this.take(/[\s;]*[^=}\n]{1,200}=[ \t]*/y)) this.statement(context);
    this.statements(context, "}");
  }

  private hereString(body: string, context: Context): Value {
    const reader = new PowerShellReader(`${body.replaceAll('"', '`"')}"`);
    return reader.quoted(deeper(context));
  }

  private quoted(context: Context): Value {
    const pieces: Value[] = [];
    for (;;) {
      const expanded = this.expansion(context, false);
      const text = expanded ? undefined : this.take(IN_QUOTES);
      if (!expanded && !text) break;
      const escaped = text?.[1] === "n" ? "\n" : text?.[1] ?? text?.[2];
      pieces.push(expanded ?? context.reading.restore(escaped ?? text![0]));
    }
    if (!this.take(/["\u201c\u201d]/y)) this.error ??= "unterminated double quote";
    context.reading.spend(0, pieces.reduce((sum, { text }) => sum + text.length, 0));
    return concat(pieces);
  }
}

function deeper(context: Context): Context {
  return { ...context, depth: context.depth + 1 };
}

function captured(output: Value): Value {
  const [line = output, more] = isKnown(output) ? itemsOf(output, /\n$/) : [];
  return more ? output : line;
}
