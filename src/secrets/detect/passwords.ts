// Passwords are short and may be made of words, so only their place gives them away.
import { anyOf, execAt, inARow } from "../../core/regex.ts";
import { PASSWORD_CUE } from "./prefilter.ts";
import { type Finding, findingAtEnd } from "./finding.ts";
import { linkBefore } from "./links.ts";
import { sortOfPasswordName } from "./names.ts";
import { decodedText, isChosenPassword, isLoopback, isRandom, isWordy } from "./values.ts";

/** Each rule reads a bounded stretch from one cue, so the search is linear. */
type Rule = (text: string, cueStart: number, cueEnd: number) => Finding | undefined;

const CUE = new RegExp(PASSWORD_CUE, "gi");
/** Read backwards from a password that is a parameter of a URL or a connection string. */
const AFTER_LOOPBACK = new RegExp(
  String.raw`(?<=(?:://|(?:server|host|source)=)(?:localhost|127\.0\.0\.1)[:/;,]` +
    String.raw`(?:[^\s"'\x60]| id=){0,160}=)`,
  "iy",
);
const EXPRESSION = /[()[\]{}]|^[\w$]+(?:(?:\??\.|->|::)[\w$]+)+$|^[!&*@~./-]/;
const SOMETHING_ELSE = anyOf([
  /^[\w.-]*(?:\/|:[:/])/, // a path or a URL
  /^[a-z_-]+[:|]/, // a list of validators
  /^#[\da-f]+$|^0x[\da-f]{1,16}[uUlL]*$/, // a colour or a number
  /\\/, // an escape
  /^(?:base64|argon2|pbkdf2|sha-?\d|aes-?\d)/, // an algorithm
]);
const JOINED_WORDS = /^[a-z\d]+(?:[_.-][a-z\d]+){2,}$/i;

/** A string may as well be a label, so a password must mix letters with more, or be random. */
function isStrong(value: string): boolean {
  if (value.length < 8 || !/[a-z]/i.test(value) || !/^[!-~]+$/.test(value)) return false;
  const mixed = /\d/.test(value) || (/[!@$%^&]/.test(value) && /[A-Z]/.test(value)) ||
    (/^[a-z]{16}$|^(?=.*[A-Z])[A-Za-z]{12,}$/.test(value) && isRandom(value));
  return mixed && !SOMETHING_ELSE.test(value) &&
    (!JOINED_WORDS.test(value) || isRandom(value)) &&
    isChosenPassword(value) && (value.length < 12 || isChosenPassword(decodedText(value) ?? value));
}

/** The finding for a match that ends with its group `value`. */
function ending(
  kind: string,
  match: RegExpExecArray,
  mayBeChosen = isWordy(match.groups!.value!),
): Finding {
  return findingAtEnd(kind, match, mayBeChosen ? "chosen" : undefined);
}

/** Plain words, which tests give to any host: `nogood`, `open-sesame`. */
function isPlainWords(value: string): boolean {
  return /^[a-z_-]+\d?$/i.test(value) && isWordy(value);
}

