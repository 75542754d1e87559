// The cheap questions that come first. Most calls get a no from all, and no rule is loaded.
import { anyOf, inARow } from "../../core/regex.ts";

export const MASK_MARK = "nxthooks-masked:";

export const MIN_TOKEN_LENGTH = 16;
/** No shorter text holds a credential and the name or place that gives it away. */
const MIN_EXPOSING_LENGTH = 12;
const [LOWER, UPPER, DIGIT, JOINER] = [1, 2, 4, 8];
/** The class of each character that a token may have, and 0 for the rest. */
const CLASSES = new Uint8Array(0x10000)
  .fill(LOWER, 97, 123)
  .fill(UPPER, 65, 91)
  .fill(DIGIT, 48, 58);
for (const joiner of "_+/~.-") CLASSES[joiner.charCodeAt(0)] = JOINER;

// No pattern here ignores case: the first that does takes V8 longer than the rest of a small call.
// These are for text in lower case.
const NAME_CUE = /key|tok|secret|pass|auth|bearer|basic|cred|pat\b|api|ssws/;
/** A command that prints a credential, and need not name one. */
const STORE_CUE = /vault|op read|decrypt|id_[rde]|\.env/;
const PASSWORD_NAME =
  /pass(?:w(?:or)?d|phrase|(?![a-z]))|pwd|secret|_key|apikey|mnemonic|seed.?phrase/;
