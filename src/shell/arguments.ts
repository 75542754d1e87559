// Sorts a command's words into sub-commands, flags and operands, as its row says.
import { findRow, type Option, type Role, type Row } from "./table/row.ts";
import { asAssignment, slice, type Value } from "./value.ts";

export interface GivenFlag {
  readonly option: Option;
  readonly value?: Value;
  readonly unlisted?: true;
}

export interface Arguments {
  /** The row of the last sub-command, or else of the program. */
  readonly row: Row;
  readonly subcommands: string[];
  readonly flags: GivenFlag[];
  readonly operands: Value[];
  /** How many operands stood before `--`, if that is there. */
  readonly beforeDashes?: number;
  readonly assignments: [name: string, value: Value][];
  /** The command or the script that it starts. */
  readonly rest: Value[];
}

/** A sub-command is looked for only so far behind a flag that the table lacks. */
const MAX_LOOK_AHEAD = 8;

export function parseArguments(words: readonly Value[], program: Row): Arguments {
  return new ArgumentParser(words, program).parse();
}

class ArgumentParser {
  readonly subcommands: string[] = [];
  flags: GivenFlag[] = [];
  readonly operands: Value[] = [];
  readonly assignments: Arguments["assignments"] = [];
  rest: Value[] = [];
  beforeDashes?: number;
  private at = 0;
  /** For each flag that a `--no-` took back, how many flags had been given by then. */
  private readonly takenBack = new Map<Option, number>();
  private flagsHaveEnded = false;

  constructor(private readonly words: readonly Value[], public row: Row) {}

  parse(): Arguments {
    while (this.at < this.words.length) {
      const word = this.words[this.at++]!;
      if (word.text === "--" && !this.flagsHaveEnded) {
        this.flagsHaveEnded = true;
        this.beforeDashes = this.operands.length;
      } else if (!this.flagsHaveEnded && this.isFlag(word)) this.takeFlag(word);
      else this.takeOperand(word);
    }
    this.flags = this.flags.filter(({ option }, at) => at >= (this.takenBack.get(option) ?? 0));
    return this;
  }

  private isFlag({ text, prefix = text }: Value): boolean {
    if (this.row.options.has(text)) return true;
    if (this.row.traits.has("slash-flags")) return /^\/[a-z?-]{1,8}(:|$)/i.test(prefix);
    return prefix.startsWith("-") && text !== "-";
  }

  private takeOperand(word: Value): void {
    // As in `cargo +nightly publish`.
    const followsToolchain = this.operands.length === 1 && this.operands[0]!.text.startsWith("+");
    const isFirst = this.operands.length === 0 || followsToolchain;
    const subcommand = isFirst ? this.subcommandNamed(word) : undefined;
    if (subcommand) {
      this.row = subcommand;
      this.subcommands.push(subcommand.name);
      this.flagsHaveEnded = false;
      this.beforeDashes = undefined;
      return;
    }
    const assignment = this.row.traits.has("assigns") ? asAssignment(word) : undefined;
    const role = this.row.operands[this.operands.length]?.role;
    if (assignment) this.assignments.push(assignment);
    else if (role === "command" || role === "script") {
      this.rest = this.words.slice(this.at - 1);
      this.at = this.words.length;
    } else {
      this.operands.push(word);
      this.flagsHaveEnded ||= this.row.traits.has("stops");
    }
  }

  private subcommandNamed({ text }: Value): Row | undefined {
    return this.row.subcommands && findRow(this.row.subcommands, text, this.row);
  }

  private takeFlag(word: Value): void {
    const { traits } = this.row;
    const separator = word.text.search(traits.has("ignores-case") ? /[:=]/ : /=/);
    const name = separator < 0 ? word.text : word.text.slice(0, separator);
    const isLong = name.startsWith("--") || traits.has("long-flags");
    const option = isLong || name.length > 2 ? this.longOption(name, isLong) : undefined;
    if (!option) this.takeBack(name);
    // A single dash before words with dashes, as in -auto-approve, is no bundle.
    if (option || isLong || (/^-[a-z]{2,}-[a-z]/.test(name) && !this.shortOption(name[1]!))) {
      this.add(option, name, separator < 0 ? undefined : slice(word, separator + 1));
    } else this.takeBundle(word);
  }

