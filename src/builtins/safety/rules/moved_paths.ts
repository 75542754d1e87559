// Where a move puts things, and which of them a later path means. A path is a list of names here,
// and what is not known of it stands as it was written, so `"$1"` is the same place each time.
import type { Command, Effect } from "../../../core/facts.ts";
import { basename } from "../../../core/paths.ts";
import { matchesWildcard } from "../../../core/wildcards.ts";

export interface Moved {
  /** The command that took it from its old place. */
  readonly by: Command;
  /** A delete of it in its old place. */
  readonly source: Effect;
  /** Where it is now. */
  readonly names: readonly string[];
}

/** What an effect takes of a moved thing. Its `names` start with the name that is taken. */
export interface Part extends Moved {
  /** The `source` of the thing that this is a part of. */
  readonly of?: Effect;
  /** Nothing of that thing is left behind. */
  readonly isWhole?: boolean;
}

/** Stands for every path that `mktemp` makes, since a call does not tell them apart. */
const TEMPORARY = "\0temporary";
/** How the word for such a path starts: `$(mktemp -d)` or `$TMPDIR`. */
const TEMPORARY_AS_WRITTEN = /^(\$\(.*?\)|`.*?`|\$[\w:]+)/;
const UNKNOWN_NAME = /[$`%]/;
const WILDCARD = /[*?[]/;

export function isFiltered({ partial, glob }: Effect): boolean {
  return partial === true || glob !== undefined;
}

export function namesOf({ target, path, word }: Effect): string[] {
  if (target === "temporary") return [TEMPORARY, ...split(word.replace(TEMPORARY_AS_WRITTEN, ""))];
  if (target !== "unknown") return split(path);
  const written = split(word.replace(/\$\{(\w+)\}/g, "$$$1"));
  const fromUnknown = written.slice(written.findIndex((name) => UNKNOWN_NAME.test(name)));
  return [...split(path.slice(0, path.lastIndexOf("/") + 1)), ...fromUnknown];
}

/** Where the move in effect number `at` puts its own source, and the `parts` that it takes. */
export function arrivalsOf(by: Command, at: number, parts: readonly Part[]): Moved[] {
  const source = by.effects[at]!;
  const writes = writesAfter(by.effects, at);
  const isPattern = source.target === "pattern";
  const own: Moved = { by, source, names: [source.glob ?? lastName(source)] };
  const things = [own, ...parts].filter((each) => each.source.target !== "temporary");
  // A wildcard has a write for each match on disk, and all of them go to one place.
  const arrivals = (isPattern ? writes.slice(0, 1) : writes)
    .flatMap((write) => things.flatMap((each) => placed(each, write, source)));
  const matches = (isPattern ? writes : []).flatMap((write) => {
    if (write.from === undefined) return [];
    const match = { by, source: within(source, write.from), names: [basename(write.from)] };
    return placed(match, write, source);
  });
  return [...arrivals, ...matches];
}

/** What an effect on the path `taken` takes of a moved thing. */
export function partOf(moved: Moved, effect: Effect, taken: readonly string[]): Part | undefined {
  const { by, source, names } = moved;
  const isVague = isFiltered(source) || source.unlistedIn !== undefined;
  let isCovered = true;
  for (let at = Math.min(names.length, taken.length) - 1; at >= 0; at--) {
    if (fits(taken[at]!, names[at]!)) continue;
    if (!isVague || !fits(names[at]!, taken[at]!)) return undefined;
    isCovered = false;
  }
  const some = (path: string, glob?: string): Part => ({
    by,
    of: source,
    source: { ...within(source, path), glob, partial: effect.partial },
    names: [glob ?? basename(path)],
  });

  if (isCovered && taken.length <= names.length) {
    const below = names.slice(Math.max(taken.length - 1, 0));
    const start = below.findIndex((name) => fits(effect.glob ?? "*", name));
    if (start < 0) return source.recursive ? some(folderOf(source), effect.glob) : undefined;
    // A shell's `*` leaves hidden files where they are.
    const isHidden = taken.some((name, at) => names[at]![0] === "." && name[0] !== ".");
    return { by, source, names: below.slice(start), isWhole: !effect.partial && !isHidden };
  }
  if (isVague) return some(folderOf(source), effect.glob ?? taken.at(-1));
  if (source.target !== "path") return undefined;
  const rest = taken.slice(names.length);
  const wild = effect.target === "path" ? -1 : rest.findIndex((name) => WILDCARD.test(name));
  const path = [source.path, ...(wild < 0 ? rest : rest.slice(0, wild))].join("/");
  return some(path, effect.glob ?? (wild < 0 ? undefined : rest.at(-1)));
}

/** The writes that are the second half of the move at `at`. */
function writesAfter(effects: readonly Effect[], at: number): Effect[] {
  const writes: Effect[] = [];
  for (let next = at + 1; next < effects.length && !effects[next]!.moved; next++) {
    const effect = effects[next]!;
    if (effect.action === "write" && !effect.keepsText) writes.push(effect);
  }
  return writes;
}

/** A target that may be a folder or a new name gives both places. */
function placed({ by, source, names }: Moved, write: Effect, move: Effect): Moved[] {
  const target = namesOf(write);
  const isIntoFolder = target.at(-1) === (write.from ? basename(write.from) : "*");
  const renamed = [...target, ...names.slice(1)];
  const isSure = write.target === "path" && move.target !== "pattern" && !isFiltered(move);
  const places = isIntoFolder
    ? [[...target.slice(0, -1), ...names]]
    : [renamed, ...(isSure ? [] : [[...target, ...names]])];
  return places.map((place) => ({ by, source, names: place }));
}

function within({ action, word, recursive }: Effect, path: string): Effect {
  return { action, word, recursive, target: "path", path };
}

/** The folder that holds all that a delete means. */
function folderOf({ target, path }: Effect): string {
  return target === "pattern" ? path.replace(/\/[^/]*[*?[].*/, "") : path;
}

function lastName(effect: Effect): string {
  return effect.partial ? "*" : namesOf(effect).at(-1) ?? "";
}

function fits(pattern: string, name: string): boolean {
  return pattern === name || matchesWildcard(pattern, name);
}

function split(path: string): string[] {
  return path.split("/").filter(Boolean);
}
