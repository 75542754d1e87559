// A terminal's colour codes may part a name from its value, or lie in the middle of a token.
import type { Finding } from "./finding.ts";
import { COLOUR_CODE, withoutColours } from "./prefilter.ts";

/** Searches the text as a terminal shows it. `find` must give its findings in order. */
export function findPastColours(text: string, find: (plain: string) => Finding[]): Finding[] {
  const plain = withoutColours(text);
  const findings = find(plain);
  if (plain.length === text.length) return findings;

  const codes = text.matchAll(COLOUR_CODE);
  let code = codes.next().value;
  let removed = 0;
  function placeInText(placeInPlain: number): number {
    while (code && code.index - removed <= placeInPlain) {
      removed += code[0].length;
      code = codes.next().value;
    }
    return placeInPlain + removed;
  }
  return findings.map((finding) => ({
    ...finding,
    start: placeInText(finding.start),
    end: placeInText(finding.end - 1) + 1,
  }));
}
