const LEADING_FLAGS = /^(?:\(\?[aiLmsux]+\))+/;
const TOKEN =
  /\\U[\da-fA-F]{8}|\\[^]|\[\^?\]?(?:\\[^]|[^\]\\])*\]|\(\?P=\w+\)|\(\?#[^)]*\)|\(\?(?:P<|>)|\(\?|(?:[*+?]|\{\d*,?\d*\})\+?|[^]/g;

const SPELLINGS: Readonly<Record<string, string>> = {
  "\\A": "(?<![^])",
  "\\Z": "(?![^])",
  "\\z": "(?![^])",
  "\\a": "\\x07",
  "(?P<": "(?<",
  // An atomic group, like a possessive repeat, becomes an ordinary one, which matches all that it did.
  "(?>": "(?:",
};

/** A pattern in Python's syntax, for JavaScript, ignoring case. Throws where it is not a regular expression. */
export function fromPython(pattern: string): RegExp {
  const inline = LEADING_FLAGS.exec(pattern)?.[0] ?? "";
  const flags = ["g", "i", ...["m", "s"].filter((flag) => inline.includes(flag))].join("");
  let tokens: string[] = pattern.slice(inline.length).match(TOKEN) ?? [];
  if (inline.includes("x")) {
    tokens = tokens.slice(0, tokens.includes("#") ? tokens.indexOf("#") : undefined).filter((
      token,
    ) => token.trim());
  }
  return new RegExp(tokens.map((token) => translate(token, flags)).join(""), flags);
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
