// The state of one call while it is read.
import type { Command, Effect, ShellDialect } from "../core/facts.ts";
import { basename, dirname, type Place } from "../core/paths.ts";
import { MAX_CHARACTERS, MAX_WILDCARD_STEPS, MAX_WORDS, refusal } from "./limits.ts";
import type { Scope } from "./scope.ts";
import { concat, isPlain, type Value } from "./value.ts";

export type Language = ShellDialect | "cmd";

/** A command while its facts are filled in, with what `flow.ts` needs to finish them. */
export interface Entry {
  readonly command: { -readonly [Key in keyof Command]: Command[Key] };
  readonly traits: ReadonlySet<string>;
  /** The commands whose output it gets directly, as input or in its words. */
  readonly sources: readonly number[];
  /** Those whose output is in its variables. */
  readonly inVariables: readonly number[];
  readonly hosts: readonly string[];
  readonly stdout: Context["stdout"];
}

/** What a command inherits from the text around it. */
export interface Context {
  readonly reading: Reading;
  readonly scope: Scope;
  readonly language: Language;
  readonly depth: number;
  readonly stdin?: Value;
  /** The command before it in a pipe. */
  readonly pipedFrom?: number;
  /** Where a redirection sends its output. */
  readonly stdout?: "file" | "nowhere" | "unknown";
  /** The variables that are set in front of it, or of a wrapper around it. */
  readonly variables?: Readonly<Record<string, Value>>;
  readonly startedBy?: number;
  readonly elsewhere?: true;
  readonly guessed?: true;
  /** The text is the call's own, not one that a command was given, so places in it count. */
  readonly isOriginal?: boolean;
}

/** Scripts and commands start each other, so each reaches the other through here. */
export interface Readers {
  /** Both give the output. */
  script(text: string, context: Context): Value;
  command(words: readonly Value[], context: Context, effects?: readonly Effect[]): Value;
}

/** The parts of the reader that are slow to load, and that most calls do not need. */
export interface Parts {
  parser: typeof import("./bash/parser.ts");
  rare: typeof import("./rare.ts");
}

/** The part that a reading lacked, if that is why it threw. */
export function missingPartOf(error: unknown): keyof Parts | undefined {
  return (error as { missingPart?: keyof Parts } | undefined)?.missingPart;
}

/** Characters for private use, around the number of a value that is not plain text. */
const PLACEHOLDER = /\uE000(\d+)\uE001/;

export class Reading {
  readonly entries: Entry[] = [];
  /** The files that the call has written so far, with their content and its writers. */
  readonly written = new Map<string, Value>();
  /** The symbolic links that the call has made, and where each leads. */
  readonly links = new Map<string, string>();
  readonly madeFolders = new Set<string>();
  /** The old and new places of what the call has moved and may be a folder. */
  readonly movedFolders = new Set<string>();
  /** The functions that are running, which are not entered again. */
  readonly running = new Set<unknown>();
  /** Text that could not be read, for `plain_words.ts`. */
  readonly unread: { why: string; text: string; context: Context }[] = [];
  /** The traps that are read when the rest of the call has been. */
  readonly traps: (() => void)[] = [];
  /** Something happens that no command's own reach shows, such as a change of `PATH`. */
  isUncertain = false;
  /** An earlier command may have changed the disk, so what is on it now may mislead. */
  hasChangedDisk = false;
  /** Wildcards match names that start with a dot, after `shopt -s dotglob`. */
  matchesHidden = false;
  rounds = 0;
  wildcardSteps = MAX_WILDCARD_STEPS;
  private words = 0;
  private characters = 0;
  private readonly listings = new Map<string, readonly string[]>();
  private readonly embedded: Value[] = [];

  constructor(
    readonly place: Place,
    readonly read: Readers,
    private readonly parts: Partial<Parts>,
  ) {}

  /** Without the part it throws, so that the caller can load it and read again. */
  need<Name extends keyof Parts>(name: Name): Parts[Name] {
    const part = this.parts[name];
    if (part) return part as Parts[Name];
    throw Object.assign(new Error(`the reader lacks its part "${name}"`), { missingPart: name });
  }

  /** Counts work against the limits, and throws past them. */
  spend(words: number, characters: number): void {
    this.words += words;
    this.characters += characters;
    if (this.words > MAX_WORDS) throw refusal(`${MAX_WORDS} words`);
    if (this.characters > MAX_CHARACTERS) throw refusal(`${MAX_CHARACTERS} characters`);
  }

  isFolder(path: string): boolean {
    return this.madeFolders.has(path) || (this.place.isFolder?.(path) ?? false);
  }

  /** The names in a folder, which is listed once for a call. */
  namesIn(folder: string): readonly string[] {
    const names = this.listings.get(folder) ?? this.place.namesIn?.(folder) ?? [];
    this.listings.set(folder, names);
    this.spend(0, names.length);
    return names;
  }

  exists(path: string): boolean {
    return this.namesIn(dirname(path)).includes(basename(path));
  }

  /** A value as text to parse again. Its unknown parts stay unknown, however they are quoted. */
  embed(value: Value): string {
    if (value.pieces) return value.pieces.map((piece) => this.embed(piece)).join("");
    if (value.prefix === undefined) return value.text;
    return `\uE000${this.embedded.push(value) - 1}\uE001`;
  }

  /** Undoes `embed` for a piece of the parsed text. */
  restore(text: string): Value {
    if (!text.includes("\uE000")) return { text };
    const parts = text.split(PLACEHOLDER);
    return concat(parts.map((part, at) => {
      return at % 2 === 0 ? { text: part } : this.embedded[Number(part)] ?? { text: part };
    }));
  }

  /** Reads a value as a script. One that is not plain may hold any command. */
  readValue(script: Value, context: Context): Value {
    const inner = { ...context, isOriginal: false };
    if (!isPlain(script)) this.isUncertain = true;
    for (const other of script.others ?? []) this.read.script(this.embed(other), inner);
    return this.read.script(this.embed(script), inner);
  }
}
