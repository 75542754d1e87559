// The ignore rules that do not live in a .gitignore, and the files that a repository tracks.
// A base keeps a copy of the rules, so we always know what a snapshot skipped.
import { dirname, isInside, resolvePath } from "../../core/paths.ts";
import { attempt, readText, realPath, stat } from "../../system/files.ts";
import { fieldsOf, type GitResult, isGitFailure, linesOf } from "../../system/git.ts";
import type { Deadline } from "./deadline.ts";
import { keyIn, keyOf, parentsOf, pathOf } from "./keys.ts";
import type { Store } from "./store.ts";
import { git, runChecked, throughIndex } from "./store_git.ts";

/** The ending of a file that we are about to rename into place. */
export const TEMPORARY_ENDING = ".nxt-tmp";

export interface UserGit {
  /** Files of rules, weakest first. */
  readonly ruleFiles: string[];
  readonly index?: string;
}

/** What git printed. The project need not be a repository, or one that our git can read. */
async function outputOrNothing(running: Promise<GitResult>): Promise<Uint8Array> {
  try {
    return (await running).stdout;
  } catch (error) {
    if (isGitFailure(error)) return new Uint8Array();
    throw error;
  }
}

/** Asks the user's git for paths. Neither question writes a file or runs a configured program. */
export async function findUserGit(store: Store, deadline: Deadline): Promise<UserGit> {
  const { machine, project: cwd } = store;
  const configHome = machine.pathFrom("XDG_CONFIG_HOME") ?? `${machine.home}/.config`;
  const env = { HOME: machine.home, GIT_CEILING_DIRECTORIES: dirname(cwd) };
  async function ask(...args: string[]): Promise<string[]> {
    const running = runChecked({ machine, environment: "configured", cwd }, args, {
      env,
      deadline,
    });
    return linesOf(await outputOrNothing(running))
      .map((path) => resolvePath(path, { os: machine.os, home: machine.home, cwd }));
  }
  const [[global = `${configHome}/git/ignore`], [local, index]] = await Promise.all([
    ask("config", "--path", "core.excludesFile"),
    ask("rev-parse", "--git-path", "info/exclude", "--git-path", "index"),
  ]);
  return { ruleFiles: [global, local ?? `${cwd}/.git/info/exclude`], index };
}

export function readRules(
  store: Store,
  { ruleFiles, tooLarge }: { ruleFiles: readonly string[]; tooLarge: readonly string[] },
): string {
  const state = realPath(store.machine.folder("state"));
  const ourselves = isInside(state, store.project) ? [keyOf(store, state)] : [];
  const texts = ruleFiles.map((path) =>
    attempt(() => stat(path)?.isFile ? readText(path) : "") ?? ""
  );
  const skipped = [...ourselves, ...tooLarge].map(ruleFor);
  return [...store.settings.exclude, ...texts, ...skipped, `*${TEMPORARY_ENDING}`, ""].join("\n");
}

/** The rule that matches just this key. */
function ruleFor(key: string): string {
  return `/${key.replace(/[\\*?[ ]/g, "\\$&").replace(/[\r\n]/g, "?")}`;
}

/** Whether `exclude` names this folder, as one that a build makes again. */
export function isExcludedFolder({ settings }: Store, key: string): boolean {
  return settings.exclude.includes(`${key.slice(key.lastIndexOf("/") + 1)}/`);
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

/** The files that the repository at `folder` tracks. The rules around it must not hide them. */
export async function trackedIn(
  store: Store,
  folder: string,
  deadline: Deadline,
): Promise<string[]> {
  const { index } = await findUserGit({ ...store, project: pathOf(store, folder) }, deadline);
  return (await readIndex(store, index, [], deadline)).map((key) => keyIn(folder, key));
}

async function readIndex(
  store: Store,
  index: string | undefined,
  flags: string[],
  deadline: Deadline,
): Promise<string[]> {
  if (!index) return [];
  const args = ["ls-files", "-z", "--cached", ...flags];
  return fieldsOf(await outputOrNothing(git(store, args, throughIndex(store, index, deadline))));
}
