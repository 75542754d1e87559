// Matches paths against the globs of a hook's `paths`.
import type { Glob, PathGlob } from "./hook.ts";
import { isInside, type Os, resolvePath } from "./paths.ts";

export interface GlobPlace {
  readonly os: Os;
  readonly home: string;
  /** The folders at which relative globs start. */
  readonly roots: readonly string[];
  realPath(path: string): string;
  /** Throws when that takes too long. */
  matchesGlob(glob: Glob, flags: string, text: string): boolean;
}

/** A glob from one root. `start` is the absolute folder or file that its literal start names. */
interface Anchor {
  readonly glob: PathGlob;
  readonly start: string;
}

/** Stands for a part of a path that is not known, such as a variable's value. */
export const UNKNOWN_PART = "$_";

/** A step that starts with a dot, after the first wildcard and outside braces. */
const HIDDEN_STEP = /^[^{]*\*[^{]*\/\.[^./]/;

/** A hook's globs, anchored at each root, as written and with links resolved. */
export class PathSet {
  readonly #anchors: readonly Anchor[];

  constructor(globs: readonly PathGlob[], readonly place: GlobPlace) {
    const { os, home, roots, realPath } = place;
    this.#anchors = globs.flatMap((glob) => {
      const written = roots.map((cwd) => resolvePath(glob.base, { os, home, cwd }));
      const starts = new Set([...written, ...written.map((path) => realPath(path))]);
      return [...starts].map((start) => ({ glob, start }));
    });
  }

  /** Whether a path matches some glob and no `!` glob, as written or with links resolved. */
  has(path: string): boolean {
    if (this.hasAsWritten(path)) return true;
    const real = this.place.realPath(path);
    return real !== path && this.hasAsWritten(real);
  }

  hasAsWritten(path: string): boolean {
    const hits = this.#anchors.filter((anchor) => this.#matches(anchor, path));
    const included = hits.length > 0 || this.#anchors.every(({ glob }) => glob.excludes);
    return included && !hits.some(({ glob }) => glob.excludes);
  }

  /** The literal start of a glob, where that lies inside the folder and is not excluded. */
  namedInside(folder: string): string | undefined {
    const isExcluded = (path: string): boolean =>
      this.#anchors.some((anchor) => anchor.glob.excludes && this.#matches(anchor, path));
    return this.#anchors.find(({ glob, start }) =>
      !glob.excludes && glob.base !== "" && this.contains(folder, start) && !isExcluded(folder)
    )?.start;
  }

  /** Whether the folder lies at or inside the literal start of a glob. */
  namedAround(folder: string): boolean {
    return this.#anchors.some(({ glob, start }) =>
      !glob.excludes && glob.base !== "" && this.contains(start, folder)
    );
  }

  /** Whether a glob has this name as one of its steps. */
  spells(name: string): boolean {
    return this.#anchors.some(({ glob }) => !glob.excludes && glob.text.split("/").includes(name));
  }

  /** Where to look for the matches that lie below a folder. */
  placesBelow(folder: string, skipsHidden: boolean): string[] {
    const including = this.#anchors.filter(({ glob }) => !glob.excludes);
    if (including.length === 0) return [folder];
    const places = including.flatMap(({ glob, start }) => {
      if (skipsHidden && HIDDEN_STEP.test(glob.text)) return [];
      if (!this.contains(folder, start)) return this.contains(start, folder) ? [folder] : [];
      return skipsHidden && start.slice(folder.length).includes("/.") ? [] : [start];
    });
    return [...new Set(places)];
  }

  /**
   * The paths that a word with unknown parts may well mean. `$root/deploy` starts at a repository
   * or the home, and `deploy/$stage/app.yml` follows a glob that starts with `deploy/production`.
   */
  guessesFor(word: string, cwd: string): string[] {
    const { os, home, roots } = this.place;
    const path = resolvePath(word, { os, home, cwd });
    if (word.startsWith(UNKNOWN_PART)) {
      const rest = word.slice(UNKNOWN_PART.length);
      const tops = /^[/\\]/.test(rest) ? [...roots, home] : [];
      return [path, ...tops.map((top) => resolvePath(top + rest, { os, home, cwd }))];
    }
    const steps = path.split("/");
    const aligned = this.#anchors.map(({ start }) => {
      const own = start.split("/");
      const fills = (at: number): boolean => steps[at] === UNKNOWN_PART && at < steps.length - 1;
      return steps.map((step, at) => fills(at) ? own[at] ?? step : step).join("/");
    });
    return [...new Set([path, ...aligned])];
  }

  /** As `isInside`, but in any case where file names usually ignore it. */
  contains(folder: string, path: string): boolean {
    if (this.place.os === "linux") return isInside(path, folder);
    return isInside(path.toLowerCase(), folder.toLowerCase());
  }

  #matches({ glob, start }: Anchor, path: string): boolean {
    if (!this.contains(start, path)) return false;
    const below = path.slice(start.length).replace(/^\//, "");
    const flags = this.place.os === "linux" ? "s" : "is";
    return glob.regex === "" || this.place.matchesGlob(glob, flags, below);
  }
}
