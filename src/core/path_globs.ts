import type { FileChange } from "./call.ts";
import type { Glob, PathGlob } from "./hook.ts";
import { isInside, type Place, resolvePath } from "./paths.ts";

export interface GlobPlace extends Place {
  realPath(path: string): string;
  /** The work tree that holds a file, where that is another one of the repository at `cwd`. */
  otherWorkTree(path: string): string | undefined;
  /** Throws when that takes too long. */
  matchesGlob(glob: Glob, flags: string, text: string): boolean;
}

/** Relative globs start at `cwd`, and at the file's own work tree: an agent may move to one in the middle of a session. */
export function matchesPaths(
  globs: readonly PathGlob[],
  file: FileChange,
  place: GlobPlace,
): boolean {
  if (matchesFrom(globs, file, place)) return true;
  const tree = place.otherWorkTree(file.path);
  return tree !== undefined && matchesFrom(globs, file, { ...place, cwd: tree });
}

/** Whether a file matches some glob and no `!` glob, as written or with links resolved. */
function matchesFrom(globs: readonly PathGlob[], file: FileChange, place: GlobPlace): boolean {
  const fold = (path: string): string => place.os === "linux" ? path : path.toLowerCase();
  const spellings = (
    path: string,
  ): string[] => [...new Set([path, place.realPath(path)].map(fold))];

  function matches(glob: PathGlob, path: string): boolean {
    const { base, regex, excludes } = glob;
    return spellings(resolvePath(base, place)).some((root) => {
      // Deleting a folder deletes what is guarded inside it.
      if (!isInside(path, root)) {
        return file.action === "delete" && base !== "" && !excludes && isInside(root, path);
      }
      const below = path.slice(root.length).replace(/^\//, "");
      return regex === "" || place.matchesGlob(glob, place.os === "linux" ? "s" : "is", below);
    });
  }

  return spellings(file.path).some((path) => {
    const hits = globs.filter((glob) => matches(glob, path));
    const included = hits.length > 0 || globs.every(({ excludes }) => excludes);
    return included && !hits.some(({ excludes }) => excludes);
  });
}
