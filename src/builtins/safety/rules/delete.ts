// The rule `delete`: what undo holds may go, and so may what is temporary or is made again.
import { basename, relative } from "../../../core/paths.ts";
import { matchesWildcard } from "../../../core/wildcards.ts";
import { attempt, lstat } from "../../../system/files.ts";
import { risksIn } from "../patterns.ts";
import type { Risk, Subject } from "../rule.ts";
import { DISK_COMMANDS, WIPES_A_DISK } from "../tables/disks.ts";
import { isRebuilt } from "../tables/disposable.ts";
import { userGlobs } from "../user_globs.ts";
import { risksElsewhere } from "./elsewhere.ts";
import { Places } from "./places.ts";
import { entryPath, isDisk, type Removal, removalsOf } from "./removals.ts";

type Objection = Pick<Risk, "loss" | "safer" | "blocks">;

const SYSTEM_FOLDER = /^\/(bin|boot|etc|lib|lib64|sbin|usr(\/\w+)?|var|System|Library)$/;
/** `.git`, or a part of it that git needs. Hooks and other tools' files there are ordinary. */
const IN_GIT_FOLDER =
  /\/\.git(\/(HEAD|index|config|packed-refs|objects|refs|logs|worktrees|modules|lfs)(\/|$)|$)/;
/** What git leaves behind when it is interrupted, and tells the user to delete. */
const GIT_LEFTOVER = /\.lock$|\/\.git\/(rebase-(merge|apply)|gc\.log|\w+_(HEAD|MSG|EDITMSG))$/;
const BY_NAME = "name only the files that should go";

export async function* deletes(subject: Subject): AsyncIterable<Risk> {
  yield* risksIn(DISK_COMMANDS, subject.commands);
  yield* subject.commands.flatMap((command) => risksElsewhere(command, subject.commands));
  const removals = removalsOf(subject);
  if (removals.length === 0) return;
  const places = new Places(subject, userGlobs(subject.host.settings.disposable, subject));
  for (const removal of removals) {
    const objection = await objectionTo(removal, places);
    if (!objection) continue;
    const { path, command } = removal;
    // `allow = ["rm"]` is not meant for the home.
    const isAllowable = !objection.blocks || isDisk(removal.effect);
    const matched = path || command!.program;
    yield { ...objection, matched, command: isAllowable ? command : undefined };
  }
}

async function objectionTo(removal: Removal, places: Places): Promise<Objection | undefined> {
  const { verb, path, extent, effect } = removal;
  if (verb === "overwrites" && isDisk(effect)) {
    return WIPES_A_DISK;
  }
  if (extent === "unknown") return objectionToUnknown(removal, places);
  const isSystem = extent !== "some" && (places.isRoot(path) || SYSTEM_FOLDER.test(path));
  if (verb === "changes the rights to" || (verb === "moves away" && SYSTEM_FOLDER.test(path))) {
    if (!isSystem && !(extent !== "some" && places.holds(path, places.home))) return undefined;
    return { loss: `${verb} all of ${places.name(path)}`, safer: "name only what you mean" };
  }
  const whole = wholesaleObjection(removal, places);
  if (whole || (verb === "moves away" && basename(path) !== ".git")) return whole;
  if (takesOnlyDisposable(removal, places)) return undefined;

  const what = extent === "some" ? `files in ${places.name(path)}` : places.name(path);
  if (touchesGitFolder(removal)) {
    const loss = `${verb} ${IN_GIT_FOLDER.test(path) ? what : ".git"}, where git keeps the history`;
    return { loss, safer: "use git's own commands, or leave it to the user" };
  }
  if (!places.projectAround(path)) {
    return {
      loss: `${verb} ${what}, outside the project, where undo does not reach`,
      safer: verb === "deletes" ? "move it aside instead" : "add to it, or keep a copy first",
    };
  }
  return await objectionOfUndo(removal, places);
}

/** The objection to taking a whole disk, home or project, also through a wildcard's matches. */
function wholesaleObjection(removal: Removal, places: Places): Objection | undefined {
  const { verb, path, extent, effect } = removal;
  const isFiltered = effect.partial || effect.glob !== undefined;
  const matched = effect.recursive && !isFiltered ? effect.matches?.map(entryPath) ?? [] : [];
  const taken = extent === "some" ? matched : [path];
  if (verb === "moves away" && extent !== "itself" && places.projectAround(path)) return undefined;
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
  if (IN_GIT_FOLDER.test(path)) return true;
  const name = effect.glob ?? (effect.target === "pattern" ? basename(effect.path) : "");
  return effect.recursive === true && name.startsWith(".") && matchesWildcard(name, ".git");
}

function objectionToUnknown(removal: Removal, places: Places): Objection | undefined {
  const { verb, path, effect: { word, recursive } } = removal;
  if (verb !== "deletes" || isRebuilt(basename(word))) return;
  const staysInFolder = path !== "" && !word.includes("..");
  if (staysInFolder && (places.isTemporary(path) || places.isDisposable(path))) return;
  if (!recursive && (path === "" || places.projectAround(path))) return;
  return {
    loss: "deletes a path that cannot be worked out from the command, with all that is in it",
    safer: "print the path first, and then delete it by its name",
  };
}

async function objectionOfUndo(removal: Removal, places: Places): Promise<Objection | undefined> {
  const { verb, path, effect: { matches, glob, partial } } = removal;
  const { call, host } = places.subject;
  const { findUndoGap } = await import("../../../workspace/changes/coverage.ts");
  const isFiltered = partial || glob !== undefined;
  const isSpared = (each: string): boolean =>
    isFiltered && (basename(each) === ".git" || (glob !== undefined && escapes(each, glob, path)));
  const gap = await findUndoGap(matches ?? [path], call, {
    ...host,
    isDisposable: (each) => isSpared(each) || places.isDisposable(each),
  });
  return gap && {
    loss: `${verb} ${places.name(gap.path)}, which undo cannot bring back, because ${gap.reason}`,
    safer: "move it aside instead",
  };
}

/** Whether a delete that a glob narrows leaves this path, and has no need to look below it. */
function escapes(path: string, glob: string, root: string): boolean {
  const names = relative(root, path).split("/");
  const isMatched = glob.includes("/") || names.some((name) => matchesWildcard(glob, name));
  return !isMatched && attempt(() => lstat(path))?.isDirectory !== true;
}
