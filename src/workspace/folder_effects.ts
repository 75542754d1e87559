// Whether a call on a whole folder reaches a file that a rule guards: `rm -rf api`, `grep -r KEY .`.
// Agents search and tidy whole projects all the time, so only what is really reached counts.
import type { Call, FileChange } from "../core/call.ts";
import { flagValues, hasFlag } from "../core/commands.ts";
import type { Command, Effect } from "../core/facts.ts";
import { textOf } from "../core/json.ts";
import type { PathSet } from "../core/path_globs.ts";
import { basename, isInside } from "../core/paths.ts";
import { matchesWildcard } from "../core/wildcards.ts";
import { attempt, readText, stat } from "../system/files.ts";

const MAX_WALKED_ENTRIES = 100_000;
const MAX_SEARCHED_FILES = 200;
const MAX_SEARCHED_BYTES = 1024 * 1024;
const MAX_GLOB_CHOICES = 32;
/** Folders of installed or generated files, in which a look-alike of a guarded file is no loss. */
const NOT_WALKED = /^(\.git|node_modules|\.?venv|__pycache__)$/;

export interface Guard {
  readonly paths: PathSet;
  /** Whether its `actions` name "read", and so ask for every kind of search. */
  readonly namesReads: boolean;
  /** Runs a regular expression, and throws when that takes too long. */
  test(pattern: string, text: string): boolean;
}

/** What is known of one effect on a folder, beyond its `FileChange`. */
interface Details {
  /** Only some of the files are meant, and never the hidden ones. */
  readonly isPartial: boolean;
  /** The text is read for the program's own use, and goes nowhere. */
  readonly isLoaded: boolean;
  /** For a search, its patterns. None means that any line may be shown. */
  readonly patterns?: readonly string[];
}

/** A guarded path below the folder that `file` names, if the call reaches one. */
export function guardedBelow(file: FileChange, call: Call, guard: Guard): string | undefined {
  if (!file.recursive && file.action !== "delete") return undefined;
  const { paths } = guard;
  const folder = paths.place.realPath(file.path);
  const globs = file.glob && !file.glob.startsWith("!") ? choicesOf(file.glob) : [];
  // A glob such as `*.env` asks for the guarded files by name, whether or not they exist.
  const asked = globs.map((glob) => `${folder}/${glob.replace(/\*\*\/|\*/g, "")}`)
    .find((path) => !path.endsWith("/") && paths.hasAsWritten(path));
  if (asked) return asked;

  const { isPartial, isLoaded, patterns } = detailsOf(file, call);
  const isNarrowed = isPartial || globs.length > 0;
  const [project, ...others] = paths.place.roots;
  const holdsAnother = others.some((root) => isInside(root, folder));
  if (file.action === "delete" && !isNarrowed && !holdsAnother) {
    const named = paths.namedInside(folder) ?? paths.namedInside(file.path);
    if (named) return named;
  }
  if (!file.recursive || isLoaded) return undefined;
  if (patterns && isPartial && !guard.namesReads && !paths.namedAround(folder)) return undefined;
  // `git checkout .` or a formatter over the whole project picks its own files.
  const isEverywhere = holdsAnother || isInside(project ?? "", folder);
  if (!patterns && isPartial && globs.length === 0 && isEverywhere) return undefined;

  const skipsHidden = isPartial && globs.length === 0;
  const source = file.action === "write" && file.from ? file.from : folder;
  // Without a source, nothing says which files a write into a folder makes.
  if (file.action === "write" && !file.from && !isNarrowed) return undefined;
  let searched = 0;
  for (const place of paths.placesBelow(folder)) {
    for (const found of filesBelow(source + place.slice(folder.length), skipsHidden)) {
      const below = found.slice(source.length);
      const path = folder + below;
      if (!isChosen(below, globs) || !paths.hasAsWritten(path)) continue;
      if (!patterns || wouldShow(path, patterns, guard)) return path;
      if (++searched >= MAX_SEARCHED_FILES) return undefined;
    }
  }
}

