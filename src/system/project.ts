import { dirname, isInside, resolvePath, upFrom } from "../core/paths.ts";
import { attempt, lstat, readText, realPath, stat } from "./files.ts";
import type { Machine } from "./machine.ts";

/** The git work tree around a directory, else that directory, with links resolved. */
export function findProject(directory: string, machine: Machine): string {
  const start = realPath(resolvePath(directory, { ...machine, cwd: machine.home }));
  return findWorkTree(start) ?? start;
}

/** The git work tree at or above an absolute path. */
export function findWorkTree(path: string): string | undefined {
  return upFrom(path).find((folder) => attempt(() => lstat(`${folder}/.git`)));
}

/** The project of the folder where a command was typed. */
export function currentProject(machine: Machine): string {
  return findProject(Deno.cwd(), machine);
}

/** Whether `tree` is another work tree of the project's repository. */
export function isOtherWorkTree(tree: string, project: string, machine: Machine): boolean {
  return tree !== project &&
    attempt(() => repositoryOf(tree, machine) === repositoryOf(project, machine)) === true;
}

/**
 * The name that a folder has in every work tree of its repository: its path in the main work tree,
 * or below the git directory when that is bare.
 */
export function repositoryOf(folder: string, machine: Machine): string {
  const tree = findProject(folder, machine);
  if (!isInside(folder, tree)) return mainWorkTreeOf(folder, machine);
  return mainWorkTreeOf(tree, machine) + folder.slice(tree.length);
}

function mainWorkTreeOf(project: string, machine: Machine): string {
  const from = (cwd: string, path: string): string =>
    realPath(resolvePath(path.trim(), { ...machine, cwd }));
  const pointer = stat(`${project}/.git`)?.isFile
    ? /^gitdir: (.+)/.exec(readText(`${project}/.git`) ?? "")?.[1]
    : undefined;
  if (!pointer) return project;
  const own = from(project, pointer);
  const common = readText(`${own}/commondir`);
  // Any folder can claim to be a work tree. The repository must name it in return.
  const confirmed = from(own, readText(`${own}/gitdir`) ?? "") === `${project}/.git`;
  const shared = common && confirmed ? from(own, common) : undefined;
  return shared && dirname(own) === `${shared}/worktrees`
    ? shared.replace(/\/\.git$/, "")
    : project;
}
