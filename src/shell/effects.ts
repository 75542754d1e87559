// Turns a word that names files into effects, and effects into the files of a call.
import type { FileChange } from "../core/call.ts";
import type { Effect } from "../core/facts.ts";
import { MAX_PATH_LENGTH } from "../core/paths.ts";
import { anchored, inHome, isAbsolute, isStream, resolve, splitPattern } from "./paths.ts";
import type { Context } from "./reading.ts";
import type { Folder } from "./scope.ts";
import { type Found, isKnown, slice, type Value } from "./value.ts";
import { expandWildcards } from "./wildcards.ts";

/** An effect, but for its target. */
export type FileAction = Omit<Effect, "target" | "path" | "word" | "matches">;

type Target = Pick<Effect, "target" | "path" | "matches" | "unlistedIn">;

/** Where `..` leads after a name depends on whether that name is a link. */
const BACK_FROM_A_NAME = /[^./]\/+\.\.(\/|$)/;

export function effectsOn(
  value: Value,
  how: FileAction,
  folder: Folder,
  context: Context,
): Effect[] {
  if (isStream(value, context)) return [];
  const { reading } = context;
  const others = (value.others ?? []).flatMap((other) => effectsOn(other, how, folder, context));
  if (value.found) {
    // A name with a blank falls apart on its way through a pipe or a substitution.
    reading.isUncertain ||= how.action !== "read" && value.from !== undefined;
    const found = value.found.flatMap((it) =>
      effectsOn(asWritten(it.root, folder), narrowed(how, it), folder, context)
    );
    return [...found, ...others];
  }
  if (value.text === "" && value.prefix === undefined) return others;
  reading.spend(1, value.text.length);
  if (context.elsewhere) {
    return [{ ...how, ...targetElsewhere(value, folder, context), word: value.text }, ...others];
  }
  // Many programs expand a `~` that the shell left, as in --key=~/.ssh/id.
  const isHome = value.text.startsWith("~") &&
    (how.action === "read" || context.language !== "bash");
  const named = isHome && value.prefix === undefined ? inHome(value, reading.place.home) : value;
  const absolute = anchored(named, folder, context);
  const target = targetOf(absolute, context);
  if (how.action !== "read") {
    const wildcardMayMislead = absolute.pattern !== undefined &&
      (reading.hasChangedDisk || how.action === "write" || reading.wildcardSteps <= 0);
    reading.isUncertain ||= absolute.others !== undefined || wildcardMayMislead ||
      BACK_FROM_A_NAME.test(value.text);
  }
  const inOldFolder = ifCdFails(named, how, folder, context);
  // A program may name what it writes after what it reads, as gzip does.
  reading.isUncertain ||= inOldFolder.length > 0;
  const targets = [target, ...inOldFolder];
  const linked = how.action === "delete" ? undefined : reading.links.get(target.path);
  if (linked) targets.push({ target: "path", path: linked });
  return [...targets.map((it) => ({ ...how, ...it, word: value.text })), ...others];
}

function narrowed(how: FileAction, { glob, partial, stopsEarly, isFlat }: Found): FileAction {
  const isPartial = partial || (stopsEarly && !how.recursive);
  return {
    ...how,
    ...(!isFlat && { recursive: true }),
    ...(glob && { glob }),
    ...(isPartial && { partial: true }),
  };
}

/** A search's root is absolute. If a `cd` has failed, it is the relative word that counts. */
function asWritten(root: Value, { path, otherwise }: Folder): Value {
  return otherwise && root.text.startsWith(`${path}/`) ? slice(root, path.length + 1) : root;
}

/** What the word names in the folder that a failed `cd` would not have left, if it is there. */
function ifCdFails(value: Value, how: FileAction, folder: Folder, context: Context): Target[] {
  if (!folder.otherwise || !isKnown(value) || isAbsolute(value.text, context)) return [];
  if (/^[./]*$/.test(value.text) && how.action !== "delete") return [];
  const target = targetOf(anchored(value, { path: folder.otherwise }, context), context);
  const isThere = target.matches ? target.matches.length > 0 : context.reading.exists(target.path);
  return isThere || target.unlistedIn ? [target] : [];
}

/** Another machine's disk and home are not known, so its paths stay as they were written. */
function targetElsewhere(value: Value, folder: Folder, context: Context): Target {
  const isHome = /^~(\/|$)/.test(value.text);
  const { text, prefix, pattern, temporary } = isHome ? value : anchored(value, folder, context);
  if (temporary) return { target: "temporary", path: "" };
  if (prefix !== undefined) return { target: "unknown", path: prefix };
  const path = isHome ? text.replace(/\/+$/, "") : resolve(text, folder, context);
  return { target: pattern === undefined ? "path" : "pattern", path };
}

function targetOf(value: Value, context: Context): Target {
  const { folder } = context.scope;
  if (value.temporary) return { target: "temporary", path: "" };
  if (value.text.length > MAX_PATH_LENGTH || value.prefix === "") {
    return { target: "unknown", path: "" };
  }
  if (value.prefix !== undefined) {
    // The letter keeps a slash or a dot at the end of the known text from being tidied away.
    return { target: "unknown", path: resolve(`${value.prefix}x`, folder, context).slice(0, -1) };
  }
  const path = resolve(value.text, folder, context);
  if (value.pattern === undefined) return { target: "path", path };
  const { base, parts } = splitPattern(value, context);
  const matches = expandWildcards(base, parts, context);
  // Brackets that match nothing else are part of a name: app/[id]/page.tsx.
  if (!/[*?]/.test(value.pattern) && matches.every((match) => match === path)) {
    return { target: "path", path };
  }
  const isCutShort = context.reading.wildcardSteps <= 0;
  return { target: "pattern", path, matches, ...(isCutShort && { unlistedIn: base }) };
}

export function filesOf(effects: readonly Effect[]): FileChange[] {
  const files = new Map<string, FileChange>();
  for (const file of effects.flatMap(filesOfEffect)) files.set(JSON.stringify(file), file);
  return [...files.values()];
}

function filesOfEffect(effect: Effect): FileChange[] {
  const { action, target, path, matches = [], unlistedIn, from, recursive, glob } = effect;
  const more = { ...(from && { from }), ...(recursive && { recursive }), ...(glob && { glob }) };
  if (target === "path") return [{ path, action, ...more }];
  const files = matches.map((path): FileChange => ({ path, action, by_wildcard: true, ...more }));
  if (unlistedIn === undefined) return files;
  const below = path.slice(unlistedIn.length).replace(/^\//, "");
  return [...files, { path: unlistedIn, action, by_wildcard: true, recursive: true, glob: below }];
}
