// Colour codes and the zero bytes of UTF-16 may part a name from its value, or split a token.
import type { Finding } from "./finding.ts";
import { UNSEEN, withoutUnseen } from "./prefilter.ts";

/** Searches the text as a terminal shows it. `find` must give its findings in order. */
export function findPastUnseen(text: string, find: (plain: string) => Finding[]): Finding[] {
  const plain = withoutUnseen(text);
  const findings = find(plain);
  if (plain.length === text.length) return findings;

  const codes = text.matchAll(UNSEEN);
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
