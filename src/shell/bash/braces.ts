// Brace expansion, which the shell does on a word's text before anything else.
import { MAX_RANGE } from "../limits.ts";
import type { Reading } from "../reading.ts";
import { unknown } from "../value.ts";

/** Quoted text, an escape or `${...}`, which are skipped, or one of the characters that count. */
const TOKEN = /'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^]|\$\{[^}]*\}|[{},]/g;
const RANGE = /^(?:(-?\d+)\.\.(-?\d+)|([a-z])\.\.([a-z]))(?:\.\.-?(\d+))?$/i;

export function expandBraces(text: string, reading: Reading): string[] {
  const done: string[] = [];
  const waiting = [text];
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    reading.spend(1, next.length * 8);
    const expanded = expandOnce(next, reading);
    if (!expanded) done.push(next);
    for (const word of expanded?.reverse() ?? []) waiting.push(word);
  }
  return done;
}

/** Expands the group that starts first. Undefined when there is none. */
function expandOnce(text: string, reading: Reading): string[] | undefined {
  const open: number[][] = [];
  let first: { start: number; end: number; choices: () => string[] } | undefined;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === "{") open.push([index]);
    else if (token === ",") open.at(-1)?.push(index);
    else if (token === "}" && open.length > 0) {
      const marks = [...open.pop()!, index];
      const start = marks[0]!;
      const inside = text.slice(start + 1, index);
      if (start > (first?.start ?? start) || (marks.length === 2 && !RANGE.test(inside))) continue;
      const listed = (): string[] =>
        marks.slice(1).map((end, at) => text.slice(marks[at]! + 1, end));
      first = {
        start,
        end: index,
        choices: marks.length > 2 ? listed : () => range(inside, reading),
      };
    }
  }
  if (!first) return undefined;
  const [head, tail] = [text.slice(0, first.start), text.slice(first.end + 1)];
  return first.choices().map((choice) => head + choice + tail);
}

function range(text: string, reading: Reading): string[] {
  const [, low = "", high = "", lowLetter, highLetter = "", step] = RANGE.exec(text)!;
  const from = lowLetter ? lowLetter.charCodeAt(0) : Number(low);
  const to = lowLetter ? highLetter.charCodeAt(0) : Number(high);
  const stride = (Number(step) || 1) * (to < from ? -1 : 1);
  const length = Math.floor((to - from) / stride) + 1;
  if (!(length <= MAX_RANGE)) return [reading.embed(unknown(`{${text}}`))];
  const width = /^0\d/.test(low) || /^0\d/.test(high) ? Math.max(low.length, high.length) : 0;
  return Array.from({ length }, (_, at) => {
    const item = from + at * stride;
    return lowLetter ? String.fromCharCode(item) : String(item).padStart(width, "0");
  });
}
