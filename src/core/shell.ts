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
}

const BLANK = /(?:[ \t\r]|\\\n)+|#.*/y;
const SEPARATOR = /[;&|()`\n]|\$\(/y;
const REDIRECTION = /(?:\d{1,3}|&)?(>>|>\||>&|>|<<<|<<-|<<|<&|<>|<)[ \t]*/y;
const PLAIN = /[^ \t\r\n;&|()<>`'"\\$]+|\$(?!\()/y;
const QUOTED_RUN = /[^"\\]+|\\[^]?/y;

/** Splits a POSIX shell script into its simple commands, in linear time. A best effort: nothing is expanded. */
export function parseShell(script: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  let at = 0;
  let command = startCommand();
  let awaitedDocuments: { delimiter: string; owner: SimpleCommand }[] = [];

  function startCommand(): SimpleCommand {
    const started = { words: [], outputs: [], documents: [] };
    commands.push(started);
    return started;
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

  function takeWord(): Word {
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
          text += run.replace(/^\\(?:\n|(["$`\\]))/, "$1");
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
    if (take(BLANK)) continue;
    const operator = take(REDIRECTION)?.[1];
    if (operator) {
      const target = takeWord();
      const duplicatesStream = operator === ">&" && /^(\d+|-)$/.test(target.text);
      if (operator === "<<" || operator === "<<-") awaitedDocuments.push({ delimiter: target.text, owner: command });
      else if (operator.includes(">") && !duplicatesStream) command.outputs.push(target);
    } else if (take(SEPARATOR)) {
      if (script[at - 1] === "\n") takeDocuments();
      if (command.words.length + command.outputs.length > 0) command = startCommand();
    } else {
      command.words.push(takeWord());
    }
  }
  return commands.filter(({ words, outputs }) => words.length + outputs.length > 0);
}

const LEAD_INS = new Set("sudo env command exec time nohup if then else elif do while until ! {".split(" "));

/** The program that a command runs, without its folder, and the words after it. */
export function programOf({ words }: SimpleCommand): { program: string; args: Word[] } {
  const at = words.findIndex(({ text }) => !LEAD_INS.has(text) && !/^(\w+=|-)/.test(text));
  const path = words[at]?.text ?? "";
  return { program: path.slice(path.lastIndexOf("/") + 1), args: at < 0 ? [] : words.slice(at + 1) };
}

/** Makes any text one word for a POSIX shell. */
export function quoteForShell(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
