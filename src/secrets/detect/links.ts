// What may stand between a name and its value, in any language:
// `= "`, `: &str = "`, `") || "`, `\n  value: `.
import { anyOf, execAt } from "../../core/regex.ts";
import { LINE_PREFIX } from "./prefilter.ts";

/** The words of a pair, types and wrappers, as in `name: API_KEY, value: ...`. */
const FILLER = anyOf([
  /^(?:(?:parameter)?value|val|is|to|default|or|--body|\/(?:key|name)|-+)$/,
  /^(?:str|string|text|some|static|optional|bytes?|secretstr|buffer\.from|string\.from|[bruf])$/,
], "i");
const MAX_FILLERS = 4;
const MAX_NAME_LENGTH = 96;
const MAX_GAP_LENGTH = 64;
const IN_NAME = /[\w./-]/;
const GAP = /^[\s\\"'`[\]*(){<>|│?&:=,@]*$/;
/** A line that ends so goes on in the next. */
const GOES_ON = /(?:[:=([{>|\\]|^)[ \t]*\r?\n/;
const PAIRED_VALUE = /(?:(?:parameter)?value|default)\b/iy;
/** Read backwards: a viewer's prefix or a diff's sign, and the indent after it. */
const AFTER_PREFIX = new RegExp(
  `(?<=\\n(?<lead>(?:${LINE_PREFIX.source}|[+-])[ \\t]{0,40}["']?))`,
  "y",
);

export interface Link {
  readonly name: string;
  readonly start: number;
  /** All between the name and the value, less the fillers. */
  readonly gap: string;
  /** Nothing says that this is an assignment: the name may be any word of a sentence or command. */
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
    const lead = execAt(AFTER_PREFIX, text, at)?.groups?.lead ?? "";
    const end = startOfRun(text, at - lead.length, false, MAX_GAP_LENGTH);
    const start = startOfRun(text, end, true, MAX_NAME_LENGTH);
    const between = text.slice(end, at - lead.length) + (/["']$/.exec(lead)?.[0] ?? "");
    const name = text.slice(start, end);
    if (name === "" || !GAP.test(between)) return undefined;
    // A line that ends with a dash starts a block of YAML: `api_key: >-`.
    const continues = GOES_ON.test(name.endsWith("-") ? between : `x${between}`);
    if (between.includes("\n") && !continues && !execAt(PAIRED_VALUE, text, at)) return undefined;
    gap = between + gap;
    // In `token = "1234:secret"`, the id stands between too.
    const isId = between === ":" && /\d{3}/.test(name);
    if (!FILLER.test(name) && !isId) {
      return { name, start, gap, loose: fillers === 0 && gap.trim() === "" };
    }
    at = start;
  }
  return undefined;
}
