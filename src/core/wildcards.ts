// What a shell word with `*`, `?` or `[...]` stands for.
import { lookUp } from "./json.ts";
import { type Place, resolvePath } from "./paths.ts";

/** Of the folders listed and the paths found, for one script. */
const MAX_STEPS = 2000;
/** A name is matched by backtracking, which more of these could make slow. */
const MAX_IN_A_NAME = 3;
const WILDCARD = /(\*+|\?|\[[^\]/]{1,64}\])/;

/** Gives the existing paths that a word matches, until the steps of its script are used up. */
export function wildcardExpander(
  { namesIn = () => [] }: Place,
): (word: string, place: Place) => string[] {
  let stepsLeft = MAX_STEPS;

  /** Depth first, so that a folder with more names than steps still gives some paths. */
  function below(place: Place, [part, ...rest]: string[]): string[] {
    if (stepsLeft-- <= 0) return [];
    if (part === undefined) return [place.cwd];
    const pattern = patternFor(part);
    const names = /^\.{0,2}$/.test(part)
      ? [part]
      : pattern
      ? namesIn(place.cwd).filter((it) => pattern.test(it))
      : [];
    return names.flatMap((name) =>
      stepsLeft > 0 ? below({ ...place, cwd: resolvePath(`./${name}`, place) }, rest) : []
    );
  }

  return (word, place) => {
    const at = word.search(WILDCARD);
    if (at < 0) return [];
    const start = word.lastIndexOf("/", at) + 1;
    return below(
      { ...place, cwd: resolvePath(word.slice(0, start), place) },
      word.slice(start).split("/"),
    );
  };
}

function patternFor(part: string): RegExp | undefined {
  const pieces = part.split(WILDCARD);
  if (pieces.filter((piece) => /^[*[]/.test(piece)).length > MAX_IN_A_NAME) return undefined;
  const quote = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const sources = pieces.map((piece, at) => {
    if (at % 2 === 0) return quote(piece);
    // Brackets may have been quoted, and stand for themselves where nothing matches: app/[id]/page.tsx.
    return piece === "?"
      ? "."
      : piece.startsWith("*")
      ? ".*"
      : `(?:${quote(piece)}|${classFor(piece)})`;
  });
  return new RegExp(`^${part.startsWith(".") ? "" : "(?!\\.)"}${sources.join("")}$`, "s");
}

/** Any character, for a class that is more than letters, digits and the usual ranges. */
function classFor(brackets: string): string {
  return /^\[(a-z|A-Z|0-9|[\w.])+\]$/.test(brackets) ? brackets : ".";
}

const CLASSES: Readonly<Record<string, string>> = {
  alpha: "a-zA-Z",
  digit: "0-9",
  alnum: "a-zA-Z0-9",
  lower: "a-z",
  upper: "A-Z",
};
/** One element of a pattern: an escaped character, a class in brackets, or any other character. */
const ELEMENT = /\\[^]|\[[!^]?\]?(?:\[:\w+:\]|[^\]]){0,64}\]|[^]/gu;

/** Makes text match only itself in `matchesWildcard`. */
export function escapeWildcards(text: string): string {
  return text.replace(/[\\*?[]/g, "\\$&");
}

/**
 * Whether all of a text matches a pattern with `*`, `?` and `[...]`. A star matches slashes too.
 * It goes back only to the last star, so no pattern makes it slow.
 */
export function matchesWildcard(pattern: string, text: string): boolean {
  if (!/[\\*?[]/.test(pattern)) return pattern === text;
  const elements = pattern.match(ELEMENT) ?? [];
  const characters = [...text];
  let next = 0;
  let star: { next: number; at: number } | undefined;
  for (let at = 0; at < characters.length;) {
    const element = elements[next];
    if (element === "*") star = { next: ++next, at };
    else if (element !== undefined && matchesElement(element, characters[at]!)) {
      next++;
      at++;
    } else if (star) {
      next = star.next;
      at = ++star.at;
    } else return false;
  }
  return elements.slice(next).every((element) => element === "*");
}

function matchesElement(element: string, character: string): boolean {
  if (element.length < 3 || !element.startsWith("[")) {
    return element === "?" || element.replace(/^\\(?=.)/s, "") === character;
  }
  const isNegated = /^\[[!^]./.test(element);
  const members = element.slice(isNegated ? 2 : 1, -1)
    .replace(/\[:(\w+):\]/g, (_, name) => lookUp(CLASSES, name) ?? "\0-\uffff");
  const ranges = [...members.matchAll(/(.)(?:-(.))?/gsu)];
  return isNegated !==
    ranges.some(([, low, high = low]) => low! <= character && character <= high!);
}
