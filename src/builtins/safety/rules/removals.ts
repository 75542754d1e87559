// What a call deletes or empties, in one shape for every tool.
import { hasFlag } from "../../../core/commands.ts";
import type { Command, Effect } from "../../../core/facts.ts";
import { attempt, lstat, realPath, stat } from "../../../system/files.ts";
import { placeOf } from "../../../workspace/changes/keys.ts";
import { MEGABYTE } from "../../../workspace/changes/settings.ts";
import { isOneOf } from "../patterns.ts";
import type { Subject } from "../rule.ts";
import { DISK_DEVICE } from "../tables/disks.ts";
import { effectsInOldPlaces } from "./moves.ts";

export interface Removal {
  readonly verb: "deletes" | "empties" | "overwrites" | "moves away" | "changes the rights to";
  /** With links resolved. For a wildcard or an unknown name, the folder that it starts in. */
  readonly path: string;
  /** How much is meant: the path itself, all that is in it, or only some of that. */
  readonly extent: "itself" | "contents" | "some" | "unknown";
  readonly effect: Effect;
  readonly command?: Command;
}

/** Programs whose only work is to destroy a file's text. */
const EMPTIERS = "truncate, shred, clear-content";
/** Programs that print nothing, so that a redirection of theirs empties its file. */
const SILENT = ":, true, false";
const RIGHTS_CHANGERS = "chmod, chown, chgrp, chattr, setfacl";
/** A mode with which a folder's owner can no longer list it or enter it. */
const LOCKING_MODE = /^([0-7]{0,2}[0-46][0-7]{2}|[0-7]{1,2}|(a|u[go]*)?(-w?[rx][rwx]*|=[rw]*))$/;
const BLANK_SOURCE = /^(if=)?\/dev\/(null|zero|u?random)$/;
/** Files that a user or a system cannot do without, and that are only ever added to. */
const VITAL_FILE = new RegExp(
  String.raw`/\.(bashrc|bash_profile|profile|zshrc|zprofile|zshenv|gitconfig|ssh/config)$|` +
    String.raw`^(/private)?/etc/(passwd|shadow|group|sudoers|fstab|hosts)$|^/boot/|` +
    String.raw`/\.git/(HEAD$|index$|packed-refs$|objects/|refs/|logs/)`,
);
const LOG_FILE = /\.(log|out)$/;
const EVERYTHING = /^(\*+|\*\.\*)(\/\*+)*\/?$/;

export function removalsOf({ use, commands, host }: Subject): Removal[] {
  if (!use.facts) {
    return use.files.filter(({ action }) => action === "delete").flatMap((file) =>
      removalOf("deletes", { ...file, target: "path", word: file.path })
    );
  }
  const maxBytes = (host.snapshots?.max_file_mb ?? Infinity) * MEGABYTE;
  const inOldPlaces = effectsInOldPlaces(commands);
  // `git clean` is for git-discard to judge, which knows what is untracked.
  return commands.filter(({ subcommands }) => subcommands[0] !== "clean").flatMap((command) => {
    const isBlank = writesNothing(command);
    const mayReplace = !hasFlag(command, "--no-clobber", "--continue", "--continue-at");
    return [...inOldPlaces.get(command) ?? [], ...command.effects].flatMap((effect) => {
      const verb = verbFor(effect, command, isBlank) ??
        (mayReplace && replacesLargeFile(effect, maxBytes) ? "overwrites" : undefined);
      return verb ? removalOf(verb, effect, command) : [];
    });
  });
}

function verbFor(effect: Effect, command: Command, isBlank: boolean): Removal["verb"] | undefined {
  if (effect.action === "read" || effect.target === "temporary") return undefined;
  if (effect.keepsText) {
    if (isOneOf(command, RIGHTS_CHANGERS)) {
      return effect.recursive || locksOwnerOut(command) ? "changes the rights to" : undefined;
    }
    return isDisk(effect) ? "overwrites" : undefined;
  }
  if (effect.action === "delete") return effect.moved ? "moves away" : "deletes";
  if (isDisk(effect)) return "overwrites";
  if (isBlank) return "empties";
  return effect.action === "write" && VITAL_FILE.test(effect.path) ? "overwrites" : undefined;
}

/** What `find` hands to `chmod` is not known, and is most likely no folder. */
export function locksOwnerOut({ program, args }: Command): boolean {
  return program === "chmod" && args.some(({ text }) => LOCKING_MODE.test(text)) &&
    !args.some(({ unknown }) => unknown);
}

/** Whether a write replaces a file that is too large for a snapshot. A log is meant to be. */
function replacesLargeFile({ action, target, path, keepsText }: Effect, maxBytes: number): boolean {
  if (action !== "write" || target !== "path" || keepsText || LOG_FILE.test(path)) return false;
  const info = attempt(() => stat(path));
  return info?.isFile === true && info.size > maxBytes;
}

export function isDisk({ target, path, word }: Effect): boolean {
  // What is not known of `/dev/sd$x` or `/dev/sd*` can only be a disk's letter.
  return [path, word, target === "path" ? "" : `${path.replace(/\*$/, "")}a`]
    .some((each) => DISK_DEVICE.test(each));
}

function writesNothing(command: Command): boolean {
  const { args, stdin, inputFrom } = command;
  if (command.program === "") return !command.forBlock;
  if (isOneOf(command, EMPTIERS) || isOneOf(command, SILENT)) return true;
  if (isOneOf(command, "echo, printf")) return args.every(({ text }) => /^(-n)?$/.test(text));
  return isOneOf(command, "cat, cp, dd") && stdin === undefined && inputFrom.length === 0 &&
    args.some(({ text }) => BLANK_SOURCE.test(text));
}

function removalOf(verb: Removal["verb"], effect: Effect, command?: Command): Removal {
  const { target, path, word, glob, partial } = effect;
  const common = { verb, effect, command };
  if (target === "unknown") {
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    return { ...common, path: folder && realPath(trimmed(folder)), extent: "unknown" };
  }
  const isFiltered = partial || (glob !== undefined && glob !== "*");
  if (target === "pattern") {
    const start = wildcardStart(path);
    const takesAll = !isFiltered && effect.recursive && EVERYTHING.test(path.slice(start));
    const folder = realPath(trimmed(path.slice(0, start)));
    return { ...common, path: folder, extent: takesAll ? "contents" : "some" };
  }
  if (isFiltered) return { ...common, path: realPath(path), extent: "some" };
  // Deleting a link leaves its target alone, unless the word goes through the link.
  const followsLink = verb === "empties" || verb === "overwrites" || /\/\.?$|^\.\.?$/.test(word);
  return { ...common, path: followsLink ? realPath(path) : placeOf(path), extent: "itself" };
}

/** Where the first name with a wildcard starts. A folder that is called `[id]` has none. */
function wildcardStart(pattern: string): number {
  let start = 0;
  for (const name of pattern.split("/")) {
    const end = start + name.length;
    const isClass = name.includes("[") && !attempt(() => lstat(pattern.slice(0, end)));
    if (isClass || /[*?]/.test(name) || end === pattern.length) break;
    start = end + 1;
  }
  return start;
}

function trimmed(folder: string): string {
  return folder.replace(/(?<=[^:/])\/$/, "");
}
