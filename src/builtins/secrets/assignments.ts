// A random value that is given to a credential's name, in code, a config file, a header, a flag, a URL or prose.
import { nextOddRun } from "./cues.ts";
import { execAt, type Finding } from "./finding.ts";
import { isCredentialName, isHarmlessName, namesService, splitName } from "./names.ts";
import { isRandom } from "./values.ts";

const PADDING = /={0,2}/y;
const LONGEST_VALUE = 2048;
/** Paths, versions and chains of properties have no such stretch. A UUID ends with one. */
const STRETCH = /[A-Za-z\d]{7}/;
/** A file or a property, a path, a hash, a version, a timestamp. */
const SOMETHING_ELSE =
  /\.[A-Z]?[a-z]{2,}(?:[A-Z][a-z]{2,})*$|^\.{0,2}\/[a-z.]+\/|^\/\/|^sha\d+-|^v?\d+\.\d+\.\d|^20\d{6}[_T-]\d/;
/** A bare word between code's operators and its punctuation is a variable. */
const VARIABLE = /(?<=[(,]|[:=(,] )[A-Za-z_][\w.]*[,;)}]/y;
/** Many vendors name a token in its own first words, as in `acme_sk_...`. `pk` is for a publishable key. */
const NAMES_ITSELF =
  /^(?!pk|pub)(?:[a-z\d]{2,12}[_-]){0,2}(?:sk|pat|api|key|apikey|token|secret|live)[_-](?:(?:test|prod|v\d)[_-])?(?=[A-Za-z\d]{20})/;

/** Read backwards from a value: an opening quote, an operator or a space, a closing quote, and a name. */
const NAME_BEFORE =
  /(?<=([\w./-]{1,64})([\\"'`\]*]{0,4}(?:[ \t]{0,40}(?::=|=>|[:=(,>])\s{0,40}|\s{1,16})(?:\[|<)?(?:[bru@]?\\?["'`])?))/y;
/** These stand between a name and its value, as in `key: string = ...` or `name: API_KEY, value: ...`. */
const FILLER = /^(?:value|val|is|to|default|str|string|text|some|or)$/i;
const MOST_FILLERS = 2;
/** How far before a bare `key` the mention of a service or an API still counts. */
const REACH = 60;

export function findAssignedValues(text: string): Finding[] {
  const findings: Finding[] = [];
  for (let run = nextOddRun(text, 0); run; run = nextOddRun(text, run.end)) {
    const { start } = run;
    const end = run.end + execAt(PADDING, text, run.end)![0].length;
    const value = text.slice(start, end);
    if (value.length > LONGEST_VALUE || !STRETCH.test(value)) continue;
    if (text[end] === "(" || text[end] === "[" || SOMETHING_ELSE.test(value) || execAt(VARIABLE, text, start)) continue;
    const ownName = NAMES_ITSELF.exec(value)?.[0] ?? "";
    if ((ownName || followsCredentialName(text, start, value)) && isRandom(value.slice(ownName.length))) {
      findings.push({ kind: "secret value", start, end });
    }
  }
  return findings;
}

function followsCredentialName(text: string, valueStart: number, value: string): boolean {
  for (let at = valueStart, fillers = 0; fillers <= MOST_FILLERS; fillers++) {
    const [, name, link] = execAt(NAME_BEFORE, text, at) ?? [];
    if (name === undefined || link === undefined) return false;
    // With nothing but a line break between them, the name ends some other statement.
    if (fillers === 0 && /^\s*\n/.test(link)) return false;
    at -= link.length + name.length;
    // In `token = "1234:secret"`, the id stands between too.
    if (FILLER.test(name) || (link === ":" && /\d{3}/.test(name))) continue;
    const words = splitName(name.slice(name.lastIndexOf("/") + 1));
    if (words.join() !== "key") return isCredentialName(words);
    return isSecretKey(splitName(text.slice(Math.max(0, at - REACH), at)), value);
  }
  return false;
}

/** A bare `key` is most often a map's or a cache's, and then its value is a hash or an id. */
function isSecretKey(wordsBefore: readonly string[], value: string): boolean {
  if (isHarmlessName(wordsBefore.slice(-1))) return false;
  return namesService(wordsBefore) || wordsBefore.includes("api") || isCredentialName([`${wordsBefore.at(-1)}key`]) ||
    (value.length >= 24 && value.length <= 128 && /[G-Z]/.test(value) && /[g-z]/.test(value) && /\d/.test(value));
}
