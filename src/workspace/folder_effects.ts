// Whether a call on a whole folder, such as `rm -rf api`, reaches a file that a rule guards.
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

interface FolderEffect extends Details {
  readonly file: FileChange;
  /** The file's path, with links resolved. */
  readonly folder: string;
  /** The file's glob, with its braces spelt out. */
  readonly globs: readonly string[];
}

/** One effect of a shell call, with the command that has it. */
interface Source {
  readonly command: Command;
  readonly effect: Effect;
}

/** The whole-folder effects of one call. */
export class FolderEffects {
  readonly #call: Call;
  #sources?: Map<string, Source[]>;

  constructor(call: Call) {
    this.#call = call;
  }

  /** A guarded path below the folder that `file` names, if the call reaches one. */
  guardedBelow(file: FileChange, guard: Guard): string | undefined {
    if (!file.recursive && file.action !== "delete") return undefined;
    const { paths } = guard;
    const effect = {
      ...this.#detailsOf(file),
      file,
      folder: paths.place.realPath(file.path),
      globs: file.glob && !file.glob.startsWith("!") ? choicesOf(file.glob) : [],
    };
    const named = guardedByName(effect, paths);
    return named ?? (isWorthALook(effect, guard) ? guardedOnDisk(effect, guard) : undefined);
  }

  #detailsOf(file: FileChange): Details {
    const uses = this.#call.tool?.uses ?? [];
    const search = uses.find(({ name, files }) => name === "Grep" && files.includes(file));
    if (search) {
      return { isPartial: true, isLoaded: false, patterns: [textOf(search.input.pattern)] };
    }
    this.#sources ??= sourcesByFile(uses.flatMap(({ facts }) => facts?.commands ?? []));
    const sources = this.#sources.get(keyOf(file.path, file)) ?? [];
    const all = (holds: (source: Source) => boolean): boolean =>
      sources.length > 0 && sources.every(holds);
    const isSearch = file.action === "read" &&
      all(({ command }) => command.destination.kind === "search");
    return {
      isPartial: all(({ effect }) => effect.partial === true),
      isLoaded: all(({ effect }) => effect.use === "loaded"),
      patterns: isSearch ? sources.flatMap(({ command }) => patternsOf(command)) : undefined,
    };
  }
}

function keyOf(path: string, { action, glob = "" }: FileChange | Effect): string {
  return `${action}\0${glob}\0${path}`;
}

function sourcesByFile(commands: readonly Command[]): Map<string, Source[]> {
  const sources = commands.flatMap((command) =>
    command.effects.flatMap((effect) =>
      (effect.matches ?? [effect.path]).map((path) => ({ command, effect, path }))
    )
  );
  return Map.groupBy(sources, ({ path, effect }) => keyOf(path, effect));
}

/** A guarded path that the call's words reach, whether or not it exists. */
function guardedByName(effect: FolderEffect, paths: PathSet): string | undefined {
  const { file, folder, globs, isPartial } = effect;
  if (globs.length > 0) {
    // A glob such as `*.env` asks for the guarded files by name.
    return globs.map((glob) => `${folder}/${glob.replace(/\*\*\/|\*/g, "")}`)
      .find((path) => !path.endsWith("/") && paths.hasAsWritten(path));
  }
  // A glob's start need not exist in every other repository, so there the disk decides.
  const holdsAnother = paths.place.roots.slice(1).some((root) => isInside(root, folder));
  if (file.action !== "delete" || isPartial || holdsAnother) return undefined;
  return paths.namedInside(folder) ?? paths.namedInside(file.path);
}

function isWorthALook(effect: FolderEffect, { paths, namesReads }: Guard): boolean {
  const { file, folder, globs, isPartial, isLoaded, patterns } = effect;
  if (!file.recursive || isLoaded) return false;
  if (patterns) return !isPartial || namesReads || paths.namedAround(folder);
  if (globs.length > 0) return true;
  // `git checkout .`, or a formatter over a whole project, picks its own files.
  if (isPartial) return !paths.place.roots.some((root) => isInside(root, folder));
  // Without a source, nothing says which files a write into a folder makes.
  return file.action !== "write" || file.from !== undefined;
}

function guardedOnDisk(effect: FolderEffect, guard: Guard): string | undefined {
  const { file, folder, globs, isPartial, patterns } = effect;
  const skipsHidden = isPartial && globs.length === 0;
  // A copy makes the files that its source holds.
  const source = file.action === "write" && file.from ? file.from : folder;
  let searched = 0;
  for (const place of guard.paths.placesBelow(folder)) {
    const way = place.slice(folder.length);
    if (skipsHidden && way.includes("/.")) continue;
    for (const found of filesBelow(source + way, skipsHidden)) {
      const below = found.slice(source.length);
      const path = folder + below;
      if (!isChosen(below, globs) || !guard.paths.hasAsWritten(path)) continue;
      if (!patterns || wouldShow(path, patterns, guard)) return path;
      if (++searched >= MAX_SEARCHED_FILES) return undefined;
    }
  }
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