  private takeBack(name: string): void {
    if (!name.startsWith("--no-") || !this.row.traits.has("abbreviates")) return;
    const option = this.longOption(`--${name.slice("--no-".length)}`, true);
    if (option) this.takenBack.set(option, this.flags.length);
  }

  private takeBundle(word: Value): void {
    const sign = word.text[0];
    const letters = word.prefix ?? word.text;
    for (let at = 1; at < letters.length; at++) {
      const name = `${sign}${letters[at]}`;
      const option = this.row.options.get(name);
      const isLast = at === word.text.length - 1;
      const endsHere = option ? option.takes : !/[a-z]/i.test(letters[at + 1] ?? "");
      if (endsHere || isLast) {
        // `-n=prod` has the value "prod", but `cut -d=` has "=".
        const start = /^=./.test(word.text.slice(at + 1, at + 3)) ? at + 2 : at + 1;
        return this.add(option, name, isLast ? undefined : slice(word, start));
      }
      this.record(option, name);
    }
  }

  private shortOption(letter: string): Option | undefined {
    return this.row.options.get(`-${letter}`);
  }

  private longOption(written: string, mayBeShort: boolean): Option | undefined {
    const { options, traits } = this.row;
    // Programs with long flags take them after one dash or two.
    const name = traits.has("long-flags") ? written.replace(/^--/, "-") : written;
    const exact = options.get(written) ?? options.get(name);
    if (exact || !mayBeShort) return exact;
    const fold = (text: string): string => traits.has("ignores-case") ? text.toLowerCase() : text;
    const longer = [...options.keys()].filter((it) => fold(it).startsWith(fold(name)));
    const same = longer.find((it) => it.length === name.length);
    if (same) return options.get(same);
    const candidates = new Set(longer.map((it) => options.get(it)));
    return traits.has("abbreviates") && candidates.size === 1 ? [...candidates][0] : undefined;
  }

  /** Adds a flag, with the value that is attached to it or that follows it. */
  private add(option: Option | undefined, name: string, attached: Value | undefined): void {
    if (option?.takes === "two") this.at++;
    const takesNext = option ? option.takes && option.takes !== "attached" : this.hidesSubcommand();
    this.record(option, name, attached ?? (takesNext ? this.words[this.at++] : undefined));
  }

  /** Whether the next word must be an unlisted flag's value, since a sub-command comes later. */
  private hidesSubcommand(): boolean {
    if (!this.row.subcommands || this.operands.length > 0) return false;
    const [next, ...later] = this.words.slice(this.at, this.at + MAX_LOOK_AHEAD);
    if (!next || this.isFlag(next) || this.subcommandNamed(next)) return false;
    return later.some((word) => this.subcommandNamed(word));
  }

  private record(option: Option | undefined, name: string, value?: Value): void {
    if (!option) {
      const spelling = this.row.traits.has("long-flags") ? name.replace(/^--/, "-") : name;
      const spellings = [...new Set([spelling, name])];
      this.flags.push({ option: { spellings, traits: [], implies: [] }, value, unlisted: true });
      return;
    }
    this.flags.push({ option, value });
    for (const implied of option.implies) this.record(this.row.options.get(implied), implied);
    this.flagsHaveEnded ||= option.traits.includes("last-flag");
  }
}

/** Pairs each operand with its role. The roles after the one that takes many count from the end. */
export function withRoles(operands: readonly Value[], roles: Row["operands"]): [Role, Value][] {
  const many = roles.findIndex((role) => role.many);
  const trailing = roles.length - many - 1;
  return operands.map((value, at) => {
    const fromEnd = operands.length - at;
    const isLeading = many < 0 || at < many;
    const later = fromEnd <= trailing ? roles.length - fromEnd : many;
    return [roles[isLeading ? at : later]?.role ?? "text", value];
  });
}
