// Tells a real value from a placeholder, a name or a pattern, by its text alone.

/** A value is judged by its start, so that a huge one costs no more than a long one. */
const SAMPLE = 256;

const MOSTLY = 0.7;

const STAND_IN =
  /example|EXAMPLE|Example|[Ss]ample|SAMPLE|[Pp]laceholder|PLACEHOLDER|[Rr]edacted|REDACTED|[Dd]ummy|DUMMY|change_?me|CHANGE_?ME|(?<![a-z])(?:your|fake)|YOUR|FAKE|x{6}|X{6}/;
const TEMPLATE =
  /^[$%<{[(@&*!:]\{?[A-Za-z_]+\W?$|^\$(?:[A-Za-z_]+\d{0,2}$|[A-Z_\d]+$|[a-z_\d]+$|\w+(?:[$:.[-]|$(?<=_\w+)))|\$[{(]|\{\{|#\{|%\(|%[sdv]$|<[\w -]+>|\{[\w.]*\}|^ENC[[(]|\*{3}|\.{3}|…|•/;
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const UNSPEAKABLE = /^[^aeiouy]+$|[^aeiouy]{5}|q[^ul]|[jvxz][^aeiouycpt]/i;

/** Words that people put where a password will go, in the spellings that they use. */
const STOCK_WORDS =
  /p[a@4][s$5]{2}(?:w[o0]?r?d|phrase)?|pwd?|[s$5][e3]cr[e3]t|hunter2|qwerty|letmein|user(?:name)?|admin|root|guest|test(?:ing)?|demo|dev|local|default|mock|foo|bar|baz|abc(?:def?)?|xyz|token|key|api|auth|client|db|postgres(?:ql)?|mysql|mongo|redis|rabbit|minio|my|the|some|an?other|new|old|super|very|top|strong|secure|wrong|bad|(?:in)?valid|(?:in)?correct|change|this|here|me|none|null|hello|world|value|string/gi;

/** The share of a value's characters that repeat or count on from the one `step` places earlier. */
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

/** Short parts that are each one word, one number or a word and its number, as in `NL80211_CMD_SET_KEY`. */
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

/** The share of a value's letters and digits that lie in something like a word. */
function wordShare(value: string): number {
  let inWords = 0;
  let all = 0;
  let numbers = 0;
  let digits = 0;
  for (const piece of value.match(PIECE) ?? []) {
    all += piece.length;
    if (piece < ":") [numbers, digits] = [numbers + 1, digits + piece.length];
    else if (
      piece.length >= 3 && !UNSPEAKABLE.test(piece) &&
      (piece.length <= 12 || hasVowels(piece, 0.33))
    ) {
      inWords += piece.length;
    }
  }
  // One short number is part of a name, as in `Ed25519PrivateKey`.
  if (numbers === 1 && digits <= 5 && all > digits) return inWords / (all - digits);
  // Digits all through a value are the mark of chance, whatever lies between them.
  return (inWords / all) * (numbers > 2 && !/[._/-].*[._/-]/.test(value) ? 0.6 : 1);
}

/** For text that already has a vendor's format, so only plain signs of a fake count. */
export function isStandIn(body: string): boolean {
  const value = body.slice(0, SAMPLE);
  if (STAND_IN.test(value) || countingShare(value.replace(/[\W_]/g, ""), 1) >= MOSTLY) return true;
  return /[a-z_-]/.test(value) && wordShare(value) >= (/[_-].*[_-]/.test(value) ? 0.65 : 0.85);
}

/** For text with no format to vouch for it: it must look as if a machine drew it. */
export function isRandom(whole: string): boolean {
  const value = whole.slice(0, SAMPLE);
  const bare = value.replace(/[\W_]/g, "");
  return /[a-z]/i.test(bare) && new Set(bare).size >= 7 && !STAND_IN.test(whole) &&
    !isCounting(bare) && !isJoinedWords(value) &&
    wordShare(value) < (/\d/.test(value) ? 0.6 : 0.4) && !isOneWord(bare);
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
  const value = whole.slice(0, SAMPLE);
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
export function isWordy(value: string): boolean {
  const spelt = value.replace(
    /(?<=[A-Za-z])[01345@$](?=[a-z])/g,
    (character) => LOOKALIKES[character]!,
  );
  return !/[a-z][A-Z](?![a-z])/.test(spelt) && wordShare(spelt.replace(/[^A-Za-z]+/g, " ")) >= 0.75;
}

/** What base64 spells, where that is printable text. */
export function decodedText(value: string): string | undefined {
  const body = value.replace(/==?$/, "").replaceAll("-", "+").replaceAll("_", "/");
  const text = body.length % 4 !== 1 && /^[A-Za-z\d+/]+$/.test(body) && atob(body);
  return text && /^[ -~\n]+$/.test(text) ? text.trim() : undefined;
}

const LOOPBACK =
  /^(?:(?:[\w.-]+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]|host\.docker\.internal)$/i;

export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}
