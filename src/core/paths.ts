import * as pathe from "pathe";

export type Os = "linux" | "darwin" | "windows";

/** What a path is read against. Paths inside the program use forward slashes on every system. */
export interface Place {
  readonly os: Os;
  readonly home: string;
  readonly cwd: string;
  /** The names in a folder, and none where it cannot be listed. Without it, a wildcard matches nothing. */
  readonly namesIn?: (folder: string) => string[];
  /** Whether a path is a folder, or a link to one. Without it, only the spelling tells. */
  readonly isFolder?: (path: string) => boolean;
}

/** No system opens a longer one by name, but for Windows with a setting. */
export const MAX_PATH_LENGTH = 4096;

export const { basename, dirname, extname, join, relative } = pathe;

export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => home);
}

/** The absolute, normalised form of a path as a person or a model wrote it. */
export function resolvePath(path: string, { os, home, cwd }: Place): string {
  const expanded = expandHome(path, home);
  if (os === "windows") return pathe.resolve(cwd, expanded);
  // pathe reads "\" and "C:" as Windows does. Elsewhere they are part of a name, so they are hidden from it.
  const hide = (text: string): string => text.replaceAll("\\", "\0");
  const absolute = expanded.startsWith("/") ? expanded : `${cwd}/${expanded}`;
  return pathe.resolve(hide(absolute).replace(/^\/*/, "/")).replaceAll("\0", "\\");
}

export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** Makes a path match only itself when it is used in `paths`. */
export function escapeGlob(path: string): string {
  return path.replace(/[\\*?[\]{}!]/g, "\\$&");
}