const VALUE_AHEAD = anyOf([
  /(?<=[;&]\w{3,8})=/, // a connection string's parameter
  /[^\n]{0,64}?["'`](?:[^\s"'`]{8}|\w+ \w+ \w+ )/, // a long string
  /[^\n]{0,64}?[\s:=>][^\s"'`]{0,32}[\d!@%^]/, // a word with a digit
  /[^\n]{0,64}\n[^\n]{1,120}?(?:value:|default)/, // the other half of a pair
]);
const LOGIN_CALL = /(?:login|connect(?:ion)?|auth|credentials?|pdo|mysqli) ?=? ?\(/;
/** Where a password may follow. passwords.ts has the rule for each group. */
export const PASSWORD_CUE = [
  `(?<name>${PASSWORD_NAME.source})(?=${VALUE_AHEAD.source})`,
  String.raw`(?<url>://(?=[^\s/@]{6,400}@)|@tcp\()`,
  String.raw`(?<call>${LOGIN_CALL.source}(?=[^\n()]{0,200}["'], ?["']))`,
  "curl |mysql|mongo|redis-cli|sshpass|login |identified by|convertto-secure|net use ",
].join("|");
/** This is far cheaper to compile than `PASSWORD_CUE`, and enough to clear most commands. */
const ROUGH_CUE = anyOf([
  /pass|pwd|secret|key|mnemonic|seed|:\/\/|@tcp|login|connect|auth|cred/,
  /pdo|mysql|curl|mongo|redis|identif|secure|net use/,
]);
/** Past this length, asking whether a text may hold a password costs more than the search. */
const MAX_ASKED_LENGTH = 100_000;

/** A word of eight characters or more with a digit, a symbol or a capital where words have none. */
const ODD_WORD_AHEAD = /(?=\S{8})(?=\S{0,32}?(?:[\d!@#%^*]|[a-z][A-Z][a-z]?[A-Z]|[A-Z]{2}[a-z]))/;
/** A credential's name, and all that parts it from an odd word. entries.ts has the rule. */
export const ENTRY_CUE = inARow([
  /[Ss]ecret|SECRET|[Tt]oken|TOKEN|[Pp]ass|PASS|[Pp]wd|PWD|[Kk]ey|KEY|_auth|AUTH|Bearer|CREDENTIAL/,
  /[\w-]{0,16}(?:\\?["'])?/,
  /[ \t]{0,40}(?:=>|[:=])[ \t]{0,40}|[ \t]{1,40}|>/,
  /\\?["']|(?!\\?["'])/,
  ODD_WORD_AHEAD,
]).source;
/** A line of .pgpass from its port to its password. */
export const PGPASS_CUE = /:(?:\d{4,5}|\*):(?:[A-Za-z*][\w.@-]{0,62}:){2}/;
export const WORD_PASSWORD_CUE = /PASS(?:WORD|WD|PHRASE)=["']?/;
const PLACE_CUE = anyOf([
  WORD_PASSWORD_CUE,
  /"SecureString"|"sensitive": ?true/,
  PGPASS_CUE,
  /:\/\/[^\s/:@]{0,128}:(?!\d{2,5}\/)\S{6,256}@/,
  /kind"?: ?["']?Secret/,
  // A table of Vault's, or a column of hex, which would pass for a list of commits.
  /= Data =|\nrefresh_interval /,
  /(?:TOKEN|KEY|SECRET|[Tt]oken|_key|ecret)(?: {2}| \||\t|\r?\n)[^:]{0,400}\s[\da-f]{20}/,
]);

/** What a viewer puts before a line: its number, or its file's name as `grep` gives it. */
export const LINE_PREFIX = anyOf([
  / {0,8}\d{1,6}(?:[\t→:|-]| [|│])/,
  /[\w./@~-]{1,200}[:-]\d{1,6}[:-]/,
  /[\w./@~-]{0,200}\.[a-z]{2,5}[:-](?=\s)/,
]);
/** An odd word with a line to itself. Some harnesses label the first line of a command's output. */
export const LONE_VALUE = inARow([
  /^(?:Output: | {0,8}\d{1,6}[\t→])?["']?/,
  ODD_WORD_AHEAD,
  /(?<value>[^\s"']{8,512})(?=["']?\r?$)/,
]).source;

/** A terminal's control sequence, as it is sent or as JSON, a shell or `cat -v` spells it. */
const COLOUR_CODE = inARow([
  // deno-lint-ignore no-control-regex
  /\x1b|\\(?:u001[bB]|x1[bB]|033|e(?=\[\d))|\^\[(?=\[\d)/,
  /\[[\d;:?]{0,40}[A-Za-z]|\(B/,
]);

/** What a reader does not see: a colour code, or the zero byte after each letter of UTF-16. */
export const UNSEEN = anyOf([COLOUR_CODE, /\0(?:(?=[^\0]\0)|(?<=\0[^\0]\0))/], "g");

export function withoutUnseen(text: string): string {
  return text.includes("[") || text.includes("\0") ? text.replace(UNSEEN, "") : text;
}

/** A change of class that words seldom make: at a number, or at a capital that starts no word. */
function isTurn(lastButOne: number, last: number, now: number): boolean {
  if (last === JOINER) return false;
  if ((now === DIGIT) !== (last === DIGIT)) return true;
  return last === UPPER
    ? (now | lastButOne) === (LOWER | UPPER)
    : now === UPPER && lastButOne === UPPER && last === LOWER;
}

/** Random text often switches between letters, digits and case, or stays long in one case. */
function isIrregular(text: string, start: number, end: number): boolean {
  let turns = 0;
  // Of the stretch since the last joiner.
  let [length, seen, digits] = [0, 0, 0];
  let [last, lastButOne] = [JOINER, JOINER];
  for (let at = start; at < end; at++) {
    const now = CLASSES[text.charCodeAt(at)]!;
    if (now === JOINER) {
      length = 0;
      seen = 0;
      digits = 0;
    } else {
      if (isTurn(lastButOne, last, now)) turns++;
      seen |= now;
      digits = now === DIGIT ? digits + 1 : 0;
      length++;
      if (turns >= (length >= 16 ? 2 : 3) || digits >= 6) return true;
      if (length >= 15 && !(seen & LOWER)) return true;
      if (length >= 20 && !(seen & UPPER)) return true;
    }
    lastButOne = last;
    last = now;
  }
  return false;
}

/** A commit or an id as a word of its own, with no mention of a credential before it. */
function isLoneHash(text: string, start: number, end: number): boolean {
  return (text[start - 1] === " " || text[start - 1] === "\n") && end - start <= 64 &&
    /^[\da-f.-]+$/.test(text.slice(start, end)) &&
    !/[:=]\s*$/.test(text.slice(Math.max(0, start - 8), start)) &&
    !NAME_CUE.test(text.slice(Math.max(0, start - 48), start).toLowerCase());
}

export interface Run {
  readonly start: number;
  readonly end: number;
}

/** The next long run of a token's characters that is not plainly words. It skips most text. */
export function nextOddRun(text: string, from: number): Run | undefined {
  for (let start = from; start + MIN_TOKEN_LENGTH <= text.length;) {
    let at = start + MIN_TOKEN_LENGTH - 1;
    while (at >= start && CLASSES[text.charCodeAt(at)] !== 0) at--;
    if (at < start) {
      at = start + MIN_TOKEN_LENGTH;
      while (at < text.length && CLASSES[text.charCodeAt(at)] !== 0) at++;
      if (isIrregular(text, start, at) && !isLoneHash(text, start, at)) return { start, end: at };
    }
    start = at + 1;
  }
  return undefined;
}

export function mayHoldToken(text: string): boolean {
  return nextOddRun(text, 0) !== undefined;
}

export function mayHoldPassword(text: string): boolean {
  if (text.length > MAX_ASKED_LENGTH) return true;
  const lower = text.toLowerCase();
  return ROUGH_CUE.test(lower) && new RegExp(PASSWORD_CUE).test(lower);
}

export function mayHoldEntry(text: string): boolean {
  return new RegExp(ENTRY_CUE).test(text) || PLACE_CUE.test(text);
}

/** Whether `findExposed` could find anything. */
export function mayExpose(text: string): boolean {
  if (text.length < MIN_EXPOSING_LENGTH) return false;
  const plain = withoutUnseen(text);
  return mayHoldToken(plain) || mayHoldPassword(plain) || mayHoldEntry(plain);
}

/** Whether a text may be a bare credential, printed by a call that names one. */
export function mayAnswerRequest(text: string, request: string): boolean {
  const lower = request.toLowerCase();
  return (NAME_CUE.test(lower) || STORE_CUE.test(lower)) &&
    new RegExp(LONE_VALUE, "m").test(withoutUnseen(text));
}