function detailsOf(file: FileChange, { tool }: Call): Details {
  const use = tool?.uses.find(({ files }) => files.includes(file));
  if (use?.name === "Grep") {
    return { isPartial: true, isLoaded: false, patterns: [textOf(use.input.pattern)] };
  }
  const isIt = ({ action, glob, path, matches }: Effect): boolean =>
    action === file.action && glob === file.glob &&
    (path === file.path || matches?.includes(file.path) === true);
  const sources = (use?.facts?.commands ?? []).flatMap((command) =>
    command.effects.filter(isIt).map((effect) => ({ command, effect }))
  );
  const all = (holds: (source: { command: Command; effect: Effect }) => boolean): boolean =>
    sources.length > 0 && sources.every(holds);
  const isSearch = file.action === "read" &&
    all(({ command }) => command.destination.kind === "search");
  return {
    isPartial: all(({ effect }) => effect.partial === true),
    isLoaded: all(({ effect }) => effect.use === "loaded"),
    patterns: isSearch ? sources.flatMap(({ command }) => patternsOf(command)) : undefined,
  };
}

/** A search's patterns. The empty one, which every line matches, stands for what is not known. */
function patternsOf(command: Command): string[] {
  if (hasFlag(command, "--invert-match", "--file")) return [""];
  const given = flagValues(command, "--regexp");
  const words = given.length > 0 ? given : command.operands.slice(0, 1);
  return words.length > 0 ? words.map(({ text, unknown }) => unknown ? "" : text) : [""];
}

/** Whether a line of the file may match. Case and the dialects of patterns are read generously. */
function wouldShow(path: string, patterns: readonly string[], { test }: Guard): boolean {
  const isSmall = (attempt(() => stat(path))?.size ?? Infinity) <= MAX_SEARCHED_BYTES;
  const text = isSmall ? attempt(() => readText(path))?.toLowerCase() : undefined;
  if (!text) return false;
  return patterns.some((pattern) => {
    if (text.includes(pattern.toLowerCase())) return true;
    const source = pattern.replace(/\\([|(){}+?])/g, "$1").replace(/\[\[:\w+:\]\]/g, ".")
      .replace(/(?<!\\)[A-Z]/g, (letter) => letter.toLowerCase());
    if (!attempt(() => new RegExp(source))) return false;
    return text.split(/\r?\n/).some((line) => test(source, line));
  });
}

/** Spells out the choices in braces: `*.{ts,js}` gives two globs. */
function choicesOf(glob: string): string[] {
  const globs = [glob];
  for (const each of globs) {
    const [, before, choices, after] = /^([^{}]*)\{([^{}]*)\}(.*)$/s.exec(each) ?? [];
    if (choices === undefined || globs.length > MAX_GLOB_CHOICES) continue;
    globs.push(...choices.split(",").map((choice) => before + choice + after));
  }
  return globs.filter((each) => !each.includes("{"));
}

/** `below` starts with a slash. A glob with none matches a name, also that of a folder. */
function isChosen(below: string, globs: readonly string[]): boolean {
  return globs.length === 0 ||
    globs.some((glob) =>
      glob.includes("/")
        ? matchesWildcard(`*/${glob.replace(/\*\*\//g, "*").replace(/^\.?\//, "")}`, below)
        : below.slice(1).split("/").some((name) => matchesWildcard(glob, name))
    );
}

/** The files at or below a path, the nearest first. Links are not followed. */
function* filesBelow(top: string, skipsHidden: boolean): Generator<string> {
  const info = attempt(() => stat(top));
  if (info?.isFile) yield top;
  const folders = info?.isDirectory && !NOT_WALKED.test(basename(top)) ? [top] : [];
  let entries = 0;
  for (const folder of folders) {
    for (const { name, isDirectory } of attempt(() => [...Deno.readDirSync(folder)]) ?? []) {
      if (++entries > MAX_WALKED_ENTRIES) return;
      if (NOT_WALKED.test(name) || (skipsHidden && name.startsWith("."))) continue;
      if (isDirectory) folders.push(`${folder}/${name}`);
      else yield `${folder}/${name}`;
    }
  }
}
