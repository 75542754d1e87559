// Builds a long regular expression from short ones, and runs one from a position.

/** One pattern that matches where any of these does. It lets each choice have its own comment. */
export function anyOf(patterns: readonly RegExp[], flags = ""): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), flags);
}

/** One pattern of these in a row. It lets a long pattern be built from named parts. */
export function inARow(patterns: readonly RegExp[], flags = ""): RegExp {
  return new RegExp(patterns.map(({ source }) => `(?:${source})`).join(""), flags);
}

/** Runs a sticky or global pattern from a position. */
export function execAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
