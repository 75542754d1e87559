// What a shell call does. `src/shell` works it out once, and everything else reads these values.
import type { FileChange } from "./call.ts";

export type ShellDialect = "bash" | "powershell";

export interface ShellFacts {
  /** Each program that would run, in order. A wrapper comes just before what it runs. */
  readonly commands: readonly Command[];
  /** The commands' effects on paths that are known, with wildcards expanded. */
  readonly files: readonly FileChange[];
  /** The widest of the commands' reaches, and "unknown" when part of the text was not read. */
  readonly reach: Reach;
  /** Why part of the text could not be read. Its plain words are then `guessed` commands. */
  readonly unread?: string;
}

/**
 * How far the effect on disk is known: nothing changes, only what lies at or below the changed
 * `files`, or anything may.
 */
export type Reach = "nothing" | "named" | "unknown";

export interface Command {
  /** The name with no folder and no `.exe`. Empty for a bare redirection or assignment. */
  readonly program: string;
  /** Other names under which rules match it: `python` for `python3`, `rm` for `Remove-Item`. */
  readonly aliases?: readonly string[];
  /** Other programs, each with its sub-commands, as which rules match it: `["docker", "rmi"]`. */
  readonly alsoRuns?: readonly (readonly string[])[];
  /** The program as it was written, when that names a folder other than the system's. */
  readonly path?: string;
  /** The program is a variable or an output that is not known. `$GIT` is still read as git. */
  readonly programUnknown?: true;
  /** It only holds the redirections of a block or a function, as in `{ a; b; } > file`. */
  readonly forBlock?: true;
  /** The words after the program. What could not be expanded stays as it was written. */
  readonly args: readonly Word[];
  readonly cwd: string;
  /** An earlier `cd` went somewhere unknown, so `cwd` is only the last folder that was known. */
  readonly cwdUnknown?: true;
  /** An earlier `cd` went to a folder that is not there, and this runs even if that fails. */
  readonly cdMayFail?: true;
  /** The sub-commands that the table knows, by their usual names: `["stash", "drop"]`. */
  readonly subcommands: readonly string[];
  /** The other words that are neither flags nor their values. A wrapper's command is left out. */
  readonly operands: readonly Word[];
  /** Bundles are split. A flag that other words imply is here too: `+main` gives `--force`. */
  readonly flags: readonly Flag[];
  /** The variables that the call sets for it, in front of it or by an earlier `export`. */
  readonly variables: Readonly<Record<string, Word>>;
  /** The text on its standard input, from a here-document, a here-string or `echo ... |`. */
  readonly stdin?: string;
  /** What an edit adds to its files, where its words or its input also hold what it takes out. */
  readonly addedText?: string;
  /** The index in `commands` of the command before it in a pipe. */
  readonly pipedFrom?: number;
  /** The indexes of all commands whose output reaches it, by pipe, substitution or variable. */
  readonly inputFrom: readonly number[];
  /** Those of `inputFrom` that reach it through its standard input. */
  readonly stdinFrom: readonly number[];
  /** Those of `inputFrom` whose output it runs as code, and the writers of a script it runs. */
  readonly codeFrom: readonly number[];
  /** Its own effects on files, redirections included. */
  readonly effects: readonly Effect[];
  readonly reach: Reach;
  /** The index of the wrapper, shell or inline program that starts it. */
  readonly startedBy?: number;
  /** It runs on another machine or in a container, so it has no `effects`. */
  readonly elsewhere?: true;
  /** What it does to that machine's files. A path may start with `~`, and none is looked up. */
  readonly effectsElsewhere?: readonly Effect[];
  /** The file that it runs as code: `./x.sh`, or what is given to `bash`, `source` or `python`. */
  readonly script?: Word;
  /** Further files that it loads as code, as with `node -r` and `jq -f`. */
  readonly libraries?: readonly Word[];
  /** It runs its standard input as code. */
  readonly runsInput?: true;
  /** It runs code that the call does not hold: an item of `xargs`, or what it downloads itself. */
  readonly runsUnread?: "item" | "download";
  /** Its very job is to run what the project's files say, as with `make` and `npm`. */
  readonly runsProjectCode?: true;
  /** The program that is given to an interpreter as text. */
  readonly inline?: { readonly language: string; readonly code: string };
  /** It may change git's own state. With "files", git also brings files into the work tree. */
  readonly git?: "state" | "files";
  /** Where its words and its `stdin` go. */
  readonly destination: Destination;
  /** It was taken from the plain words of text that could not be parsed. */
  readonly guessed?: true;
}

