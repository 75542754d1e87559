// A random value that is given to a credential's name, in code, a config file, a header, a flag, a URL or prose.
import { IRREGULAR } from "./cues.ts";
import { execAt, type Finding } from "./finding.ts";
import { isCredentialName, isHarmlessName, namesService, splitName } from "./names.ts";
import { isRandom } from "./values.ts";

const VALUE = /(?<![\w+/~.-])[\w+/~.-]{16,}={0,2}/g;
const LONGEST_VALUE = 2048;
/** Paths, versions and chains of properties have no long stretch. A UUID ends with one. */
const STRETCH = /[A-Za-z\d]{10}/;
const FILE_OR_HASH = /\.[a-z]{2,5}$|^\.{0,2}\/[a-z.]+\/|^\/\/|^sha\d+-/;

/** Read backwards from a value: an opening quote, an operator or a space, a closing quote, and a name. */
const NAME_BEFORE =
  /(?<=([\w.-]{1,64})([\\"'`\]*]{0,4}(?:[ \t]{0,40}(?::=|=>|[:=(,>])\s{0,40}|\s{1,16})(?:[bru@]?\\?["'`])?))/y;
/** These stand between a name and its value, as in `key: string = ...` or `name: API_KEY, value: ...`. */
const FILLER = /^(?:value|val|is|to|default|str|string|text|some|or)$/i;
const MOST_FILLERS = 2;
/** How far before a bare `key` the mention of a service or an API still counts. */
const REACH = 60;

export function findAssignedValues(text: string): Finding[] {
  const findings: Finding[] = [];
  for (let run = execAt(VALUE, text, 0); run; run = VALUE.exec(text)) {
    const [value] = run;
    if (value.length > LONGEST_VALUE || !STRETCH.test(value) || !IRREGULAR.test(value)) continue;
    const end = run.index + value.length;
    if (text[end] === "(" || text[end] === "[" || FILE_OR_HASH.test(value)) continue;
    if (followsCredentialName(text, run.index) && isRandom(value)) {
      findings.push({ kind: "secret value", start: run.index, end });
    }
  }
  return findings;
}

function followsCredentialName(text: string, at: number, fillersLeft = MOST_FILLERS): boolean {
  const [, name, link] = execAt(NAME_BEFORE, text, at) ?? [];
  if (name === undefined || link === undefined) return false;
  const start = at - link.length - name.length;
  if (FILLER.test(name)) return fillersLeft > 0 && followsCredentialName(text, start, fillersLeft - 1);
  const words = splitName(name);
  if (words.at(-1) !== "key" || words.length > 1) return isCredentialName(words);
  const nearby = splitName(text.slice(Math.max(0, start - REACH), start));
  return !isHarmlessName(nearby.slice(-1)) &&
    (namesService(nearby) || nearby.includes("api") || /^(?:secret|access|private|license)$/.test(nearby.at(-1) ?? ""));
}
