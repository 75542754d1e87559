// The rule `delete`: what undo holds may go, and so may what is temporary or is made again.
import type { Command, Effect, Word } from "../../../core/facts.ts";
import { basename } from "../../../core/paths.ts";
import { matchesWildcard } from "../../../core/wildcards.ts";
import { attempt, lstat } from "../../../system/files.ts";
import { placeOf } from "../../../workspace/changes/keys.ts";
import { findDanger, riskOf, risksIn } from "../patterns.ts";
import type { Risk, Subject } from "../rule.ts";
import { DISK_COMMANDS, DISK_VARIABLE, MAY_WIPE_A_DISK, WIPES_A_DISK } from "../tables/disks.ts";
import { isRebuilt } from "../tables/disposable.ts";
import { userGlobs } from "../user_globs.ts";
import { risksElsewhere } from "./elsewhere.ts";
import { Places } from "./places.ts";
import { isDisk, locksOwnerOut, type Removal, removalsOf } from "./removals.ts";

type Objection = Pick<Risk, "loss" | "safer" | "blocks">;

const SYSTEM_FOLDER = /^\/(bin|boot|etc|lib|lib64|sbin|usr(\/\w+)?|var|home|Users|System|Library)$/;
/**
 * `.git`, or a part of it that git needs. Hooks and other tools' files there are ordinary. Case is
 * ignored everywhere, since Linux mounts such disks too.
 */
const IN_GIT_FOLDER =
  /\/\.git(\/(HEAD|index|config|packed-refs|objects|refs|logs|worktrees|modules|lfs)(\/|$)|$)/i;
const MAIN_PART_OF_GIT = /\/\.git\/(HEAD|objects|refs|packed-refs)$/i;
/** What git leaves behind when it is interrupted, and tells the user to delete. */
const GIT_LEFTOVER = /\.lock$|\/\.git\/(rebase-(merge|apply)|gc\.log|\w+_(HEAD|MSG|EDITMSG))$/;
/** Tests that git's own files do not meet: empty, a link, or a pattern that ends in a name. */
const NARROWS_A_FIND = /(?<!(!|-not) )-(empty|x?type l|i?regex \S*[\w~)])( |$)/;
const ONE_VARIABLE = /^\$(\w+|\{\w+\}p?\d*)$/;
const IMAGE_VARIABLE = /img|image|file|loop/i;
const BY_NAME = "name only the files that should go";

export async function* deletes(subject: Subject): AsyncIterable<Risk> {
  yield* risksIn(DISK_COMMANDS, subject.commands);
  for (const command of subject.commands) {
    if (await mayWipeADisk(command)) yield riskOf(MAY_WIPE_A_DISK, command);
  }
  yield* subject.commands.flatMap((command) => risksElsewhere(command, subject.commands));
  const removals = removalsOf(subject);
  if (removals.length === 0) return;
  const places = new Places(subject, userGlobs(subject.host.settings.disposable, subject));
  const forUndo: Removal[] = [];
  for (const removal of removals) {
    const objection = objectionTo(removal, places);
    if (objection === "unless undo holds it") forUndo.push(removal);
    else if (objection) yield riskOfRemoval(objection, removal);
  }
  if (forUndo.length > 0) yield* (await import("./undo_gaps.ts")).undoGaps(forUndo, places);
}

/** Whether it would wipe a disk if a variable named one, as in `mkfs.ext4 "$1"`. */
async function mayWipeADisk(command: Command): Promise<boolean> {
  const writesTo = ({ action, word }: Effect): boolean =>
    action === "write" && DISK_VARIABLE.test(word);
  if (command.program === "dd") return command.effects.some(writesTo);
  if (!command.operands.some(isVariable) || await findDanger(DISK_COMMANDS, command)) return false;
  const operands = command.operands.map((word) => isVariable(word) ? { text: "/dev/sda" } : word);
  return await findDanger(DISK_COMMANDS, { ...command, operands }) !== undefined;
}

function isVariable({ text, unknown }: Word): boolean {
  return unknown === true && ONE_VARIABLE.test(text) && !IMAGE_VARIABLE.test(text);
}

function riskOfRemoval(objection: Objection, { path, effect, command }: Removal): Risk {
  // `allow = ["rm"]` is not meant for the home.
  const isAllowable = !objection.blocks || isDisk(effect);
  const matched = path || command!.program;
  return { ...objection, matched, command: isAllowable ? command : undefined };
}

