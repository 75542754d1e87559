// The cheap questions that come first. Most calls get a no from all of them, and no rule is loaded.

export const MASK_MARK = "nxthooks-masked:";

const SHORTEST_TOKEN = 16;
const [LOWER, UPPER, DIGIT, JOINER] = [1, 2, 4, 8];
/** The class of each character that a token may have, and 0 for the rest. */
const CLASSES = new Uint8Array(0x10000).fill(LOWER, 97, 123).fill(UPPER, 65, 91).fill(
  DIGIT,
  48,
  58,
);
for (const joiner of "_+/~.-") CLASSES[joiner.charCodeAt(0)] = JOINER;

// These are for text in lower case: the first pattern that ignores case takes V8 longer than the rest of a small call.
const NAME_CUE = /key|tok|secret|pass|auth|bearer|basic|cred|pat\b|api|ssws/;
const PASSWORD_NAME =
  "pass(?:w(?:or)?d|phrase|(?![a-z]))|pwd|secret|_key|apikey|mnemonic|seed.?phrase";
/** A connection string's parameter, or soon after the name a long string, a word with a digit, or a `value` below. */
const VALUE_AHEAD = String
  .raw`(?<=[;&]\w{3,8})=|[^\n]{0,64}?(?:["'\x60](?:[^\s"'\x60]{8}|\w+ \w+ \w+ )|[\s:=>][^\s"'\x60]{0,32}[\d!@%^]|\n\s{1,40}(?:value:|default))`;
/** Where a password may follow: a name, a URL, a call or a command. passwords.ts has the rules for each group. */
export const PASSWORD_CUE =
  String.raw`(${PASSWORD_NAME})(?=${VALUE_AHEAD})|(://(?=[^\s/@]{6,400}@)|@tcp\()|` +
  String
    .raw`((?:login|connect(?:ion)?|auth|credentials?|pdo|mysqli) ?=? ?\((?=[^\n()]{0,200}["'], ?["']))|` +
  "(curl |mysql|mongo|redis-cli|sshpass|login |identified by|convertto-secure|net use )";
/** Far cheaper to compile, and enough to clear most commands. */
const ROUGH_CUE =
  /pass|pwd|secret|key|mnemonic|seed|@|login|connect|auth|cred|pdo|mysql|curl|mongo|redis|identif|secure|net use/;
/** Past this length, the question costs more than the search. */
const WORTH_ASKING_UP_TO = 100_000;

/** A change of class that words seldom make: into or out of a number, or at a capital that starts no word. */
function isTurn(lastButOne: number, last: number, now: number): boolean {
  if (last === JOINER) return false;
  if ((now === DIGIT) !== (last === DIGIT)) return true;
  return last === UPPER
    ? (now | lastButOne) === (LOWER | UPPER)
    : now === UPPER && lastButOne === UPPER && last === LOWER;
}

/** Names and paths keep to words and the odd number. Random text keeps turning, or stays long in one case. */
function isIrregular(text: string, start: number, end: number): boolean {
  let turns = 0;
  // Of the stretch since the last joiner.
  let [length, seen, digits] = [0, 0, 0];
  let [last, lastButOne] = [JOINER, JOINER];
  for (let at = start; at < end; at++) {
    const now = CLASSES[text.charCodeAt(at)]!;
    if (now === JOINER) {
      length = seen = digits = 0;
    } else {
      if (isTurn(lastButOne, last, now)) turns++;
      seen |= now;
      digits = now === DIGIT ? digits + 1 : 0;
      length++;
      if (turns >= (length >= 16 ? 2 : 3) || digits >= 6) return true;
      if (length >= (!(seen & LOWER) ? 15 : !(seen & UPPER) ? 20 : Infinity)) return true;
    }
    lastButOne = last;
    last = now;
  }
  return false;
}

/** A commit or an id as a word of its own, with nothing before it that speaks of a credential. */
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

/** The next long run of a token's characters that is not plainly words. It leaps over most of an ordinary text. */
export function nextOddRun(text: string, from: number): Run | undefined {
  for (let start = from; start + SHORTEST_TOKEN <= text.length;) {
    let at = start + SHORTEST_TOKEN - 1;
    while (at >= start && CLASSES[text.charCodeAt(at)] !== 0) at--;
    if (at < start) {
      at = start + SHORTEST_TOKEN;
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
  if (text.length > WORTH_ASKING_UP_TO) return true;
  const lower = text.toLowerCase();
  return ROUGH_CUE.test(lower) && new RegExp(PASSWORD_CUE).test(lower);
}
