/** A word after quote removal. It is not `literal` when the shell would expand a variable, a command or a glob in it. */
export interface Word {
  readonly text: string;
  readonly literal: boolean;
  /** Where it stands in the script. */
  readonly span?: readonly [start: number, end: number];
}

export interface SimpleCommand {
  /** The program and its arguments, leading assignments included. */
  readonly words: Word[];
  /** Targets of output redirections. */
  readonly outputs: Word[];
  /** The bodies of its here-documents. */
  readonly documents: string[];
  /** The commands of each `"$(...)"` in it. One outside quotes stands in the script's own list. */
  readonly substitutions: SimpleCommand[][];
  /** How many subshells are around it, and how many of those were around the command before it too. */
  readonly depth: number;
  readonly sharedDepth: number;
}

const BLANK = /(?:[ \t\r]|\\\n)+|#.*/y;
const ARITHMETIC = /\$?\(\((?:[^()\n]|\([^()\n]{0,80}\)){0,200}\)\)/y;
const SEPARATOR = /[;&|()`\n]|\$\(/y;
const REDIRECTION = /(?:\d{1,3}|&)?(>>|>\||>&|>|<<<|<<-|<<|<&|<>|<)[ \t]*/y;
const PLAIN = /[^ \t\r\n;&|()<>`'"\\$]+|\$(?!\()/y;
const QUOTED_RUN = /[^"\\$]+|\\[^]?|\$\(?/y;

const MAX_WORDS = 100_000;
const MAX_NESTING = 8;

/**
 * Splits a POSIX shell script into its simple commands, in linear time. A best effort: nothing is expanded.
 * Throws a RangeError for more words than a guard could look through.
 */
export function parseShell(script: string): SimpleCommand[] {
  return parseFrom(script, { at: 0, nesting: 0, count: { words: 0 } }).commands;
}

/** Inside a substitution, it ends after the closing parenthesis. */
function parseFrom(
  script: string,
  { at, nesting, count }: { at: number; nesting: number; count: { words: number } },
): { commands: SimpleCommand[]; end: number } {
  const commands: SimpleCommand[] = [];
  let command: SimpleCommand | undefined;
  let awaitedDocuments: { delimiter: string; owner: SimpleCommand }[] = [];
  let depth = 0;
  let sharedDepth = 0;

  function current(): SimpleCommand {
    if (!command) {
      commands.push(
        command = { words: [], outputs: [], documents: [], substitutions: [], depth, sharedDepth },
      );
    }
    sharedDepth = depth;
    return command;
  }

  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = at;
    const match = pattern.exec(script);
    if (match) at = pattern.lastIndex;
    return match;
  }

  function takeUntil(end: string): string {
    const found = script.indexOf(end, at);
    const text = script.slice(at, found < 0 ? undefined : found);
    at += text.length + 1;
    return text;
  }

  /** Quotes start afresh inside it, as in the usual `-m "$(cat <<END ...)"`. */
  function takeSubstitution(): string {
    if (nesting >= MAX_NESTING) return "";
    const { commands, end } = parseFrom(script, { at, nesting: nesting + 1, count });
    if (commands.length > 0) current().substitutions.push(commands);
    return script.slice(at, at = end);
  }

  function takeWord(): Word {
    if (++count.words > MAX_WORDS) {
      throw new RangeError(`the shell command has more than ${MAX_WORDS} words`);
    }
    let text = "";
    let literal = true;
    const start = at;
    while (at < script.length) {
      const plain = take(PLAIN)?.[0];
      if (plain) {
        text += plain;
        literal &&= !/[$*?[]/.test(plain);
      } else if (script[at] === "'") {
        at++;
        text += takeUntil("'");
      } else if (script[at] === '"') {
        at++;
        for (let run; (run = take(QUOTED_RUN)?.[0]);) {
          text += run === "$("
            ? run + takeSubstitution()
            : run.replace(/^\\(?:\n|(["$`\\]))/, "$1");
          literal &&= run.startsWith("\\") || !/[$`]/.test(run);
        }
        at++;
      } else if (script[at] === "\\") {
        text += script.charAt(at + 1).replace("\n", "");
        at += 2;
      } else {
        literal &&= script[at] !== "$" && script[at] !== "`";
        break;
      }
    }
    return { text, literal, span: [start, at] };
  }

  function takeDocuments(): void {
    for (const { delimiter, owner } of awaitedDocuments) {
      const start = at;
      let end = at;
      while (at < script.length && takeUntil("\n").trim() !== delimiter) end = at;
      owner.documents.push(script.slice(start, end));
    }
    awaitedDocuments = [];
  }

  while (at < script.length) {
    if (take(BLANK) || take(ARITHMETIC)) continue;
    const operator = take(REDIRECTION)?.[1];
    if (operator) {
      const target = takeWord();
      const duplicatesStream = operator === ">&" && /^(\d+|-)$/.test(target.text);
      if (operator === "<<" || operator === "<<-") {
        awaitedDocuments.push({ delimiter: target.text, owner: current() });
      } else if (operator.includes(">") && !duplicatesStream) current().outputs.push(target);
    } else if (take(SEPARATOR)) {
      const separator = script[at - 1];
      command = undefined;
      if (separator === "\n") takeDocuments();
      else if (separator === "(") depth++;
      else if (separator === ")" && depth > 0) sharedDepth = Math.min(sharedDepth, --depth);
      else if (separator === ")" && nesting > 0) break;
    } else {
      current().words.push(takeWord());
    }
  }
  return { commands, end: at };
}

/** Words that stand before the program, each with those of its flags that take a value. */
const LEAD_INS: Readonly<Record<string, RegExp | null>> = {
  ...Object.fromEntries(
    "command builtin nohup setsid stdbuf if then else elif do while until ! {".split(" ").map((
      word,
    ) => [word, null]),
  ),
  sudo: /^(-[A-Za-z]*[ugphCDRTU]|--(user|group|chdir))$/,
  doas: /^-u$/,
  env: /^(-[uC]|--(unset|chdir))$/,
  exec: /^-a$/,
  time: /^-[fo]$/,
  nice: /^-n$/,
  timeout: /^-[sk]$/,
  xargs: /^-[InPLdEs]$/,
};

/** The program that a command runs, without its folder, and the words after it. */
export function programOf({ words }: SimpleCommand): { program: string; args: Word[] } {
  let leadIn = "";
  for (let at = 0; at < words.length; at++) {
    const { text } = words[at]!;
    const program = text.slice(text.lastIndexOf("/") + 1);
    if (LEAD_INS[leadIn]?.test(text)) at++;
    else if (/^(\w+=|-)/.test(text) || (leadIn === "timeout" && /^[\d$]/.test(text))) continue;
    else if (Object.hasOwn(LEAD_INS, program) && /^(\/|[^/]*$)/.test(text)) leadIn = program;
    else return { program, args: words.slice(at + 1) };
  }
  return { program: "", args: [] };
}

/** One word for sh, bash, zsh and fish alike. Stanzas hold it, so a change costs users Codex's trust. */
export function quoteForShell(text: string): string {
  if (/^[\w./:@+-]+$/.test(text)) return text;
  // fish reads a backslash inside single quotes, and some harnesses replace $NAME before any shell sees it.
  return `'${text.replace(/['\\$]/g, (special) => `'\\${special}'`)}'`;
}

export function quoteForPowerShell(text: string): string {
  // PowerShell also ends a string at a curly quote.
  return `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}