export interface Word {
  readonly text: string;
  /** Part of it is a variable or a command's output that is not known. */
  readonly unknown?: true;
  /** It is part of the command or the script that this command starts. */
  readonly handedOn?: true;
  /** For a path in the home, its spelling with `~`. */
  readonly fromHome?: string;
  /** Other words under which rules match it: `main` for the refspec `HEAD:main`. */
  readonly alsoMeans?: readonly string[];
  /** Where it stands in the call's text. Absent for a word inside `sh -c`, `eval` and the like. */
  readonly span?: readonly [start: number, end: number];
}

export interface Flag {
  /** The first spelling in the table, which is usually the long one: `--force` for `-f`. */
  readonly name: string;
  /** All spellings, `name` included. A flag that the table lacks has only the one written. */
  readonly spellings: readonly string[];
  readonly value?: Word;
  /** The table lacks it, so a word after it may be its value though it is among the operands. */
  readonly unlisted?: true;
}

/** One thing that a command does to one word's worth of files. */
export interface Effect {
  readonly action: FileChange["action"];
  /**
   * What `path` holds. "path": the absolute path. "pattern": an absolute path with wildcards.
   * "unknown": the absolute text before the first unknown part, or nothing. "temporary": nothing,
   * for a path that `mktemp` made, or one below it.
   */
  readonly target: "path" | "pattern" | "unknown" | "temporary";
  readonly path: string;
  /** The word, with what is not known as it was written: `$dir/build`. */
  readonly word: string;
  /** The paths on disk that a "pattern" matches. */
  readonly matches?: readonly string[];
  /** There were too many paths to list, so `matches` may lack some that lie below this folder. */
  readonly unlistedIn?: string;
  /** All that lies below a folder is meant too. */
  readonly recursive?: true;
  /** Of what lies below, only what matches this. With no slash, it matches names. */
  readonly glob?: string;
  /** Of what lies below, only some files are meant, as with `find -mtime` or `git clean`. */
  readonly partial?: true;
  /** The source of a file that is written by a move or a copy. */
  readonly from?: string;
  /** A delete that is the first half of a move. */
  readonly moved?: true;
  /** What becomes of the text that a read gets. A listing is no read. */
  readonly use?: ReadUse;
  /** A write or an edit that leaves the old text in place: `>>`, `touch`, `chmod`. */
  readonly keepsText?: true;
}

/** "loaded" is for a program's own use, as by `source`, `--env-file`, `wc` or `grep -q`. */
export type ReadUse = "shown" | "copied" | "sent" | "loaded";

export type Destination =
  | { readonly kind: "file" | "search" | "unknown" }
  | { readonly kind: "hosts"; readonly hosts: readonly string[] };

/** One entry of `runs`, compiled. It is plain JSON. */
export interface RunsPattern {
  readonly text: string;
  /** One for each side of a pipe. */
  readonly stages: readonly RunsStage[];
}

export interface RunsStage {
  /** The program, the words and the flags' values may be globs. */
  readonly program: string;
  /** They must be the command's first sub-commands. The `words` may stand anywhere after them. */
  readonly subcommands: readonly string[];
  readonly words: readonly string[];
  readonly flags: readonly { readonly spellings: readonly string[]; readonly value?: string }[];
  /** The name of the folder that the script must lie in, as for `node scripts/seed.js`. */
  readonly scriptFolder?: string;
  /** It is an interpreter that must run what is piped to it, and not merely read it. */
  readonly runsInput?: true;
  /** What a wrapper must start, as in `sudo rm`. */
  readonly starts?: RunsStage;
}

export interface RunsMatch {
  readonly pattern: RunsPattern;
  /** The command that matched the last stage. */
  readonly command: Command;
  /** Programs, sub-commands and flag names, and never a value: `git push --force`. */
  readonly summary: string;
}
