// Translates a regular expression from Python's syntax, in which users' pattern files are written.
import { anyOf } from "../../core/regex.ts";

const LEADING_FLAGS = /^(?:\(\?[aiLmsux]+\))+/;
const TOKEN = anyOf([
  /\\U[\da-fA-F]{8}|\\[^]/, // an escape
  /\[\^?\]?(?:\\[^]|[^\]\\])*\]/, // a class
  /\(\?P=\w+\)|\(\?#[^)]*\)/, // a back-reference, or a comment
  /\(\?(?:P<|>)|\(\?/, // the start of a special group
  /(?:[*+?]|\{\d*,?\d*\})\+?/, // a repeat
  /[^]/,
], "g");

const SPELLINGS: Readonly<Record<string, string>> = {
  "\\A": "(?<![^])",
  "\\Z": "(?![^])",
  "\\z": "(?![^])",
  "\\a": "\\x07",
  "(?P<": "(?<",
  // An atomic group becomes an ordinary one, which matches all that it did.
  "(?>": "(?:",
};

/** The result ignores case. Throws where the pattern is not a regular expression. */
export function fromPython(pattern: string): RegExp {
  const inline = LEADING_FLAGS.exec(pattern)?.[0] ?? "";
  const flags = ["g", "i", ...["m", "s"].filter((flag) => inline.includes(flag))].join("");
  const written: string[] = pattern.slice(inline.length).match(TOKEN) ?? [];
  const tokens = inline.includes("x") ? withoutSpacesAndComment(written) : written;
  return new RegExp(tokens.map((token) => translate(token, flags)).join(""), flags);
}

function withoutSpacesAndComment(tokens: readonly string[]): string[] {
  const comment = tokens.indexOf("#");
  return tokens.slice(0, comment < 0 ? undefined : comment).filter((token) => token.trim());
}

function translate(token: string, flags: string): string {
  if (Object.hasOwn(SPELLINGS, token)) return SPELLINGS[token]!;
  if (token === "$" && !flags.includes("m")) return "(?=\\n?$)";
  if (token === "." && !flags.includes("s")) return "[^\\n]";
  if (token === "\\N") {
    throw new SyntaxError("\\N{...} is not supported: write the character itself");
  }
  if (token.startsWith("\\U")) return `(?:${String.fromCodePoint(parseInt(token.slice(2), 16))})`;
  if (token.startsWith("(?P=")) return `\\k<${token.slice(4, -1)}>`;
  if (token.startsWith("(?#")) return "";
  if (token.startsWith("[")) return token.replace(/^(\[\^?)\]/, "$1\\]");
  return token.replace(/^([*+?]|\{.+\})\+$/, "$1").replace(/^\{,/, "{0,");
}
