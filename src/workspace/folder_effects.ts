// Whether a call on a whole folder, such as `rm -rf api`, reaches a file that a rule guards.
// Agents search and tidy whole projects all the time, so only what is really reached counts.
import type { Call, FileChange } from "../core/call.ts";
import { hasFlag } from "../core/commands.ts";
import type { Command, Effect } from "../core/facts.ts";
import { textOf } from "../core/json.ts";
import type { PathSet } from "../core/path_globs.ts";
import { isInside } from "../core/paths.ts";
import { FolderWalk } from "./folder_walk.ts";
import {
  choicesOf,
  type Exclusions,
  exclusionsOf,
  isChosen,
  isExcluded,
  negatedGlobs,
  patternsOf,
  wouldShow,
} from "./searches.ts";

/** Folders of installed or generated files, in which a look-alike of a guarded file is no loss. */
const NOT_WALKED = /^(\.git|node_modules|\.?venv|__pycache__)$/;

export interface Guard {
  readonly paths: PathSet;
  /** Whether it is there to stop reads, and so asks for every kind of search. */
  readonly guardsReads: boolean;
  /** How long one pattern may run over one file. */
  readonly timeoutMs: number;
  /** Whether a folder that is too large to look through fails the guard. Else it matches. */
  readonly failsOnExcess: boolean;
}

/** What is known of one effect on a folder, beyond its `FileChange`. */
interface Details {
  /** Only some of the files are meant, and not the hidden ones unless `takesHidden`. */
  readonly isPartial: boolean;
  readonly takesHidden?: boolean;
  /** A search picks the files for another command. */
  readonly isPicked?: boolean;
  /** What each command with this effect leaves out. */
  readonly exclusions: readonly Exclusions[];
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
interface CommandEffect {
  readonly command: Command;
  readonly effect: Effect;
  readonly path: string;
  /** The search that picks its files, as in `grep -rl old | xargs sed -i`. */
  readonly picker?: Command;
}

/** The whole-folder effects of one call. */
export class FolderEffects {
  readonly #call: Call;
  #sources?: Map<string, CommandEffect[]>;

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
      const { pattern, glob, multiline } = search.input;
      return {
        isPartial: true,
        isLoaded: false,
        exclusions: [negatedGlobs(textOf(glob).split(/\s+/))],
        patterns: [multiline ? "" : textOf(pattern)],
      };
    }
    this.#sources ??= Map.groupBy(
      uses.flatMap(({ facts }) => sourcesIn(facts?.commands ?? [])),
      ({ path, effect }) => keyOf(path, effect),
    );
    const sources = this.#sources.get(keyOf(file.path, file)) ?? [];
    const all = (holds: (source: CommandEffect) => boolean): boolean =>
      sources.length > 0 && sources.every(holds);
    const pickers = sources.flatMap(({ picker }) => picker ?? []);
    if (all(({ picker }) => picker !== undefined)) return detailsOfPicked(pickers);
    const isSearch = file.action === "read" &&
      all(({ command }) => command.destination.kind === "search");
    return {
      isPartial: all(({ effect }) => effect.partial === true),
      takesHidden: sources.some(({ command }) => hasFlag(command, "--hidden")),
      exclusions: file.action === "delete" ? [] : sources.map((it) => exclusionsOf(it.command)),
      isLoaded: all(({ effect }) => effect.use === "loaded"),
      patterns: isSearch ? sources.flatMap(({ command }) => patternsOf(command)) : undefined,
    };
  }
}

function keyOf(path: string, { action, glob = "" }: FileChange | Effect): string {
  return `${action}\0${glob}\0${path}`;
}

function sourcesIn(commands: readonly Command[]): CommandEffect[] {
  return commands.flatMap((command) => {
    const [search, filter] = command.inputFrom.map((at) => commands[at]!)
      .filter(({ destination }) => destination.kind === "search");
    // A second search shortens the list, in a way that is not followed.
    const listsFiles = search && !filter && hasFlag(search, "--files-with-matches");
    return command.effects.flatMap((effect) => {
      const picker = listsFiles && effect.partial && effect.use !== "loaded" ? search : undefined;
      return (effect.matches ?? [effect.path]).map((path) => ({ command, effect, path, picker }));
    });
  });
}

/** The files that a search lists are just those in which it finds a line. */
function detailsOfPicked(searches: readonly Command[]): Details {
  const skipsHidden = (search: Command): boolean =>
    search.effects.some(({ partial }) => partial) && !hasFlag(search, "--hidden");
  return {
    isPartial: true,
    isPicked: true,
    isLoaded: false,
    takesHidden: !searches.every(skipsHidden),
    exclusions: searches.map(exclusionsOf),
    patterns: searches.flatMap(patternsOf),
  };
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

function isWorthALook(effect: FolderEffect, { paths, guardsReads }: Guard): boolean {
  const { file, folder, globs, isPartial, isPicked, isLoaded, patterns } = effect;
  if (!file.recursive || isLoaded) return false;
  if (isPicked) return true;
  if (patterns) return !isPartial || guardsReads || paths.namedAround(folder);
  if (globs.length > 0) return true;
  // `git checkout .`, or a formatter over a whole project, picks its own files.
  if (isPartial) return !paths.place.roots.some((root) => isInside(root, folder));
  // Without a source, nothing says which files a write into a folder makes.
  return file.action !== "write" || file.from !== undefined;
}

function guardedOnDisk(effect: FolderEffect, guard: Guard): string | undefined {
  const { file, folder, globs, isPartial, takesHidden, exclusions, patterns } = effect;
  const { paths, timeoutMs } = guard;
  const skipsHidden = isPartial && !takesHidden && globs.length === 0;
  const isTaken = (below: string): boolean =>
    isChosen(below, globs) &&
    (exclusions.length === 0 || exclusions.some((it) => !isExcluded(below, it)));
  // A copy makes the files that its source holds.
  const source = file.action === "write" && file.from ? file.from : folder;
  const walk = new FolderWalk((name) => NOT_WALKED.test(name) && !paths.spells(name));
  for (const place of paths.placesBelow(folder, skipsHidden)) {
    for (const found of walk.filesBelow(source + place.slice(folder.length), skipsHidden)) {
      const below = found.slice(source.length);
      const path = folder + below;
      if (!paths.hasAsWritten(path) || !isTaken(below)) continue;
      if (!patterns || wouldShow(walk.textOf(path), patterns, timeoutMs)) return path;
    }
  }
  if (walk.excess === undefined) return undefined;
  if (!guard.failsOnExcess) return folder;
  throw new Error(`${source} has ${walk.excess}, too much to look through. Name a smaller folder`);
}
