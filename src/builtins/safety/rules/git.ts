// The rules `git-discard` and `git-remote`.
import { hasFlag } from "../../../core/commands.ts";
import type { Command } from "../../../core/facts.ts";
import { realPath } from "../../../system/files.ts";
import { findWorkTree } from "../../../system/project.ts";
import { findDanger, riskOf, risksIn } from "../patterns.ts";
import type { Risk, Subject } from "../rule.ts";
import { TEMP_FOLDER } from "../tables/disposable.ts";
import { DISCARDS_CHANGES, GIT_DISCARDS, GIT_PUSHES } from "../tables/git.ts";

export function gitRemote({ commands }: Subject): AsyncIterable<Risk> {
  return risksIn(GIT_PUSHES, commands);
}

export async function* gitDiscard(subject: Subject): AsyncIterable<Risk> {
  for (const command of subject.commands) {
    const discard = await findDanger(GIT_DISCARDS, command) ??
      (checksOutFiles(command) ? DISCARDS_CHANGES : undefined);
    if (!discard || isInThrowaway(command, subject)) continue;
    if (!discard.takes) {
      yield riskOf(discard, command);
      continue;
    }
    const { countUncommitted } = await import("./uncommitted.ts");
    const count = await countUncommitted(command, discard.takes, subject);
    if (count === "nothing") continue;
    const files = count === 1 ? "1 file" : `${count} files`;
    const isCounted = count !== "unknown" && count > 0 && discard.takes !== "ignored";
    const loss = isCounted ? `${discard.loss} in ${files}` : discard.loss;
    yield riskOf({ ...discard, loss }, command);
  }
}

/** Whether git works in a repository that is yet to be made, in a temp folder, to try things. */
function isInThrowaway(command: Command, { commands }: Subject): boolean {
  if (command.elsewhere || hasFlag(command, "--git-dir")) return false;
  const earlier = commands.slice(0, commands.indexOf(command));
  const has = (program: string): boolean => earlier.some((each) => each.program === program);
  const makesOne = earlier.some(({ subcommands }) => /^(init|clone)$/.test(subcommands[0] ?? ""));
  const namesTemp = earlier.some(({ args }) => args.some(({ text }) => TEMP_FOLDER.test(text)));
  if (command.cwdUnknown) return makesOne && (has("mktemp") || namesTemp);
  const folder = realPath(command.cwd);
  return (makesOne || has("cd")) && TEMP_FOLDER.test(folder) && !findWorkTree(folder);
}

/** Whether it is a `git checkout` of paths. Taking one side of a conflict is no discard. */
function checksOutFiles(command: Command): boolean {
  const { program, subcommands, args, operands, effects } = command;
  if (program !== "git" || subcommands[0] !== "checkout") return false;
  if (hasFlag(command, "--ours", "--theirs", "--patch", "--help")) return false;
  const namesPaths = args.slice(0, -1).some(({ text }) => text === "--");
  const makesBranch = hasFlag(command, "-b", "-B", "--orphan", "--track");
  return namesPaths || (!makesBranch && operands.length > 1) ||
    operands.some(({ text }) => /^\.\.?(\/|$)|^:|\*|\/$/.test(text)) ||
    effects.some(({ word }) => operands.some(({ text }) => word.endsWith(text)));
}
