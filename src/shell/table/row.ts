// The notation of the table of programs, and its parser.
//
// A row is a string of words, which is parsed only when its program is met:
//
//   --force|-f            a flag and its spellings, the usual one first
//   --output|-o=write     it takes a value, which has a role; a bare `=` has none
//   --color=?             its value is optional, and only ever attached
//   --arg==               it takes two values, and the role is the second one's
//   --dry-run|-n:dry      while it is given, the command has this trait
//   -D>--delete,--force   it stands for these flags
//   <text> <show...>      the operands' roles, in order; one may take any number
//   @copy                 a function in ../programs does what a row cannot say
//   @@git-settings        such a function runs first, for every sub-command too
//   is:sh                 rules for that program match this one too
//   is:docker/compose     the same for a sub-command; is:./rmi names one of the same program
//   known                 a trait
//
// A program with sub-commands is an object. Its own row has the key "", and its flags hold for its
// sub-commands too. In any key, `a|b` are two names of one thing, and `a b` share a row.

export type Rows = { readonly [names: string]: string | Rows };

export const ROLES = [
  "text", // nothing that we follow
  "show", // a file that is read, by what becomes of its text: see ReadUse
  "load",
  "send",
  "copy",
  "library", // a file that is loaded as code, beside the script
  "write",
  "touch", // a file that is made if need be, and keeps its text
  "edit",
  "mark", // a file whose mode, owner or attributes change
  "delete",
  "fill", // a folder that gets files whose names we do not know
  "folder", // the folder in which the command works
  "glob", // narrows what is read below a folder
  "host", // a URL or a host to which the command's words go
  "variable", // NAME=value for the command that it starts
  "command", // this operand and all after it are a command
  "script", // shell text; as an operand, joined with all after it
  "code", // a program in the interpreter's language
] as const;
export type Role = typeof ROLES[number];

export const TRAITS = [
  // Sub-commands inherit these.
  "runs-project", // its very job is to run what the project's files say
  "abbreviates", // a long flag may be cut short, and --no-x takes back --x
  "long-flags", // one dash starts a long flag, and there are no bundles
  "ignores-case",
  "slash-flags", // /s is a flag
  // The rest hold for one row.
  "own-flags", // its flags hold only before the sub-command
  "stops", // flags end at the first operand
  "last-flag", // flags end after this one
  "assigns", // NAME=value may stand before the command that it starts
  "given", // a flag gave what the first operand would be
  // What it does.
  "known", // it changes nothing but what the roles say, while all its flags are listed
  "any-flag", // nor does a flag that is not listed make it change more
  "unknown", // it may change anything after all
  "dry", // it changes nothing, and starts nothing
  "recursive",
  "partial", // below a folder, it skips some files, such as hidden and ignored ones
  "here", // with no file named, it works on the current folder
  "prefers-input", // but not when it has input
  "quiet", // it does not show what it reads
  "in-place", // it edits the files that it would show
  "appends",
  "elsewhere", // what it starts runs on another machine, or in a container
  "runs-task", // it runs what the project's files say, unless it is given a script
  "git-state",
  "git-files",
  // Where its words and its input go.
  "prints", // to its output
  "stores", // into the files that it names
  "searches",
  "sends",
  "consumes", // it does not show its input
] as const;
export type Trait = typeof TRAITS[number];

const INHERITED: readonly string[] = TRAITS.slice(0, TRAITS.indexOf("own-flags"));

export interface Option {
  readonly spellings: readonly string[];
  readonly takes?: "one" | "two" | "attached";
  readonly role?: Role;
  readonly traits: readonly Trait[];
  readonly implies: readonly string[];
}

export interface Row {
  readonly name: string;
  readonly aliases: readonly string[];
  readonly options: ReadonlyMap<string, Option>;
  readonly operands: readonly { readonly role: Role; readonly many: boolean }[];
  readonly traits: ReadonlySet<Trait>;
  readonly handler?: string;
  readonly preparer?: string;
  readonly subcommands?: Rows;
}

const OPTION = /^([^=:>]+)(=[?=]?)?([a-z]*)((?::[a-z-]+)*)(?:>(.*))?$/;
const TAKES: Readonly<Record<string, Option["takes"]>> = {
  "=": "one",
  "==": "two",
  "=?": "attached",
};

/** `names` is one `a|b` of a key. */
export function parseRow(names: string, source: string | Rows, parent?: Row): Row {
  const text = typeof source === "string" ? source : source[""] as string | undefined ?? "";
  const aliases = names.split("|");
  const options = new Map(parent?.traits.has("own-flags") ? [] : parent?.options);
  const traits = new Set([...parent?.traits ?? []].filter((trait) => INHERITED.includes(trait)));
  const operands: Row["operands"][number][] = [];
  let handler: string | undefined;
  let preparer = parent?.preparer;
  for (const word of text.match(/\S+/g) ?? []) {
    if (/^[-+/]/.test(word)) {
      const option = parseOption(word);
      for (const spelling of option.spellings) options.set(spelling, option);
    } else if (word.startsWith("<")) {
      operands.push({ role: word.replace(/[<.>]/g, "") as Role, many: word.includes("...") });
    } else if (word.startsWith("@@")) preparer = word.slice(2);
    else if (word.startsWith("@")) handler = word.slice(1);
    else if (word.startsWith("is:")) aliases.push(word.slice(3));
    else traits.add(word as Trait);
  }
  const subcommands = typeof source === "string" ? undefined : source;
  return { name: aliases[0]!, aliases, options, operands, traits, handler, preparer, subcommands };
}

function parseOption(word: string): Option {
  const [, spellings = word, equals = "", role, traits = "", implies] = OPTION.exec(word) ?? [];
  return {
    spellings: spellings.split("|"),
    takes: TAKES[equals],
    role: role ? role as Role : undefined,
    traits: traits.split(":").slice(1) as Trait[],
    implies: implies?.split(",") ?? [],
  };
}

/** Finds a name among the keys. It searches their text, so that no index has to be built first. */
export function findRow(rows: Rows, name: string, parent?: Row): Row | undefined {
  if (name === "") return undefined;
  const fold = (text: string): string =>
    parent?.traits.has("ignores-case") ? text.toLowerCase() : text;
  const wanted = fold(name);
  for (const key in rows) {
    if (!fold(key).includes(wanted)) continue;
    const names = key.split(/\s+/).find((it) => fold(it).split("|").includes(wanted));
    if (names) return parseRow(names, rows[key]!, parent);
  }
  return undefined;
}
