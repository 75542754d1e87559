// The ignore rules that do not live in a .gitignore. A base keeps a copy, so we always know what a snapshot skipped.
import { dirname, isInside, resolvePath } from "../../core/paths.ts";
import { attempt, readText, realPath, stat } from "../../system/files.ts";
import type { Deadline } from "./deadline.ts";
import {
  fieldsOf,
  git,
  type GitOutput,
  isGitFailure,
  linesOf,
  runGit,
  throughIndex,
} from "./store_git.ts";
import { keyOf, parentsOf, pathOf, type Store } from "./store.ts";

export interface UserGit {
  /** Files of rules, weakest first. */
  readonly ruleFiles: string[];
  readonly index?: string;
}

const NO_OUTPUT: GitOutput = { stdout: new Uint8Array(), stderr: "" };

/** The project need not be a repository, or one that our git can read. */
function orNothing(error: unknown): GitOutput {
  if (isGitFailure(error)) return NO_OUTPUT;
  throw error;
}

/** Asks the user's own git setup for paths. Neither question writes a file or runs a configured program. */
export async function findUserGit(store: Store, deadline: Deadline): Promise<UserGit> {
  const { machine, project } = store;
  const configHome = machine.pathFrom("XDG_CONFIG_HOME") ?? `${machine.home}/.config`;
  const env = {
    HOME: machine.home,
    XDG_CONFIG_HOME: configHome,
    GIT_CEILING_DIRECTORIES: dirname(project),
  };
  const options = { cwd: project, env, deadline };
  const ask = async (...args: string[]): Promise<string[]> =>
    linesOf(await runGit(store, args, options).catch(orNothing))
      .map((path) => resolvePath(path, { os: machine.os, home: machine.home, cwd: project }));
  const [[global = `${configHome}/git/ignore`], [local, index]] = await Promise.all([
    ask("config", "--path", "core.excludesFile"),
    ask("rev-parse", "--git-path", "info/exclude", "--git-path", "index"),
  ]);
  return { ruleFiles: [global, local ?? `${project}/.git/info/exclude`], index };
}

export function readRules(store: Store, ruleFiles: string[]): string {
  const state = realPath(store.machine.folder("state"));
  const ourselves = isInside(state, store.project)
    ? [`/${keyOf(store, state).replace(/[\\*?[ ]/g, "\\$&")}/`]
    : [];
  const texts = ruleFiles.map((path) =>
    attempt(() => stat(path)?.isFile ? readText(path) : "") ?? ""
  );
  return [...store.settings.exclude, ...texts, ...ourselves, ""].join("\n");
}

export function ignoreFlags(rulesFile: string): string[] {
  return [`--exclude-from=${rulesFile}`, "--exclude-per-directory=.gitignore"];
}

/**
 * Splits what `ls-files --ignored --directory` lists. A folder that it lists along with its content
 * is not itself ignored: it only holds nothing else.
 */
export function sortIgnored(names: readonly string[]): { files: string[]; folders: string[] } {
  const folders = names.filter((name) => name.endsWith("/")).map((name) => name.slice(0, -1));
  const files = names.filter((name) => !name.endsWith("/"));
  const entered = new Set([...files, ...folders].flatMap(parentsOf));
  return { files, folders: folders.filter((folder) => !entered.has(folder)) };
}

/** Files that the user's repository tracks although a rule matches them. */
export function trackedButIgnored(
  store: Store,
  { index, rulesFile, deadline }: { index?: string; rulesFile: string; deadline: Deadline },
): Promise<string[]> {
  return readIndex(store, index, ["--ignored", ...ignoreFlags(rulesFile)], deadline);
}

/** The files that a repository inside the project tracks. The rules of the one around it must not hide them. */
export async function trackedInNested(
  store: Store,
  folder: string,
  deadline: Deadline,
): Promise<string[]> {
  const { index } = await findUserGit({ ...store, project: pathOf(store, folder) }, deadline);
  return (await readIndex(store, index, [], deadline)).map((key) => `${folder}/${key}`);
}

async function readIndex(
  store: Store,
  index: string | undefined,
  flags: string[],
  deadline: Deadline,
): Promise<string[]> {
  const args = ["ls-files", "-z", "--cached", ...flags];
  return index
    ? fieldsOf(await git(store, args, throughIndex(store, index, deadline)).catch(orNothing))
    : [];
}
