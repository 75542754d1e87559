import * as pathe from "pathe";

export type Os = "linux" | "darwin" | "windows";

/** What a path is read against. Paths inside the program use forward slashes on every system. */
export interface Place {
  readonly os: Os;
  readonly home: string;
  readonly cwd: string;
  /** The names in a folder, or none if it cannot be listed. Without it, no wildcard matches. */
  readonly namesIn?: (folder: string) => string[];
  /** Whether a path is a folder, or a link to one. Without it, only the spelling tells. */
  readonly isFolder?: (path: string) => boolean;
  /** The text of a patch file. Without it, only a patch that the call itself holds is read. */
  readonly readPatch?: (path: string) => string | undefined;
}

/** No system opens a longer path by name, but for Windows with a setting. */
export const MAX_PATH_LENGTH = 4096;

/** The server and the share of a path such as //server/share/file. */
const SHARE = /^\/\/[^/]+\/[^/]+/;

export const { basename, dirname, extname, relative } = pathe;

/** Joins paths, and keeps both slashes at the start of a share, as pathe's `join` does not. */
export function join(...parts: string[]): string {
  const joined = pathe.join(...parts);
  return SHARE.test(parts[0] ?? "") && !joined.startsWith("//") ? `/${joined}` : joined;
}

/** A folder and each one above it, the nearest first. It ends at `top`, if it comes by there. */
export function upFrom(start: string, top?: string): string[] {
  const folders = [start.slice(0, MAX_PATH_LENGTH)];
  for (const folder of folders) {
    const parent = dirname(folder);
    if (folder !== top && parent !== folder) folders.push(parent);
  }
  return folders;
}

export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => home);
}

/** The absolute, normalised form of a path as a person or a model wrote it. */
export function resolvePath(path: string, { os, home, cwd }: Place): string {
  const expanded = expandHome(path, home);
  if (os === "windows") return resolveOnWindows(expanded, cwd);
  // pathe reads "\" and "C:" as Windows does. Elsewhere they are part of a name, so we hide them.
  const hide = (text: string): string => text.replaceAll("\\", "\0");
  const absolute = expanded.startsWith("/") ? expanded : `${cwd}/${expanded}`;
  return pathe.resolve(hide(absolute).replace(/^\/*/, "/")).replaceAll("\0", "\\");
}

function resolveOnWindows(written: string, cwd: string): string {
  const [path = "", folder = ""] = [written, cwd].map((text) =>
    text.replaceAll("\\", "/").replace(/^\/\/[?.]\/UNC\//i, "//").replace(/^\/\/[?.]\/(?=\w:)/, "")
  );
  const rootOf = (text: string): string | undefined =>
    (SHARE.exec(text) ?? /^[a-z]:/i.exec(text))?.[0];
  const [own, current = ""] = [rootOf(path), rootOf(folder)];
  const root = own ?? current;
  const rest = path.slice(own?.length);
  // C:name starts at the current folder if that is on the same drive.
  const isRelative = !rest.startsWith("/") && root.toLowerCase() === current.toLowerCase() &&
    !SHARE.test(path);
  const below = pathe.resolve(
    `/${isRelative ? folder.slice(current.length) : ""}/${rest}`.replace(/^\/+/, "/"),
  );
  if (SHARE.test(root)) return below === "/" ? root : root + below;
  return root.toUpperCase() + below;
}

/** Git Bash and Cygwin spell C:/ as /c/ and /cygdrive/c/. */
export function fromGitBash(path: string, os: Os): string {
  return os === "windows" ? path.replace(/^(?:\/cygdrive)?\/([a-z])(?:\/|$)/i, "$1:/") : path;
}

/** Whether a path with forward slashes starts at the top of a file system, a drive or a share. */
export function isAbsolute(path: string): boolean {
  return /^([A-Za-z]:)?\//.test(path);
}

export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** Makes a path match only itself when it is used in `paths`. */
export function escapeGlob(path: string): string {
  return path.replace(/[\\*?[\]{}!]/g, "\\$&");
}
