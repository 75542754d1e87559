// The values of the simplest expressions: strings, lists, sums, and the usual ways to build a path.
import { expandHome } from "../../core/paths.ts";
import {
  BUILDS_PATH,
  GIVES_CWD,
  GIVES_HOME,
  GIVES_TEMPORARY,
  READS_ENVIRONMENT,
} from "../table/inline.ts";
import { concat, isKnown, joinWith, temporary, unknown, type Value } from "../value.ts";
import type { Token } from "./tokens.ts";

/** A single value is a list of one. */
export interface Expression {
  readonly values: Value[];
  readonly isList?: true;
  /** The index of the token after it. */
  readonly end: number;
}

/** Longer or deeper expressions are unknown, which keeps the work linear. */
const MAX_TOKENS = 200;
const MAX_NESTING = 6;
const MAX_LENGTH = 100_000;

const NOT_KNOWN: Value = unknown("?");

export class Evaluator {
  readonly variables = new Map<string, Expression>();

  constructor(readonly tokens: readonly Token[], private readonly home: string) {}

  /** The arguments from `start` to the closing bracket, or to the end of the statement. */
  list(start: number, nesting = 0): Expression[] {
    const items: Expression[] = [];
    for (let at = start; at < start + MAX_TOKENS && !this.endsList(at); at++) {
      const item = this.expression(at, nesting);
      at = this.skipItem(item.end, start + MAX_TOKENS);
      items.push(at === item.end ? item : { values: [NOT_KNOWN], end: at });
      if (this.tokens[at]?.text !== ",") break;
    }
    return items;
  }

  expression(start: number, nesting = 0): Expression {
    let left = this.operand(start, nesting);
    while (left.end < start + MAX_TOKENS && /^[+/.]$/.test(this.tokens[left.end]?.text ?? "")) {
      const sign = this.tokens[left.end]!.text;
      const next = this.tokens[left.end + 1];
      const isMethod = sign === "." && next?.kind === "name" && !next.text.startsWith("$");
      if (isMethod && !BUILDS_PATH.test(next.text)) break;
      const right = this.operand(left.end + 1, nesting);
      const pieces = [...left.values, ...right.values];
      const value = sign === "/" || isMethod ? this.path(pieces) : concat(pieces);
      left = { values: [value.text.length > MAX_LENGTH ? NOT_KNOWN : value], end: right.end };
    }
    return left;
  }

  private endsList(at: number): boolean {
    const token = this.tokens[at];
    return !token || /^([)\]};\n]|or|if|unless)$/.test(token.text);
  }

  private skipItem(start: number, limit: number): number {
    let at = start;
    while (at < limit && !this.endsList(at) && this.tokens[at]!.text !== ",") {
      at = (this.tokens[at]!.closedAt ?? at) + 1;
    }
    return at;
  }

  private operand(at: number, nesting: number): Expression {
    const token = this.tokens[at];
    if (!token || this.endsList(at) || nesting > MAX_NESTING) {
      return { values: [NOT_KNOWN], end: at };
    }
    if (token.kind === "string") return { values: [token.value!], end: at + 1 };
    if (token.kind === "name") return this.named(at, nesting);
    const end = (token.closedAt ?? at) + 1;
    if (token.text !== "[" && token.text !== "(") return { values: [NOT_KNOWN], end };
    const values = this.list(at + 1, nesting + 1).flatMap((item) => item.values);
    return { values, end, isList: token.text === "[" || values.length > 1 ? true : undefined };
  }

  private named(at: number, nesting: number): Expression {
    const { text: name } = this.tokens[at]!;
    const bracket = this.tokens[at + 1]?.closedAt;
    const end = (bracket ?? at) + 1;
    const args = bracket ? this.list(at + 2, nesting + 1).flatMap((item) => item.values) : [];
    const one = (value: Value): Expression => ({ values: [value], end });
    const asksForHome = READS_ENVIRONMENT.test(name.replace("$", "")) &&
      (args[0]?.text === "HOME" || this.tokens[at + 2]?.text === "HOME");
    if (GIVES_HOME.test(name) || asksForHome) return one({ text: this.home });
    if (GIVES_CWD.test(name)) return one({ text: "." });
    if (GIVES_TEMPORARY.test(name)) return one(temporary(name));
    if (bracket && BUILDS_PATH.test(name)) return one(this.path(args));
    // `require("os").homedir()` is as good as `os.homedir()`.
    if (/^(require|__import__)$/.test(name) && this.tokens[end]?.text === ".") {
      return this.operand(end + 1, nesting + 1);
    }
    const known = bracket ? undefined : this.variables.get(name);
    return known ? { ...known, end } : one(unknown(name));
  }

  private path(parts: readonly Value[]): Value {
    const start = parts.findLastIndex((part) => isKnown(part) && part.text.startsWith("/"));
    const path = joinWith(parts.slice(Math.max(start, 0)), "/");
    return isKnown(path) ? { text: expandHome(path.text, this.home), others: path.others } : path;
  }
}
