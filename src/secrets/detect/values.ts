// Tells a real value from a placeholder, a name or a pattern, by its text alone.
import { anyOf } from "../../core/regex.ts";
import { bitsForChance } from "./chance.ts";

/** A value is judged by its start, so that a huge one costs no more than a long one. */
const MAX_JUDGED_LENGTH = 256;
const MOSTLY = 0.7;
/** Odds for chance, in bits. The plainer a value's likeness to words, the higher they must be. */
const [MAYBE_DRAWN, LIKELY_DRAWN, SURELY_DRAWN] = [4, 10, 50];

export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

const STAND_IN = anyOf([
  /[Ee]xample|EXAMPLE|[Ss]ample|SAMPLE|[Pp]laceholder|PLACEHOLDER|[Rr]edacted|REDACTED/,
  /[Dd]ummy|DUMMY|change_?me|CHANGE_?ME|(?<![a-z])(?:your|fake)|YOUR|FAKE|x{6}|X{6}/,
  /nxthooks-masked/,
]);
const TEMPLATE = anyOf([
  /^[$%<{[(@&*!:]\{?[A-Za-z_]+\W?$/, // a word after a sigil
  /^\$(?:[A-Za-z_]+\d{0,2}$|[A-Z_\d]+$|[a-z_\d]+$|\w+(?:[$:.[-]|$(?<=_\w+)))/, // a shell's variable
  /\$[{(]|\{\{|#\{|%\(|%[sdv]$|<[\w -]+>|\{[\w.]*\}/, // a gap to fill
  /^ENC[[(]|\*{3}|\.{3}|…|•/, // encrypted, or hidden already
]);
const SOMETHING_ELSE = anyOf([
  /\.[A-Z]?[a-z]{2,}(?:[A-Z][a-z]{2,})*$/, // a file or a property
  /\.[A-Z][a-z]*\d{1,5}(?:[A-Z][a-z]{2,})+$/, // a type's name
  /^\.{0,2}\/[a-z.]{3,}\/|^[a-z.]{4,}\/[a-z\d]+\/|^\/\/[\w-]+\.|^~\//, // a path
  /^sha\d+[-:]/, // a hash
  /^v?\d+\.\d+\.\d|^20\d{6}[_T-]\d|^\d{4}-\d\d-\d\d/, // a version or a time
  /^-?\d+\.\d+[eE]|^0x[\da-f]{1,16}[uUlL]*$/, // a number
  /^0x[\da-fA-F]{40}$/, // a wallet's address
  /\.{3}/, // a value cut short
  /^(?:pk[_.]|pub(?:lic)?[_-]|pub[\da-f]{32}|phc_|sb_publishable_)/, // a publishable key
  /^(?:MFkwEwYH|MIIBIjAN)/, // a public key in DER
  /^eyJhbGci[^.]*(?:\.[^.]*){0,2}$/, // a JWT, which has a rule of its own
]);
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const UNSPEAKABLE = /^[^aeiouy]+$|[^aeiouy]{5}|q[^ul]|[jvxz][^aeiouycpt]/i;

/** Words that people put where a password will go, in the spellings that they use. */
const STOCK_WORDS = anyOf([
  /p[a@4][s$5]{2}(?:w[o0]?r?d|phrase)?|pwd?|[s$5][e3]cr[e3]t|hunter2|qwerty|letmein/,
  /user(?:name)?|admin|root|guest|test(?:ing)?|demo|dev|local|default|mock/,
  /foo|bar|baz|abc(?:def?)?|xyz|token|key|api|auth|client/,
  /db|postgres(?:ql)?|mysql|mongo|redis|rabbit|minio/,
  /my|the|some|an?other|new|old|super|very|top|strong|secure/,
  /wrong|bad|(?:no|not)?good|(?:not)?(?:right|real)|bogus|nope|whatever|anything|unused|ignored/,
  /(?:in)?valid|(?:in)?correct|change|this|here|me|none|null|hello|world|value|string/,
], "gi");

/** The share of a value's characters that repeat or count on from the one `step` earlier. */
function countingShare(value: string, step: number): number {
  let counting = 0;
  for (let at = step; at < value.length; at++) {
    const rise = (value.charCodeAt(at) | 32) - (value.charCodeAt(at - step) | 32);
    if (rise === 0 || rise === 1) counting++;
  }
  return counting / (value.length - step);
}

/** Typed along the alphabet, as `abcdef123456` and `a1b2c3d4` are. */
function isCounting(value: string): boolean {
  return countingShare(value, 1) >= MOSTLY || countingShare(value, 2) >= MOSTLY;
}

/** A long name with its words run together, in one case and with few digits. */
function isOneWord(value: string): boolean {
  return /^(?:[A-Z]?[a-z]+|[A-Z]+)\d{0,2}$/.test(value) && hasVowels(value, 0.26);
}

/** Short parts that are each a word, a number or both, as in `NL80211_CMD_SET_KEY`. */
function isJoinedWords(value: string): boolean {
  const parts = value.split(/[_.-]/);
  return parts.length > 2 &&
    parts.some((part) => /^(?:[A-Z]?[a-z]{3,}|[A-Z]{3,})$/.test(part) && hasVowels(part, 0.2)) &&
    parts.every((part) =>
      part.length <= 14 && /^(?:(?:[A-Z]?[a-z]+){1,2}|[A-Z]*)\d{0,5}[A-Za-z]?$/.test(part)
    );
}

/** Vowels make up about 40% of a word, and 23% of letters drawn by chance. */
function hasVowels(letters: string, share: number): boolean {
  return letters.replace(/[^aeiouy]/gi, "").length >= letters.length * share;
}

function isWord(letters: string): boolean {
  return letters.length >= 3 && !UNSPEAKABLE.test(letters) &&
    (letters.length <= 12 || hasVowels(letters, 0.33));
}

/** The share of a value's letters and digits that lie in something like a word. */
function wordShare(value: string): number {
  let inWords = 0;
  let all = 0;
  let numbers = 0;
  let digits = 0;
  for (const piece of value.match(PIECE) ?? []) {
    all += piece.length;
    if (/^\d/.test(piece)) {
      numbers++;
      digits += piece.length;
    } else if (isWord(piece)) inWords += piece.length;
  }
  // One short number is part of a name, as in `Ed25519PrivateKey`.
  if (numbers === 1 && digits <= 5 && all > digits) return inWords / (all - digits);
  // Digits all through a value are the mark of chance, whatever lies between them.
  return (inWords / all) * (numbers > 2 && !/[._/-].*[._/-]/.test(value) ? 0.6 : 1);
}

/** For text that already has a vendor's format, so only plain signs of a fake count. */
export function isStandIn(body: string): boolean {
  const value = body.slice(0, MAX_JUDGED_LENGTH);
  if (STAND_IN.test(value) || countingShare(value.replace(/[\W_]/g, ""), 1) >= MOSTLY) return true;
  return /[a-z_-]/.test(value) && wordShare(value) >= (/[_-].*[_-]/.test(value) ? 0.65 : 0.85) &&
    bitsForChance(value) < SURELY_DRAWN;
}

/** Whether a value has none of the plain signs of a placeholder or a name. */
function hasVariety(value: string): boolean {
  const bare = value.replace(/[\W_]/g, "");
  return /[a-z]/i.test(bare) && new Set(bare).size >= 7 && !STAND_IN.test(value) &&
    !isCounting(bare) && !isJoinedWords(value) && !/^0x[\da-f_]{1,20}$/.test(value);
}

/** For text with no format to vouch for it: it must look as if a machine drew it. */
export function isRandom(whole: string): boolean {
  const value = whole.slice(0, MAX_JUDGED_LENGTH);
  if (!hasVariety(value) || STAND_IN.test(whole)) return false;
  const bare = value.replace(/[\W_]/g, "");
  const hasFewWords = wordShare(value) < (/\d/.test(value) ? 0.6 : 0.4) && !isOneWord(bare);
  return hasFewWords || bitsForChance(value) >= LIKELY_DRAWN;
}

/**
 * Words and then a short generated suffix, as tools name resources: `db-credentials-7f9c8d6b5`,
 * `web-5d4f8b7c9-x2k4p`, `prod/db-Xk92Lq`.
 */
function isGeneratedName(value: string): boolean {
  if (!/^[a-z][a-z\d]*(?:[./-]{1,2}[a-z\d]+)*[./-](?:[a-z\d]{4,12}|[A-Za-z\d]{6})$/.test(value)) {
    return false;
  }
  const parts = value.split(/[./-]+/);
  const isPlain = (part: string): boolean => /^[a-z]+\d{0,2}$|^\d{1,4}$|^k[38]s$/.test(part);
  const generated = parts.filter((part) => !isPlain(part));
  return parts.some((part) => /^[a-z]+$/.test(part) && isWord(part)) &&
    generated.length <= 2 && generated.join("").length <= 15;
}

/** Whether a value is plainly no credential, however random: a path, a version, a public key. */
export function isSomethingElse(value: string): boolean {
  return SOMETHING_ELSE.test(value) || isGeneratedName(value);
}

const URL_OR_PATTERN = /^[a-z][\w+]*:\/\/|^[A-Z]:\\|\\[dsuwx]|\[\^|[a-z]-[a-z]\]|\$\{\w+\}/;

/** For the whole value of an entry, which may be short and may hold symbols: a machine drew it. */
export function isDrawn(whole: string): boolean {
  const value = whole.slice(0, MAX_JUDGED_LENGTH);
  const bare = value.replace(/[\W_]/g, "");
  if (bare.length < Math.max(7, value.length / 2) || !hasVariety(value)) return false;
  if (isPartlyTyped(value) || isSomethingElse(value) || URL_OR_PATTERN.test(value)) return false;
  const odds = bitsForChance(value);
  // The longer a name is, the further it falls below even odds.
  if (odds >= -1 && /^(?=.*[a-z])(?=.*[A-Z])[A-Za-z\d]{16,}$/.test(value)) return true;
  if (odds < 0 || isWordy(value) || (odds < MAYBE_DRAWN && !isRandom(value))) return false;
  // A long value with many symbols has a `$(` or a `%(` in it by chance.
  return (value.length >= 32 && odds >= LIKELY_DRAWN) || isChosenPassword(value);
}

/** For text that a person may have chosen: something must be left once the stock words are gone. */
export function isChosenPassword(value: string): boolean {
  if (TEMPLATE.test(value) || STAND_IN.test(value) || /^[A-Z]+(?:_[A-Z\d]+)+$/.test(value)) {
    return false;
  }
  const rest = value.replaceAll("%40", "@").replace(/%[\dA-F]{2}/gi, "").replace(STOCK_WORDS, "")
    .replace(/[\W_]/g, "");
  return rest.length >= 4 && countingShare(rest, 1) < MOSTLY;
}

/** Its letters, and its digits, mostly count on, as in `abc123def456`. */
export function isPartlyTyped(whole: string): boolean {
  const value = whole.slice(0, MAX_JUDGED_LENGTH);
  const runs = [value.replace(/[^a-z]/gi, ""), value.replace(/\D/g, "")].filter(({ length }) =>
    length > 1
  );
  const counting = runs.reduce((sum, run) => sum + countingShare(run, 1) * (run.length - 1), 0);
  return counting >= runs.join("").length * 0.55;
}

const LOOKALIKES: Readonly<Record<string, string>> = {
  0: "o",
  1: "i",
  3: "e",
  4: "a",
  5: "s",
  "@": "a",
  "$": "s",
};

/** Made of words, perhaps spelt with digits, as people make passwords: `Str0ngWinter24!`. */
export function isWordy(whole: string): boolean {
  const value = whole.slice(0, MAX_JUDGED_LENGTH);
  const spelt = value.replace(
    /(?<=[A-Za-z])[01345@$](?=[a-z])/g,
    (character) => LOOKALIKES[character]!,
  );
  if (/[a-z][A-Z](?![a-z])|^[\da-f]{16,}$/.test(value)) return false;
  const letters = spelt.replace(/[^A-Za-z]+/g, " ");
  return wordShare(letters) >= 0.75 &&
    Math.max(bitsForChance(letters), bitsForChance(spelt)) < LIKELY_DRAWN;
}

/** Base64 whose first twelve bytes, or all of them, have no high bit. `atob` is slow to load. */
const ASCII_IN_BASE64 =
  /^(?:[C-Za-f][A-HQ-Xg-nw-z0-3][ABEFIJMNQRUVYZcdghklopstwx014589].){1,4}(?:.{0,4}$|(?<=^.{16}))/;

/** What base64 spells, where that is printable text. */
export function decodedText(value: string): string | undefined {
  if (!ASCII_IN_BASE64.test(value)) return undefined;
  const body = value.replace(/==?$/, "").replaceAll("-", "+").replaceAll("_", "/");
  const text = body.length % 4 !== 1 && /^[A-Za-z\d+/]+$/.test(body) && atob(body);
  return text && /^[ -~\t\r\n]+$/.test(text) ? text.trim() : undefined;
}

/** The names by which a program reaches a server on its own machine. */
const LOOPBACK =
  /^(?:(?:[\w.-]+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]|host\.docker\.internal)$/i;

export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}