const QUOTED = /[^\n"'`]{0,64}(?:\n[^\n"'`]{0,48})?/y;
const QUOTED_VALUE = inARow([
  /(?<=(?<quote>["'`]))/,
  /(?<value>[^\s"'`]{8,128}?|[a-z]{3,8}(?: [a-z]{3,8}){3,23})/,
  new RegExp(String.raw`(?=\\?\k<quote>)`),
], "y");
const BARE_VALUE = inARow([
  /[\w-]{0,16}/,
  /(?<link>["']?\r?\n[^\n]{0,120}? value: |>(?:<value>)?|:-|[ \t]{0,40}\??[:=][ \t]{0,40}| )/,
  /(?<value>(?:(?!&\w{1,32}=|\}(?:\s|["']|$))[^\s"'`;,<]){8,128})/,
  /(?![^\s"'`;<&}])/,
], "iy");
const CONNECTION_FIELD = /server|host|source|user(?: id|name)?|uid|database|dbname/;
const IN_CONNECTION_STRING = inARow([
  new RegExp(String.raw`=(?<=(?:${CONNECTION_FIELD.source})=[^\n"'\x60(),]{1,100}[;& ]\w{3,8}=)`),
  /(?<value>[^\s"'`;&,()]{6,128})/,
], "iy");
/** Where only a space parts name and value: a flag, a Dockerfile, a .netrc, a server's config. */
const TAKES_A_WORD = /(?<=(?:^|\s)-[\w-]{1,48}|\b(?:ENV|login \S{1,64}|requirepass) ?\w{0,48})/y;
const AFTER_COLON = /(?<=:\w{1,16})/y;
/** Any other quote closes the name, or an empty string. */
const OPENS_STRING = /[\s:=(,>[|?@]\\?(?:["'`]|"""|''')$/;
const MAX_QUOTES = 4;

const underName: Rule = (text, _, from) => {
  const parameter = text[from] === "=" && execAt(IN_CONNECTION_STRING, text, from);
  if (!parameter) return quotedUnderName(text, from) ?? bareUnderName(text, from);
  const value = parameter.groups!.value!;
  return isChosenPassword(value) && !execAt(AFTER_LOOPBACK, text, from + 1)
    ? ending("password in a connection string", parameter, isPlainWords(value))
    : undefined;
};

function quotedUnderName(text: string, from: number): Finding | undefined {
  for (let at = from, quotes = 0; quotes < MAX_QUOTES; quotes++) {
    at += execAt(QUOTED, text, at)![0].length + 1;
    if (!`"'\``.includes(text[at - 1] ?? "\n")) return undefined;
    const match = execAt(QUOTED_VALUE, text, at);
    const link = match && linkBefore(text, at);
    if (!link || link.start >= from || !OPENS_STRING.test(link.gap)) continue;
    // Before a quote, `pass` is a verb.
    if (/^pass$/i.test(link.name) && !/[:=]/.test(link.gap)) continue;
    const value = match.groups!.value!;
    if (value.includes(" ")) {
      return isPhrase(link.name, value) ? ending("password", match, false) : undefined;
    }
    const sort = sortOfPasswordName(link.name);
    // After a comma it may be the next of a list, unless the name is a variable's.
    const listed = link.gap.includes(",") && !/^[A-Z_\d]+$/.test(link.name) &&
      (isWordy(value) || text[link.start - 1] === " ");
    if (sort && !listed && isStrong(value) && (sort === "password" || isSecret(value))) {
      return ending("password", match);
    }
  }
  return undefined;
}

/** A wallet's recovery phrase, or an app password in four groups of four letters. */
function isPhrase(name: string, value: string): boolean {
  const words = value.split(" ");
  if (/mnemonic|seed.?phrase/i.test(name)) {
    return words.length % 3 === 0 && new Set(words).size > 10;
  }
  return value.length === 19 && words.every(({ length }) => length === 4) &&
    sortOfPasswordName(name) === "password" && isRandom(words.join(""));
}

/** A field called `secret` often holds a secret's name. assignments.ts judges a long plain one. */
function isSecret(value: string): boolean {
  return !/^[a-z\d]+(?:[_-][a-z\d]+)+!*$|^[\w+/=.~-]{16,}$/.test(value) &&
    (/[^\w.-]/.test(value) || !isWordy(value));
}

function bareUnderName(text: string, from: number): Finding | undefined {
  const match = execAt(BARE_VALUE, text, from);
  if (!match) return undefined;
  const { value = "", link = "" } = match.groups!;
  // A name that only colons part from its neighbours is a part of an ARN.
  if (link === ":" && execAt(AFTER_COLON, text, from)) return undefined;
  if (EXPRESSION.test(value) || !isStrong(value)) return undefined;
  const start = match.index + match[0].length - value.length;
  const name = linkBefore(text, start)?.name ?? "";
  const sort = sortOfPasswordName(name);
  if (!sort || (sort === "secret" && !isSecret(value)) || execAt(AFTER_LOOPBACK, text, start)) {
    return undefined;
  }
  const isValue = link === " "
    ? execAt(TAKES_A_WORD, text, start - 1) !== null
    : isNoVariable({ name, link, value });
  return isValue ? ending("password", match) : undefined;
}

/** The name of an environment variable, of a flag, or of a Java property. */
const SETTING_NAME = /^[A-Z_\d]+$|^--|^[a-z]+(?:\.[a-z-]+){2}/;

/** A bare word may be a variable, unless its line is no code or it could be no identifier. */
function isNoVariable({ name, link, value }: Record<"name" | "link" | "value", string>): boolean {
  return SETTING_NAME.test(name) || link[0] === ">" || /\w[!@#%^*]/.test(value) || isRandom(value);
}

const USER_AND_PASSWORD = inARow([
  /(?<=(?<scheme>[a-z]{0,16})(?:\+\w{1,16})?:\/\/)/,
  /(?<user>[^\s/:@"'`]{0,128}):(?!\d+[?#,]|x-oauth-basic@)/,
  /(?<value>[^\s/\\"'`<>]{6,256})/,
  /(?=@(?<host>[\w.-]{1,255}|\[[\da-f:]{2,45}\]|[${]))/,
], "iy");
/** The form that Go's MySQL driver takes. */
const BEFORE_TCP =
  /(?<=(?<user>[\w.-]{1,64}):(?<value>[^\s:"'`]{6,128}))(?=@tcp\((?<host>[\w.-]{1,255}))/y;
const TOKEN_AS_USER = /(?<value>[\w-]{20,128})(?=:?(?:x-oauth-basic)?@(?<host>[\w.-]{1,255}))/y;

const inUrl: Rule = (text, start, end) => {
  const match = text[start] === "@"
    ? execAt(BEFORE_TCP, text, start)
    : execAt(USER_AND_PASSWORD, text, end);
  const token = match ? undefined : execAt(TOKEN_AS_USER, text, end);
  const { scheme = "", user = "", value = "", host = "" } = (match ?? token)?.groups ?? {};
  if (!value || isLoopback(host)) return undefined;
  // The key in a Sentry address is meant to be public.
  if (token) {
    return !host.includes("sentry") && isRandom(value)
      ? ending("token in a URL", token, false)
      : undefined;
  }
  if (!isChosenPassword(value.replace(user, "")) || value.startsWith("pserver:")) return undefined;
  // A host with no domain is most often a container beside this one, and its password a plain word.
  const isNextDoor = /^[\w-]+$/.test(host) && !/^(?:https?|s?ftp)$/.test(scheme);
  if (isNextDoor && /^[a-z_-]+$/.test(value) && isWordy(value)) return undefined;
  const isSampleHost = isNextDoor || /example\.|\.(?:test|invalid)$/.test(host);
  return ending("password in a URL", match!, isSampleHost ? isWordy(value) : isPlainWords(value));
};

/** The argument after a user's name, as in `smtp.login("me", "...")`. */
const AFTER_USER =
  /(?<before>[^\n()]{0,160}?["'][\w.@\\-]{1,64}["'], ?)["'](?<value>[^\s"'`]{8,128})(?=["'][,)])/y;

const ADDRESS_OR_NAME = /^[\w.-]+@[\w-]+\.|^[a-z\d]+(?:[_.-][a-z\d]+)+$/;

const inCall: Rule = (text, _, from) => {
  const match = execAt(AFTER_USER, text, from);
  const { before = "", value = "" } = match?.groups ?? {};
  const isUnlikeLabel = /[^\w.-]/.test(value) || !isWordy(value) || /^[A-Z][a-z]+\d+$/.test(value);
  const isPassword = isStrong(value) && !ADDRESS_OR_NAME.test(value) && isUnlikeLabel;
  return isPassword && !/localhost|127\.0\.0\.1/.test(before)
    ? ending("password", match!)
    : undefined;
};

/** By the first letters of the cue: what comes between it and the password. */
const COMMANDS: Readonly<Record<string, string>> = {
  curl: String.raw`(?:[^|;&]{0,200}? )?(?:-u ?|--user[ =])["']?[\w.@-]{1,64}:`,
  mysq: String.raw`\w{0,8} (?:[^\n|;&]{0,200}? )?-p["']?`,
  mong: String.raw`\w{0,8} (?:[^\n|;&]{0,200}? )?-p ["']?`,
  redi: String.raw`[^\n|;&]{0,200}? -a ["']?`,
  sshp: String.raw` -p ?["']?`,
  logi: String.raw`(?:[^\n|;&]{0,200}? )?-p ["']?`,
  iden: " '",
  conv: String.raw`string (?:-string )?["']`,
  "net ": String.raw`[^\n|;&]{0,200}?/user:\S{1,64} ["']?`,
};
const commandPatterns = new Map<string, RegExp>();

const inCommand: Rule = (text, start, end) => {
  const cue = text.slice(start, start + 4).toLowerCase();
  const pattern = commandPatterns.get(cue) ??
    new RegExp(`${COMMANDS[cue]}(?<value>[^\\s"'\`]{6,128})`, "yi");
  commandPatterns.set(cue, pattern);
  const match = execAt(pattern, text, end);
  const value = match?.groups?.value ?? "";
  // Digits and colons there are ports, as in `docker run --name mysql -p3306:3306`.
  const isPassword = /[^\d:.]/.test(value) && !/^[\d:.]+\/(?:tcp|udp)$|^[/-]/.test(value) &&
    isChosenPassword(value);
  return isPassword ? ending("password in a command", match!) : undefined;
};

function ruleFor({ groups = {} }: RegExpExecArray): Rule {
  if (groups.name) return underName;
  if (groups.url) return inUrl;
  return groups.call ? inCall : inCommand;
}

export function findPasswords(text: string): Finding[] {
  const findings: Finding[] = [];
  for (let cue = execAt(CUE, text, 0); cue; cue = CUE.exec(text)) {
    const finding = ruleFor(cue)(text, cue.index, CUE.lastIndex);
    if (finding) findings.push(finding);
  }
  return findings;
}
