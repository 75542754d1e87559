// One command while it is read: its sorted words, and the ways to say what it does.
import type { Effect } from "../core/facts.ts";
import type { Arguments } from "./arguments.ts";
import { effectsOn, type FileAction } from "./effects.ts";
import { anchored, folderAt, resolve } from "./paths.ts";
import type { Context, Entry, Language } from "./reading.ts";
import type { Folder, Scope } from "./scope.ts";
import type { Role, Trait } from "./table/row.ts";
import { asAssignment, isKnown, mergeSources, unknown, type Value } from "./value.ts";

/** What a function in programs/ is: it says what a row cannot. */
export type Handler = (run: Invocation) => void;

const FILE_ACTIONS: Readonly<Partial<Record<Role, FileAction>>> = {
  show: { action: "read", use: "shown" },
  load: { action: "read", use: "loaded" },
  library: { action: "read", use: "loaded" },
  send: { action: "read", use: "sent" },
  copy: { action: "read", use: "copied" },
  write: { action: "write" },
  touch: { action: "write", keepsText: true },
  edit: { action: "edit" },
  mark: { action: "edit", keepsText: true },
  delete: { action: "delete" },
  fill: { action: "write", recursive: true, partial: true },
};

/** The host of a URL, or of `user@host:port/path`. */
const HOST = /^(?:[\w+:-]{1,30}:\/\/)?(?:[^/@]*@)?(\[[^\]]*\]|::1$|[^/:?#]*)/;

export const NAMES_STDIN = /^(-|\/dev\/stdin|\/(dev|proc\/self)\/fd\/0)$/;

export const HERE: Value = { text: "." };

export class Invocation {
  readonly effects: Effect[] = [];
  readonly libraries: Value[] = [];
  readonly hosts: string[] = [];
  readonly traits: Set<Trait>;
  readonly variables: Record<string, Value>;
  /** The words that became another command or a script. */
  readonly handedOn = new Set<Value>();
  /** Other words under which rules match one of its words. */
  readonly alsoMeans = new Map<Value, string[]>();
  /** Other commands as which rules match it, in the notation of a row's `is:`. */
  readonly alsoRuns: string[] = [];
  folder: Folder;
  /** What it prints, where that is known. */
  output?: Value;
  /** The file that it runs as code. */
  script?: Value;

  constructor(
    readonly index: number,
    readonly command: Entry["command"],
    /** The words after the program. */
    readonly words: readonly Value[],
    readonly args: Arguments,
    readonly context: Context,
  ) {
    this.folder = context.scope.folder;
    this.traits = new Set([...args.row.traits, ...args.flags.flatMap((it) => it.option.traits)]);
    this.variables = { ...context.variables, ...Object.fromEntries(args.assignments) };
  }

  get operands(): Value[] {
    return this.args.operands;
  }

  has(...spellings: string[]): boolean {
    return this.args.flags.some(({ option }) => spellings.includes(option.spellings[0]!));
  }

  /** The values of a flag, by its first spelling. */
  values(...spellings: string[]): Value[] {
    return this.args.flags.flatMap(({ option, value }) =>
      value && spellings.includes(option.spellings[0]!) ? [value] : []
    );
  }

  withRole(wanted: Role): Value[] {
    return this.args.flags.flatMap(({ option, value }) =>
      value && option.role === wanted ? [value] : []
    );
  }

  /** Adds a flag that other words amount to. */
  imply(spelling: string): void {
    const option = this.args.row.options.get(spelling);
    if (option && !this.has(spelling)) this.args.flags.push({ option });
  }

  /** Does to a word what its role says. Roles that start something are for the caller. */
  apply(role: Role, value: Value, more: Partial<FileAction> = {}): void {
    // A plain name, as in `node -r dotenv`, is a package.
    if (role === "library" && !/[/.$]/.test(value.text)) return;
    if (role === "library") this.libraries.push(value);
    const how = FILE_ACTIONS[role];
    if (how) this.affect(value, { ...how, ...more });
    if (role === "fill") this.traits.add("unknown");
    else if (role === "folder") this.folder = folderAt(value, this.folder, this.context);
    else if (role === "host") this.addHost(value);
    else if (role === "variable") {
      const [name, content] = asAssignment(value) ?? [];
      if (name && content) this.variables[name] = content;
    }
  }

  private affect(value: Value, how: FileAction): void {
    if (value.text === "-" && how.action !== "delete" && !this.traits.has("appends")) return;
    if (this.traits.has("dry") && how.action !== "read") return;
    // Unpacking into the current folder does not mean that all in it is written.
    const fillsHere = how.partial && how.action === "write" && /^\.\/?$/.test(value.text);
    const target = fillsHere ? { text: "./*", prefix: "./" } : value;
    for (const effect of effectsOn(target, how, this.folder, this.context)) {
      this.effects.push(effect);
    }
  }

  private addHost(value: Value): void {
    const host = HOST.exec(value.text)!;
    this.hosts.push(host[0].length <= (value.prefix ?? value.text).length ? host[1]! : "");
  }

  anchor(value: Value): Value {
    return anchored(value, this.folder, this.context);
  }

  /** The absolute path that a word names, if it is known. */
  pathOf(value: Value): string | undefined {
    const absolute = this.anchor(value);
    return isKnown(absolute) ? resolve(absolute.text, this.folder, this.context) : undefined;
  }

  /** What a file holds, if this call wrote it or it is `<(command)`. */
  contentOf(file: Value): Value | undefined {
    if (NAMES_STDIN.test(file.text)) return this.context.stdin;
    return file.content ?? this.context.reading.written.get(this.pathOf(file) ?? "");
  }

  /** The files that it reads so far, and those that are piped into it. */
  pathsRead(): string[] {
    const { entries } = this.context.reading;
    const piped = this.command.stdinFrom.flatMap((at) => entries[at]?.command.effects ?? []);
    const paths = [...this.effects, ...piped].filter(({ action }) => action === "read")
      .flatMap(({ target, path, matches = [] }) => target === "path" ? [path] : matches);
    return [...new Set(paths)];
  }

  /** Notes that it runs this value as code. */
  runsCode(code: Value): void {
    const { entries, written } = this.context.reading;
    if (code.isItem && !code.found) this.command.runsUnread = "item";
    const direct = code.from ?? [];
    const sources = mergeSources([direct, ...direct.map((at) => entries[at]?.command.inputFrom)]);
    const readers = sources.flatMap((at) => entries[at]?.command.effects ?? []);
    const writers = readers.map((it) => it.action === "read" ? written.get(it.path)?.from : []);
    this.command.codeFrom = mergeSources([this.command.codeFrom, sources, ...writers]);
  }

  /** Runs words as a command of their own. */
  start(words: readonly Value[], changes: Partial<Context> = {}): void {
    if (words.length === 0 || this.context.guessed || this.traits.has("dry")) return;
    for (const word of words) this.handedOn.add(word);
    const context = { ...this.inner(this.context.scope.child()), ...changes };
    this.print(this.context.reading.read.command(words, context));
  }

  /** Runs text in a new shell, which gets `parameters` as `$0`, `$1` and so on. */
  startShell(script: Value, language: Language = "bash", parameters: Value[] = []): void {
    const scope = this.context.scope.newShell();
    for (const [name, value] of Object.entries(this.variables)) scope.set(name, [value]);
    if (parameters[0]) scope.set("0", [parameters[0]]);
    scope.set("@", parameters.slice(1));
    for (const word of parameters) this.handedOn.add(word);
    this.runScript(script, { ...this.inner(scope), language });
  }

  /** Runs text in the shell that runs this command, as `eval` does. */
  evaluate(script: Value, scope = this.context.scope): void {
    this.runScript(script, this.inner(scope));
  }

  private runScript(script: Value, context: Context): void {
    this.runsCode(script);
    if (this.context.guessed || this.traits.has("dry")) return;
    for (const word of [script, ...script.pieces ?? []]) this.handedOn.add(word);
    if (!isKnown(script) && !script.pieces) return void this.traits.add("unknown");
    const input = script === context.stdin ? { stdin: undefined, pipedFrom: undefined } : {};
    this.print(context.reading.readValue(script, { ...context, ...input }));
  }

  private inner(scope: Scope): Context {
    const { context } = this;
    const leaves = this.traits.has("elsewhere");
    scope.folder = leaves ? { path: this.folder.path, left: "unknown" } : this.folder;
    return {
      ...context,
      scope,
      depth: context.depth + 1,
      variables: this.variables,
      startedBy: this.index,
      elsewhere: leaves ? true : context.elsewhere,
    };
  }

  private print(output: Value): void {
    const { output: before } = this;
    this.output = before ? unknown("", mergeSources([before.from, output.from])) : output;
  }
}
