import { isInside, relative } from "../../../core/paths.ts";

/** The path as a person would name it from the project. */
export function shortPath(path: string, project: string, home: string): string {
  if (path !== project && isInside(path, project)) return relative(project, path);
  return isInside(path, home) ? `~${path.slice(home.length)}` : path;
}
