// Refuses a script with too many words before it is parsed, since its tree would take gigabytes.
import { execAt } from "../../core/regex.ts";
import { MAX_WORDS, refusal } from "../limits.ts";

/** The start of a here-document with its delimiter, the start of a string or comment, or a word. */
const TOKEN = /(?<!<)<<-?[ \t]*['"\\]?([\w.-]+)['"]?|(['"#])|[^\s;&|()<>'"`]+/g;

/** The count is rough. Strings and here-documents are one word each, however long. */
export function checkSize(text: string): void {
  if (text.length < 2 * MAX_WORDS) return;
  let words = 0;
  for (let match = execAt(TOKEN, text, 0); match; words++) {
    if (words > MAX_WORDS) throw refusal(`${MAX_WORDS} words`);
    const [token, delimiter, opening] = match;
    const after = match.index + token.length;
    match = execAt(TOKEN, text, delimiter || opening ? endOf(text, after, match) : after);
  }
}

function endOf(text: string, start: number, [, delimiter, opening]: RegExpExecArray): number {
  const ending = delimiter ? `^\\t*${delimiter}$` : opening === '"' ? '(?<!\\\\)"' : opening!;
  const match = execAt(new RegExp(opening === "#" ? "$" : ending, "gm"), text, start);
  return match ? match.index + match[0].length : text.length;
}
