// Splits a program in Python, JavaScript or their kin into names, strings and signs. That is all
// that finding its plain calls takes.
import { execAt } from "../../core/regex.ts";
import type { Reading } from "../reading.ts";
import type { InlineLanguage } from "../table/inline.ts";
import { concat, unknown, type Value } from "../value.ts";

export interface Token {
  readonly kind: "name" | "string" | "command" | "sign";
  readonly text: string;
  /** What a string or a command in backticks holds. */
  readonly value?: Value;
  /** For an opening bracket, the index of the one that closes it. */
  closedAt?: number;
}

const NAME = /[$A-Za-z_][\w$]*(?:(?:\.|::)[A-Za-z_]\w*)*/y;
const STRING_START = /([rbfRBF]{0,2})("""|'''|["'`])/y;
/** Ruby's `%x(...)` and Perl's `qx{...}`. */
const QUOTED_COMMAND = /[%q]x[({[]([^)}\]]{1,1000})[)}\]]/y;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t" };

export function tokenize(code: string, language: InlineLanguage, reading: Reading): Token[] {
  const tokens: Token[] = [];
  const open: Token[] = [];
  for (let at = 0; at < code.length;) {
    const [start, prefix = "", quote] = execAt(STRING_START, code, at) ?? [];
    const name = execAt(NAME, code, at)?.[0];
    const sign = code[at]!;
    const [command, body] = (language.isPerlLike ? execAt(QUOTED_COMMAND, code, at) : null) ?? [];
    if (command) {
      tokens.push({ kind: "command", text: "", value: stringValue(body!, "`", language, reading) });
      at += command.length;
    } else if (start && quote) {
      const end = endOfString(code, at + start.length, quote);
      const value = stringValue(
        code.slice(at + start.length, end),
        prefix + quote,
        language,
        reading,
      );
      tokens.push({
        kind: quote === "`" && language.isPerlLike ? "command" : "string",
        text: "",
        value,
      });
      at = end + quote.length;
    } else if (code.startsWith(language.comment, at) && /^\s?$/.test(code[at - 1] ?? "")) {
      at = endOfString(code, at, "\n");
    } else if (name) {
      tokens.push({ kind: "name", text: name });
      at += name.length;
    } else {
      at++;
      if (/[ \t\r]/.test(sign) || (sign === "\n" && open.length > 0)) continue;
      const token: Token = { kind: "sign", text: sign };
      if ("([{".includes(sign)) open.push(token);
      else if (")]}".includes(sign) && open.length > 0) open.pop()!.closedAt = tokens.length;
      tokens.push(token);
    }
  }
  return tokens;
}

/** A quote in a regular expression starts no string, so an open one ends with its line. */
function endOfString(code: string, start: number, quote: string): number {
  const endsWithLine = quote === "'" || quote === '"';
  let at = start;
  while (at < code.length && !code.startsWith(quote, at) && !(endsWithLine && code[at] === "\n")) {
    at += code[at] === "\\" ? 2 : 1;
  }
  return at;
}

function stringValue(
  body: string,
  opening: string,
  language: InlineLanguage,
  reading: Reading,
): Value {
  const unescape = (text: string): string =>
    /r/i.test(opening) ? text : text.replace(/\\([nt\\'"`])/g, (_, it) => ESCAPES[it] ?? it);
  const marker = interpolationIn(opening, language);
  const at = marker ? body.search(marker) : -1;
  if (at < 0) return reading.restore(unescape(body));
  // Each expression is one unknown piece, and the text around it still counts.
  const parts = body.slice(at).split(/([$#]?\{[^{}]{0,200}\}|[$@]\w+)/);
  const rest = parts.map((part, at) =>
    at % 2 === 1 ? unknown(part) : reading.restore(unescape(part))
  );
  return concat([reading.restore(unescape(body.slice(0, at))), ...rest]);
}

function interpolationIn(opening: string, language: InlineLanguage): RegExp | undefined {
  if (/f/i.test(opening)) return /\{/;
  if (opening === "`" && !language.isPerlLike) return /\$\{/;
  return opening.endsWith("'") ? undefined : language.interpolation;
}