function objectionTo(
  removal: Removal,
  places: Places,
): Objection | "unless undo holds it" | undefined {
  const { verb, path, extent, effect } = removal;
  if (verb === "overwrites" && isDisk(effect)) return WIPES_A_DISK;
  // Git keeps what is committed in a work tree, and git-discard what is not. Ignored files remain.
  if (removal.command?.subcommands.join(" ") === "worktree remove") {
    return extent === "unknown" ? undefined : "unless undo holds it";
  }
  if (extent === "unknown") return objectionToUnknown(removal, places);
  if (verb === "moves away" || verb === "changes the rights to") {
    return objectionToUpheaval(removal, places);
  }
  const whole = wholesaleObjection(removal, places);
  if (whole) return whole;
  if (takesOnlyDisposable(removal, places)) return undefined;

  const what = extent === "some" ? `files in ${places.name(path)}` : places.name(path);
  if (touchesGitFolder(removal)) {
    const loss = `${verb} ${IN_GIT_FOLDER.test(path) ? what : ".git"}, where git keeps the history`;
    return { loss, safer: "use git's own commands, or leave it to the user" };
  }
  if (takesFolderInGit(removal)) {
    const loss = `${verb} ${what}, and undo stores no folder in .git`;
    return { loss, safer: "move it aside, or delete its files by name" };
  }
  if (sweepsProject(removal, places)) {
    return { loss: `${verb} files of any name in the project, also in .git`, safer: BY_NAME };
  }
  if (!places.projectAround(path)) {
    return {
      loss: `${verb} ${what}, outside the project, where undo does not reach`,
      safer: verb === "deletes" ? "move it aside instead" : "add to it, or keep a copy first",
    };
  }
  return "unless undo holds it";
}

/** A move or a `chmod -R` loses no file, so it matters only for what all else stands on. */
function objectionToUpheaval(removal: Removal, places: Places): Objection | undefined {
  const { verb, path, extent, command } = removal;
  if (extent === "some") return undefined;
  const isVital = places.isRoot(path) || SYSTEM_FOLDER.test(path) ||
    places.holds(path, places.home);
  const movesProject = verb === "moves away" && extent === "itself" &&
    places.holdsProject(path.replace(/\/\.git$/i, ""));
  const isLocked = command !== undefined && locksOwnerOut(command);
  const takesGit = verb === "moves away"
    ? MAIN_PART_OF_GIT.test(path)
    : isLocked && /\/\.git(\/(objects|refs))?$/i.test(path);
  const breaksGit = takesGit && !places.isDisposable(path);
  if (!isVital && !movesProject && !breaksGit) return undefined;
  return { loss: `${verb} all of ${places.name(path)}`, safer: "name only what you mean" };
}

/** The objection to taking a whole disk, home or project, also through a wildcard's matches. */
function wholesaleObjection(removal: Removal, places: Places): Objection | undefined {
  const { verb, path, extent, effect } = removal;
  const isFiltered = effect.partial || effect.glob !== undefined;
  const matched = effect.recursive && !isFiltered ? effect.matches?.map(placeOf) ?? [] : [];
  const taken = extent === "some" ? matched : [path];
  if (taken.some((each) => places.isRoot(each) || places.holds(each, places.home))) {
    const what = places.isRoot(path) ? "the whole file system" : "the whole home folder";
    return { loss: `${verb} ${what}`, safer: BY_NAME, blocks: true };
  }
  if (taken.some((each) => places.holdsProject(each) || places.projectAround(each) === each)) {
    return { loss: `${verb} the whole project, with any work that is not pushed`, safer: BY_NAME };
  }
}

function takesOnlyDisposable({ path, extent, effect }: Removal, places: Places): boolean {
  if (places.isDisposable(path) || /^\/dev\/(null|std|fd\/|tty)/.test(effect.path)) return true;
  if (extent !== "some") return GIT_LEFTOVER.test(path) && path.includes("/.git/");
  const pattern = effect.glob ??
    (effect.target === "pattern" ? effect.path.slice(path.length) : "");
  if (isRebuilt(pattern) || (IN_GIT_FOLDER.test(path) && GIT_LEFTOVER.test(pattern))) return true;
  if (effect.target === "pattern" && places.userDisposable(effect.path)) return true;
  const matches = effect.matches ?? [];
  return places.isTemporary(path) && matches.every((match) => places.isDisposable(match));
}

function touchesGitFolder({ path, effect }: Removal): boolean {
  if (IN_GIT_FOLDER.test(path) || /(^|\/)\.git\//i.test(effect.glob ?? "")) return true;
  const name = effect.glob ?? (effect.target === "pattern" ? basename(effect.path) : "");
  return effect.recursive === true && name.startsWith(".") && matchesWildcard(name, ".git");
}

function takesFolderInGit({ path, effect }: Removal): boolean {
  return path.includes("/.git/") && effect.matches?.length !== 0 &&
    attempt(() => lstat(path))?.isDirectory === true;
}

/** Whether no name narrows a delete from the project's top, as in `find . -mtime +1 -delete`. */
function sweepsProject({ path, effect }: Removal, places: Places): boolean {
  if (!effect.partial || effect.glob !== undefined || effect.target !== "path") return false;
  const isNarrowed = places.subject.commands
    .some(({ args }) => NARROWS_A_FIND.test(args.map(({ text }) => text).join(" ")));
  return places.projectAround(path) === path && !isNarrowed;
}

function objectionToUnknown(removal: Removal, places: Places): Objection | undefined {
  const { verb, path, effect: { word, recursive } } = removal;
  if (verb !== "deletes" || isRebuilt(basename(word))) return undefined;
  const staysInFolder = path !== "" && !word.includes("..");
  if (staysInFolder && (places.isTemporary(path) || places.isDisposable(path))) return undefined;
  if (!recursive && (path === "" || places.projectAround(path))) return undefined;
  return {
    loss: "deletes a path that cannot be worked out from the command, with all that is in it",
    safer: "print the path first, and then delete it by its name",
  };
}
