// Patterns with `*`, `?` and `[...]`, as a shell reads them.
import { lookUp } from "./json.ts";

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
