// Parses the plainest commands without unbash, which takes longer to load than all the rest. Most
// calls are this plain. A test holds the two to the same facts.
import { execAt } from "../../core/regex.ts";
import type { Syntax } from "./parser.ts";

const MAX_LENGTH = 4096;

/** Text, a wildcard, or a string in which nothing is expanded or escaped. */
const PART = /([\w./:=@%+,~^-]+)|([*?])|'([^']*)'|"((?:[^"$`\\]|\\[^"$`\\\n])*)"/y;
const REDIRECTION = /(\d?)(>>|>&|>|<)[ \t]*/y;
const SEPARATOR = /&&|\|\||[|;\n]|$/y;
const BLANKS = /[ \t]*/y;
const AFTER_WORD = /[ \t\n;|&]|$/y;
const PROGRAM = /^[\w./-]+$/;
const RESERVED = new RegExp(
  "^(if|then|elif|else|fi|for|select|while|until|do|done|case|esac|in|function|time|coproc|" +
    "export|declare|typeset|local|readonly|alias)$",
);

/** Gives the parts of unbash's tree that we read, or undefined for text that is not plain. */
export function parsePlain(text: string): Syntax.ParsedScript | undefined {
  return text.length > MAX_LENGTH
    ? undefined
    : new PlainParser(text.endsWith("\n") ? text.slice(0, -1) : text).script();
}

class PlainParser {
  private at = 0;

  constructor(private readonly text: string) {}

  script(): Syntax.ParsedScript | undefined {
    const statements: object[] = [];
    let pipelines: object[] = [];
    let operators: string[] = [];
    let stages: object[] = [];
    let separator: string | undefined;
    while (separator !== "") {
      const command = this.command();
      separator = this.take(SEPARATOR)?.[0];
      if (!command || separator === undefined) return undefined;
      stages.push(command);
      if (separator === "|") continue;
      pipelines.push({ type: "Pipeline", commands: stages });
      stages = [];
      if (separator === "&&" || separator === "||") {
        operators.push(separator);
        continue;
      }
      const list = { type: "AndOr", commands: pipelines, operators };
      statements.push({ type: "Statement", command: operators.length > 0 ? list : pipelines[0] });
      pipelines = [];
      operators = [];
    }
    return { type: "Script", commands: statements } as unknown as Syntax.ParsedScript;
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    const match = execAt(pattern, this.text, this.at);
    this.at += match?.[0].length ?? 0;
    return match;
  }

  private command(): object | undefined {
    const words: Syntax.Word[] = [];
    const redirects: object[] = [];
    for (this.take(BLANKS); !execAt(SEPARATOR, this.text, this.at); this.take(BLANKS)) {
      const [, digit, operator] = this.take(REDIRECTION) ?? [];
      const word = this.word();
      if (!word) return undefined;
      const descriptor = digit ? { value: Number(digit) } : undefined;
      if (operator) redirects.push({ type: "Redirect", operator, descriptor, target: word });
      else words.push(word);
    }
    const [name, ...args] = words;
    if (!name || !PROGRAM.test(name.text) || RESERVED.test(name.text)) return undefined;
    return { type: "Command", name, args, prefix: [], redirects };
  }

  private word(): Syntax.Word | undefined {
    const pos = this.at;
    const parts: object[] = [];
    for (let match = this.take(PART); match; match = this.take(PART)) {
      const [text, literal, wildcard, single, double] = match;
      const type = wildcard ? "Glob" : "Literal";
      parts.push({ type, text, value: literal ?? wildcard ?? single ?? double });
    }
    if (parts.length === 0 || !execAt(AFTER_WORD, this.text, this.at)) return undefined;
    const text = this.text.slice(pos, this.at);
    return { type: "Word", text, pos, end: this.at, parts } as unknown as Syntax.Word;
  }
}
