// Passwords are short and may be made of words, so only their place gives them away.
import { execAt, type Finding } from "./finding.ts";
import { isHarmlessName, splitName } from "./names.ts";
import { isChosenPassword, isRandom } from "./values.ts";

interface Syntax {
  readonly kind: string;
  /** It ends with the group `value`, but for lookahead. Every repeat is bounded or cannot overlap the next match. */
  readonly pattern: RegExp;
  accepts(value: string, groups: Partial<Record<string, string>>): boolean;
}

const LOOPBACK = /^(?:(?:[\w.-]+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]|host\.docker\.internal)$/i;
/** Read backwards from a password that is a parameter of a URL or a connection string. */
const AFTER_LOOPBACK =
  /(?<=(?::\/\/|(?:server|host|source)=)(?:localhost|127\.0\.0\.1)[:/;,](?:[^\s"'`]| id=){0,160}=)/iy;
const EXPRESSION = /[()[\]{}]|^[\w$]+(?:(?:\??\.|->|::)[\w$]+)+$|^[!&*@~./-]/;

/** Where a string may as well be a label or a field's name, a password must mix letters with more. */
function isStrong(value: string): boolean {
  const mixed = /[a-z]/i.test(value) && (/\d/.test(value) || /[!@$%^&]/.test(value) && /[A-Z]/.test(value));
  return value.length >= 8 && mixed && /^[!-~]+$/.test(value) &&
    !/^[\w.-]*[:/\\]|^#|^0x[\da-f]{1,16}$|\\/.test(value) &&
    (!/^[a-z\d]+(?:[_.-][a-z\d]+){2,}$/i.test(value) || isRandom(value)) && isChosenPassword(value);
}

const SYNTAXES: readonly Syntax[] = [
  {
    kind: "password in a URL",
    pattern:
      /:\/\/(?<user>[^\s/:@"'`]{0,128}):(?!\d+[?#,])(?<value>[^\s/\\"'`<>]{6,256})(?=@(?<host>[\w.-]{1,255}|\[[\da-f:]{2,45}\]|[${]))/gi,
    accepts: (value, { user, host = "" }) => value !== user && !LOOPBACK.test(host) && isChosenPassword(value),
  },
  {
    kind: "token in a URL",
    pattern: /:\/\/(?<value>[\w-]{20,128})(?=:?(?:x-oauth-basic)?@(?<host>[\w.-]{1,255}))/g,
    // The key in a Sentry address is meant to be public.
    accepts: (value, { host = "" }) => !LOOPBACK.test(host) && !host.includes("sentry") && isRandom(value),
  },
  {
    kind: "password",
    pattern:
      /(?:pass(?:w(?:or)?d|phrase)?|pwd|secret(?:[_-]?key)?)(?<=(?<name>[\w-]{1,48}))\\?["']?\]?(?:: ?str(?:ing)?)?[ \t]{0,40}(?::=|=>|[:=]|(?<=word) )[ \t]{0,40}[bru@]?\\?(?<quote>["'`])(?<value>[^\s"'`]{8,128}?)(?=\\?\k<quote>)/gi,
    accepts: (value, { name = "" }) => isPasswordName(name) && isStrong(value),
  },
  {
    kind: "password",
    pattern:
      /(?:pass(?:w(?:or)?d|phrase)?|pwd|secret(?:[_-]?key)?)(?<=(?<name>[\w-]{1,48}))(?<link>=|>(?:<value>)?| {0,40}[:=] {1,40}|(?<=(?:-|login \S{1,64} )password) )(?<value>(?:(?!&\w{1,32}=)[^\s"'`;,<]){8,128})(?![^\s"'`;<&])/gi,
    // With no quotes it may be a variable, unless the line is plainly not code or the value could be no identifier.
    accepts: (value, { name = "", link = "" }) =>
      isPasswordName(name) && !EXPRESSION.test(value) && isStrong(value) &&
      (/^[A-Z_\d]+$|^--/.test(name) || /^ $|^>/.test(link) || /\w[!@#%^*]/.test(value) || isRandom(value)),
  },
  {
    kind: "password in a connection string",
    pattern:
      /(?:password|pwd)=(?<=(?:server|host|source|user|user id|uid|database|dbname)=[^\n"'`(),]{1,100}[;& ]\w{3,8}=)(?<value>[^\s"'`;&,()]{6,128})/gi,
    accepts: isChosenPassword,
  },
  {
    kind: "password in a command",
    pattern:
      /(?:(?: -u ?| --user[ =])(?=\S{8})(?<=curl [^|;&]{0,200})["']?[\w.@-]{1,64}:|sshpass -p ?["']?| -p(?=\S{6})(?<=mysql\w{0,8} [^\n|;&]{0,200})["']?|identified by ')(?<value>[^\s"'`]{6,128})/gi,
    // Digits and colons there are ports, as in `docker run --name mysql -p3306:3306`.
    accepts: (value) => /[^\d:.]/.test(value) && isChosenPassword(value),
  },
];

function isPasswordName(name: string): boolean {
  return !/(?:by|com|sur|render|shader)_?pass$/i.test(name) && !isHarmlessName(splitName(name));
}

export function findPasswords(text: string): Finding[] {
  const findings: Finding[] = [];
  for (const { kind, pattern, accepts } of SYNTAXES) {
    for (let match = execAt(pattern, text, 0); match; match = pattern.exec(text)) {
      const value = match.groups!.value!;
      const end = match.index + match[0].length;
      const start = end - value.length;
      if (accepts(value, match.groups!) && !execAt(AFTER_LOOPBACK, text, start)) findings.push({ kind, start, end });
    }
  }
  return findings;
}
