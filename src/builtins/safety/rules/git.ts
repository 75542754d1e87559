// The rules `git-discard` and `git-remote`.
import { flagValues, hasFlag } from "../../../core/commands.ts";
import type { Command } from "../../../core/facts.ts";
import { resolvePath } from "../../../core/paths.ts";
import { attempt, lstat, realPath } from "../../../system/files.ts";
import { findWorkTree } from "../../../system/project.ts";
import { findDanger, riskOf, risksIn } from "../patterns.ts";
import type { Risk, Subject } from "../rule.ts";
import { TEMP_FOLDER } from "../tables/disposable.ts";
import { DISCARDS_CHANGES, GIT_DISCARDS, GIT_PUSHES } from "../tables/git.ts";

export function gitRemote({ commands }: Subject): AsyncIterable<Risk> {
  // A repository in a temp folder stands in for a remote, and nobody else pushes to it.
  const isTrial = ({ operands: [remote] }: Command): boolean =>
    remote !== undefined && TEMP_FOLDER.test(remote.text) && !remote.text.includes("..");
  return risksIn(GIT_PUSHES, commands.filter((command) => !isTrial(command)));
}

export async function* gitDiscard(subject: Subject): AsyncIterable<Risk> {
  for (const command of subject.commands) {
    const discard = await findDanger(GIT_DISCARDS, command) ??
      (checksOutFiles(command) ? DISCARDS_CHANGES : undefined);
    if (!discard || isInThrowaway(command, subject) || removesOwnTree(command, subject)) continue;
    if (discard.takes !== "work tree" && await isInTempRepository(command, subject)) continue;
    if (await deletesOwnBranches(command, subject)) continue;
    if (!discard.takes) {
      yield riskOf(discard, command);
      continue;
    }
    const count = isRedirected(command)
      ? "unknown"
      : await (await import("./uncommitted.ts")).countUncommitted(command, discard.takes, subject);
    if (count === "nothing") continue;
    const files = count === 1 ? "1 file" : `${count} files`;
    const isCounted = count !== "unknown" && count > 0 && discard.takes !== "ignored";
    const loss = isCounted ? `${discard.loss} in ${files}` : discard.loss;
    yield riskOf({ ...discard, loss }, command);
  }
}

/** Whether git is told to work on another repository or tree than its folder's. */
function isRedirected(command: Command): boolean {
  return hasFlag(command, "--git-dir", "--work-tree") ||
    Object.keys(command.variables).some((name) => /^GIT_(DIR|WORK_TREE|INDEX_FILE)$/.test(name));
}

/** Whether it removes a work tree that is not there yet, and that the same call adds. */
function removesOwnTree(command: Command, { commands, host }: Subject): boolean {
  const treeOf = ({ subcommands, operands: [tree], cwd }: Command, verb: string): string =>
    tree && subcommands.join(" ") === `worktree ${verb}`
      ? resolvePath(tree.text, { ...host.machine, cwd })
      : "";
  const tree = treeOf(command, "remove");
  return tree !== "" && !attempt(() => lstat(tree)) &&
    commands.slice(0, commands.indexOf(command)).some((each) => treeOf(each, "add") === tree);
}

/** Whether git works in a repository that is yet to be made, in a temp folder, to try things. */
function isInThrowaway(command: Command, { commands }: Subject): boolean {
  if (command.elsewhere || isRedirected(command)) return false;
  const earlier = commands.slice(0, commands.indexOf(command));
  const has = (program: string): boolean => earlier.some((each) => each.program === program);
  const makesOne = earlier.some(({ subcommands }) => /^(init|clone)$/.test(subcommands[0] ?? ""));
  const namesTemp = earlier.some(({ args }) => args.some(({ text }) => TEMP_FOLDER.test(text)));
  if (command.cwdUnknown) return makesOne && (has("mktemp") || namesTemp);
  const folder = realPath(command.cwd);
  const hasLeft = has("cd") && !command.cdMayFail;
  return (makesOne || hasLeft) && TEMP_FOLDER.test(folder) && !findWorkTree(folder);
}

/** Whether the whole repository lies in a temp folder, where `rm -r` of it would pass too. */
async function isInTempRepository(command: Command, subject: Subject): Promise<boolean> {
  const { cwd, cwdUnknown, cdMayFail } = command;
  if (cwdUnknown || cdMayFail || isRedirected(command)) return false;
  const tree = findWorkTree(realPath(cwd));
  if (!tree || tree === subject.host.project) return false;
  // A linked work tree shares its branches and stashes with a repository that may lie anywhere.
  if (!attempt(() => lstat(`${tree}/.git`))?.isDirectory) return false;
  const places = new (await import("./places.ts")).Places(subject, () => undefined);
  return places.isTemporary(tree) && !places.holdsProject(tree) && !places.projectAround(tree);
}

/** Whether it deletes only branches that the same call makes, and to which it commits nothing. */
async function deletesOwnBranches(command: Command, subject: Subject): Promise<boolean> {
  const { subcommands, operands, cwd, cwdUnknown } = command;
  if (subcommands[0] !== "branch" || cwdUnknown || isRedirected(command)) return false;
  const earlier = subject.commands.slice(0, subject.commands.indexOf(command));
  const mayAddWork = (each: Command): boolean =>
    each.subcommands[0] === "commit" || (each.program === "git" && hasFlag(each, "--move"));
  if (earlier.some(mayAddWork)) return false;
  const made = earlier.filter((each) => each.program === "git" && each.cwd === cwd)
    .flatMap(branchesMadeBy);
  const names = operands.map(({ text }) => text);
  if (operands.some(({ text, unknown }) => unknown || !made.includes(text))) return false;
  // Making a branch fails if it is there already, and the delete may still run.
  return await (await import("./uncommitted.ts")).lacksBranches(cwd, names, subject);
}

function branchesMadeBy(command: Command): string[] {
  const isPlainBranch = command.subcommands[0] === "branch" && command.flags.length === 0;
  const words = isPlainBranch ? command.operands : flagValues(command, "-b", "--create");
  return words.slice(0, 1).map(({ text }) => text);
}

/** Whether it is a `git checkout` of paths. */
function checksOutFiles(command: Command): boolean {
  const { program, subcommands, args, operands, effects } = command;
  if (program !== "git" || subcommands[0] !== "checkout") return false;
  if (hasFlag(command, "--help")) return false;
  const namesPaths = args.slice(0, -1).some(({ text }) => text === "--");
  const makesBranch = hasFlag(command, "-b", "-B", "--orphan", "--track");
  return namesPaths || (!makesBranch && operands.length > 1) ||
    operands.some(({ text }) => /^\.\.?(\/|$)|^:|\*|\/$/.test(text)) ||
    effects.some(({ word }) => operands.some(({ text }) => word.endsWith(text)));
}
