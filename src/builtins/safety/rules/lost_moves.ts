// A move keeps its files, unless the same call goes on to delete them in their new place.
import type { Command, Effect } from "../../../core/facts.ts";
import { basename, upFrom } from "../../../core/paths.ts";
import { matchesWildcard } from "../../../core/wildcards.ts";

interface Move {
  /** The half of the move that takes the file away. */
  readonly effect: Effect;
  /** Absent where the file's name is not known, as for what `find` hands to `mv`. */
  readonly from?: string;
  readonly to: string;
}

interface Wildcard {
  readonly pattern: string;
  /** Whether what matches is deleted in the end, and not only moved on. */
  readonly ends: boolean;
}

/** Each move is held against each wildcard, so past this many they count as one that takes all. */
const MAX_WILDCARDS = 50;
const ANYTHING: Wildcard = { pattern: "*", ends: true };
/** Stands for every path that `mktemp` makes, since a call does not tell them apart. */
const TEMPORARY = "/\0temporary";
/** How the word for such a path starts: `$(mktemp -d)` or `$TMPDIR`. */
const TEMPORARY_AS_WRITTEN = /^(\$\(.*?\)|`.*?`|\$[\w:]+)/;
const FROM_FIRST_WILDCARD = /\/[^/]*[*?[].*/;

/** The effects that move away what the call then deletes, as in `mv a b && rm -r b`. */
export function lostMoves(commands: readonly Command[]): Set<Effect> {
  const lost = new Set<Effect>();
  // For each path that a later command takes away: whether that is the end of it.
  const endsThere = new Map<string, boolean>();
  let wildcards: Wildcard[] = [];
  const endsAt = (path: string): boolean | undefined =>
    endsThere.get(path) ?? wildcards.findLast((it) => matchesWildcard(it.pattern, path))?.ends;
  const isDoomed = (path: string): boolean | undefined =>
    upFrom(path).map(endsAt).find((ends) => ends !== undefined);

  for (const command of inRunningOrder(commands).toReversed()) {
    for (const { effect, to } of movesOf(command)) if (isDoomed(to)) lost.add(effect);
    for (const effect of command.effects) {
      if (effect.action !== "delete" || effect.target === "unknown") continue;
      if (effect.moved && command.operands.at(-1)?.text === "/dev/null") lost.add(effect);
      const ends = !effect.moved || lost.has(effect);
      const place = placeOf(effect).replace(/\/\*$/, "");
      const pattern = wildcardOf(effect, place);
      if (pattern === undefined) endsThere.set(place, ends);
      else if (wildcards.length < MAX_WILDCARDS) wildcards.push({ pattern, ends });
      else wildcards = [ANYTHING];
    }
  }
  return lost;
}

/**
 * For each delete inside a folder that the call has moved, the same delete in the folder's old
 * place. That is where the files are while the call is judged: `mv a b && rm b/x` deletes `a/x`.
 */
export function deletesInOldPlaces(commands: readonly Command[]): Map<Effect, Effect> {
  const found = new Map<Effect, Effect>();
  const origins = new Map<string, string>();
  const originOf = (path: string): string | undefined => {
    const top = upFrom(path).find((each) => origins.has(each));
    return top && origins.get(top) + path.slice(top.length);
  };

  for (const command of inRunningOrder(commands)) {
    for (const effect of command.effects.filter(({ action }) => action === "delete")) {
      const place = placeOf(effect);
      const path = originOf(place);
      if (path && (isFiltered(effect) || !origins.has(place))) found.set(effect, at(path, effect));
    }
    for (const { from, to } of movesOf(command)) if (from) origins.set(to, originOf(from) ?? from);
  }
  return found;
}

/** What a `trap` holds is written early and runs last. */
function inRunningOrder(commands: readonly Command[]): Command[] {
  const isTrapped = ({ startedBy }: Command): boolean =>
    startedBy !== undefined && commands[startedBy]?.program === "trap";
  return [...commands.filter((each) => !isTrapped(each)), ...commands.filter(isTrapped)];
}

/** The same delete at another path. A wildcard becomes a filter, since nothing has matched it. */
function at(path: string, effect: Effect): Effect {
  const there: Effect = { ...effect, target: "path", path, matches: undefined };
  if (!hasWildcard(effect)) return there;
  return { ...there, path: path.replace(FROM_FIRST_WILDCARD, ""), glob: basename(path) };
}

function movesOf({ effects }: Command): Move[] {
  const taken = effects.filter(({ moved }) => moved);
  if (taken.length === 0) return [];
  const writes = Map.groupBy(effects.filter(({ action }) => action === "write"), (it) => it.from);
  return taken.flatMap((effect) => {
    const named = (effect.matches ?? [effect.path]).flatMap((path) => writes.get(path) ?? []);
    // A program that moves files whose names are not known has one target for them all.
    const arrivals = named.length > 0 ? named : writes.get(undefined)?.slice(0, 1) ?? [];
    return arrivals.map((write) => ({ effect, from: write.from, to: arrivalOf(write) }));
  });
}

/** What `mktemp` made is most likely a folder, in which the file keeps its name. */
function arrivalOf(write: Effect): string {
  const place = placeOf(write);
  return place === TEMPORARY && write.from ? `${place}/${basename(write.from)}` : place;
}

function placeOf({ target, path, word }: Effect): string {
  if (target !== "temporary") return path.replace(/(?<=.)\/$/, "");
  const names = word.replace(TEMPORARY_AS_WRITTEN, "").split("/").filter(Boolean);
  return [TEMPORARY, ...names].join("/");
}

/** The pattern for what a delete takes, unless it takes all that is at `place`. */
function wildcardOf(effect: Effect, place: string): string | undefined {
  if (isFiltered(effect)) return `${place}/*${effect.glob ?? ""}`;
  return hasWildcard(effect) && FROM_FIRST_WILDCARD.test(place) ? place : undefined;
}

function hasWildcard({ target, word }: Effect): boolean {
  return target === "pattern" || (target === "temporary" && /[*?[]/.test(word));
}

export function isFiltered({ partial, glob }: Effect): boolean {
  return partial === true || glob !== undefined;
}
