// What may stand between a name and its value, in any language: `= "`, `: &str = "`, `") || "`, `\n  value: `.

/** Types, wrappers and the words of a pair, as in `key: string = ...` or `name: API_KEY, value: ...`. */
const FILLER =
  /^(?:value|val|is|to|default|str|string|text|some|or|static|optional|bytes?|secretstr|buffer\.from|string\.from|--body|[bruf]|\/(?:key|name)|-+)$/i;
const MAX_FILLERS = 4;
const MAX_NAME_LENGTH = 96;
const MAX_GAP_LENGTH = 64;
const IN_NAME = /[\w./-]/;
const GAP = /^[\s\\"'`[\]*(){<>|?&:=,@]*$/;
/** A line that ends so goes on in the next. */
const GOES_ON = /(?:[:=([{>|\\]|^)[ \t]*\r?\n/;

export interface Link {
  readonly name: string;
  readonly start: number;
  /** All between the name and the value, less the fillers. */
  readonly gap: string;
  /** Nothing says that this is an assignment: the name may be any word of a sentence or a command. */
  readonly loose: boolean;
}

function startOfRun(text: string, end: number, ofName: boolean, longest: number): number {
  let at = end;
  while (at > 0 && end - at < longest && IN_NAME.test(text[at - 1]!) === ofName) at--;
  return at;
}

/** Reads backwards from a value to the name that it is given. */
export function linkBefore(text: string, valueStart: number): Link | undefined {
  let gap = "";
  for (let at = valueStart, fillers = 0; fillers <= MAX_FILLERS; fillers++) {
    const end = startOfRun(text, at, false, MAX_GAP_LENGTH);
    const start = startOfRun(text, end, true, MAX_NAME_LENGTH);
    const between = text.slice(end, at);
    const name = text.slice(start, end);
    if (name === "" || !GAP.test(between)) return undefined;
    const continues = text[end - 1] === "-" ? GOES_ON.test(between) : GOES_ON.test(`x${between}`);
    if (
      between.includes("\n") && !continues && !/^(?:value|default)\b/i.test(text.slice(at, at + 8))
    ) return undefined;
    gap = between + gap;
    // In `token = "1234:secret"`, the id stands between too.
    if (!FILLER.test(name) && !(between === ":" && /\d{3}/.test(name))) {
      return { name, start, gap, loose: fillers === 0 && gap.trim() === "" };
    }
    at = start;
  }
  return undefined;
}
