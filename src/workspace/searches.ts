// Which files a search or a copy of a folder takes, and whether a search would show their text.
import { flagValues, hasFlag } from "../core/commands.ts";
import type { Command } from "../core/facts.ts";
import { matchesWildcard } from "../core/wildcards.ts";
import { attempt } from "../system/files.ts";
import { someLineMatchesWithin } from "../system/patterns.ts";

const MAX_GLOB_CHOICES = 32;

/** Globs for the names that a call leaves out, at any depth. */
export interface Exclusions {
  readonly files: readonly string[];
  readonly folders: readonly string[];
}

/** A search's patterns. The empty one, which every line matches, stands for what is not known. */
export function patternsOf(command: Command): string[] {
  if (hasFlag(command, "--invert-match", "--file", "--passthru", "--multiline")) return [""];
  const given = flagValues(command, "--regexp");
  const words = given.length > 0 ? given : command.operands.slice(0, 1);
  return words.length > 0 ? words.map(({ text, unknown }) => unknown ? "" : text) : [""];
}

/** Whether a line may match. Case and the dialects of patterns are read generously. */
export function wouldShow(text: string, patterns: readonly string[], timeoutMs: number): boolean {
  if (text === "") return false;
  const lower = text.toLowerCase();
  return patterns.some((pattern) => {
    if (lower.includes(pattern.toLowerCase())) return true;
    const extended = pattern.replace(/^\(\?[a-z]+\)/, "").replace(/\\[<>]/g, "\\b")
      .replace(/\[\[:\w+:\]\]/g, ".").replace(/(?<!\\)[A-Z]/g, (letter) => letter.toLowerCase());
    const basic = extended.replace(/\\([|(){}+?])/g, "$1");
    return [...new Set([extended, basic])].some((source) =>
      /[\\.*+?|^$[({]/.test(source) && attempt(() => new RegExp(source)) &&
      someLineMatchesWithin(source, lower, timeoutMs)
    );
  });
}

/** What `--exclude` and its kin leave out. A form whose meaning differs by program is ignored. */
export function exclusionsOf(command: Command): Exclusions {
  const values = (flag: string): string[] =>
    flagValues(command, flag).filter(({ unknown }) => !unknown).map(({ text }) => text);
  const isSearch = command.destination.kind === "search";
  // A later flag can take an exclusion back, and a tool with sub-commands anchors it at the top.
  const isDoubtful = command.subcommands.length > 0 ||
    (!isSearch && hasFlag(command, "--include", "--filter", "--anchored"));
  if (isDoubtful) return { files: [], folders: [] };
  const negated = negatedGlobs(values("--glob"));
  const excluded = values("--exclude");
  return {
    files: [...negated.files, ...excluded],
    folders: [
      ...negated.folders,
      ...values("--exclude-dir"),
      ...isSearch ? [] : excluded.map((glob) => glob.replace(/\/$/, "")),
    ],
  };
}

/** What the globs that start with `!` leave out. */
export function negatedGlobs(globs: readonly string[]): Exclusions {
  const files = globs.filter((glob) => glob.startsWith("!"))
    .flatMap((glob) => choicesOf(glob.replace(/^!(\*\*\/)?/, "")));
  return { files, folders: files.map((glob) => glob.replace(/\/(\*\*)?$/, "")) };
}

/** `below` starts with a slash. */
export function isExcluded(below: string, { files, folders }: Exclusions): boolean {
  const names = below.slice(1).split("/");
  return names.some((name, at) =>
    (at === names.length - 1 ? files : folders).some((glob) => matchesWildcard(glob, name))
  );
}

/** Spells out the choices in braces: `*.{ts,js}` gives two globs. Too many give none. */
export function choicesOf(glob: string): string[] {
  const globs = [glob];
  for (const each of globs) {
    const [, before, choices, after] = /^([^{}]*)\{([^{}]*)\}(.*)$/s.exec(each) ?? [];
    if (choices === undefined) continue;
    if (globs.length > MAX_GLOB_CHOICES) return [];
    globs.push(...choices.split(",").map((choice) => before + choice + after));
  }
  return globs.filter((each) => !each.includes("{"));
}

/** `below` starts with a slash. A glob with none matches a name, also that of a folder. */
export function isChosen(below: string, globs: readonly string[]): boolean {
  return globs.length === 0 ||
    globs.some((glob) =>
      glob.includes("/")
        ? matchesWildcard(`*/${glob.replace(/\*\*\//g, "*").replace(/^\.?\//, "")}`, below)
        : below.slice(1).split("/").some((name) => matchesWildcard(glob, name))
    );
}
