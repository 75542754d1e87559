// The programs that a command's first word may stand for, beside what it says.
import { effectsOn } from "./effects.ts";
import { MAX_OTHERS } from "./limits.ts";
import type { Context } from "./reading.ts";
import { programName, rowOf, UNLISTED } from "./table/mod.ts";
import { isKnown, type Value } from "./value.ts";

/** The program `[` has none. */
const WILDCARD_IN_NAME = /([*?]|\])[^/]{0,40}$/;
const FORCED_AND_RECURSIVE = /^-v?(rv?f|fv?r)v?$|^--no-preserve-root$/i;

export function otherNames(name: Value, words: readonly Value[], context: Context): Value[] {
  // As in `${EDITOR:-vi} file`.
  if (name.others?.length) return [...name.others];
  if (!isKnown(name)) return wipesRootOrHome(words, context) ? [{ text: "rm" }] : [];
  if (!name.pattern || !WILDCARD_IN_NAME.test(name.text)) return [];
  const [listing] = effectsOn(name, { action: "read" }, context.scope.folder, context);
  const known = listing?.matches?.filter((path) => rowOf(programName(path)) !== UNLISTED) ?? [];
  return known.slice(0, MAX_OTHERS).map((text) => ({ text }));
}

/** Whether the words are `rm`'s flags with only the root or the home, as in `$CMD -rf /`. */
function wipesRootOrHome(words: readonly Value[], { reading }: Context): boolean {
  const texts = words.map(({ text }) => text);
  const paths = texts.filter((text) => !text.startsWith("-"));
  const isWhole = (path: string): boolean =>
    ["", reading.place.home].includes(path.replace(/\/\*?$/, ""));
  const hasFlags = texts.some((text) => FORCED_AND_RECURSIVE.test(text)) ||
    (texts.includes("-r") && texts.includes("-f"));
  return hasFlags && paths.some(Boolean) && paths.every(isWhole);
}
