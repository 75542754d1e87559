// A store names a file by its key: the path from the project, or the absolute path of one outside.
import { basename, dirname, isInside } from "../../core/paths.ts";
import { realPath } from "../../system/files.ts";

interface Rooted {
  readonly project: string;
}

/** The project itself has the empty key. */
export function keyOf({ project }: Rooted, path: string): string {
  return isInside(path, project) ? path.slice(project.replace(/\/$/, "").length + 1) : path;
}

export function pathOf({ project }: Rooted, key: string): string {
  if (isOutside(key)) return key;
  return key === "" ? project : `${project.replace(/\/$/, "")}/${key}`;
}

export function keyIn(folder: string, name: string): string {
  return folder === "" ? name : `${folder}/${name}`;
}

/** The real path of a file, or of a link rather than its target. */
export function placeOf(path: string): string {
  const folder = dirname(path);
  if (folder === path || basename(path) === "") return path;
  return `${realPath(folder).replace(/\/$/, "")}/${basename(path)}`;
}

export function isOutside(key: string): boolean {
  return Deno.build.os === "windows" ? /^([A-Za-z]:)?\//.test(key) : key.startsWith("/");
}

/** Whether `key` is `folder` or lies in it. */
function isUnder(key: string, folder: string): boolean {
  return folder === "" ? !isOutside(key) : isInside(key, folder);
}

/** Whether `key` is under one of the keys that the user named, if any were. */
export function isWithin(key: string, paths?: readonly string[]): boolean {
  return paths?.some((path) => isUnder(key, path)) ?? true;
}

/** The folders above a key, outermost first. */
export function parentsOf(key: string): string[] {
  const parents: string[] = [];
  for (let at = key.indexOf("/", 1); at > 0; at = key.indexOf("/", at + 1)) {
    parents.push(key.slice(0, at));
  }
  return parents;
}

export function byKey(a: { key: string }, b: { key: string }): number {
  return a.key < b.key ? -1 : 1;
}
