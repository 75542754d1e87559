// The rules `git-discard` and `git-remote`.
import { hasFlag } from "../../../core/commands.ts";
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

/** Whether it is a `git checkout` of paths. */
function checksOutFiles(command: Command): boolean {
  const { program, subcommands, args, operands, effects } = command;
  if (program !== "git" || subcommands[0] !== "checkout") return false;
  if (hasFlag(command, "--patch", "--help")) return false;
  const namesPaths = args.slice(0, -1).some(({ text }) => text === "--");
  const makesBranch = hasFlag(command, "-b", "-B", "--orphan", "--track");
  return namesPaths || (!makesBranch && operands.length > 1) ||
    operands.some(({ text }) => /^\.\.?(\/|$)|^:|\*|\/$/.test(text)) ||
    effects.some(({ word }) => operands.some(({ text }) => word.endsWith(text)));
}
