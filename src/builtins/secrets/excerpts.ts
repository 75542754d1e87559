// Credentials that a call cut out of a file, away from the name or the header that gives them away:
// `cut -d= -f2 .env`, or `sed -n 2,9p` of a private key.
import { type Finding, findingAtEnd } from "../../secrets/detect/finding.ts";
import { LINE_PREFIX } from "../../secrets/detect/prefilter.ts";
import { findExposed } from "../../secrets/detect/scanner.ts";
import { currentText, MAX_SETTINGS_BYTES } from "./current_text.ts";

const MAX_FILES = 8;
/** A line that is one long word, as such a cut leaves it. */
const BARE_LINE = new RegExp(
  `^(?:Output: |${LINE_PREFIX.source})?[ \\t]{0,40}["']?(?<value>[^\\s"']{12,512})(?=["']?\\r?$)`,
  "gm",
);

/** The bare lines of an output that are credentials in the files which the call read. */
export function findExcerpts(text: string, files: readonly string[]): Finding[] {
  const lines = files.length > 0 ? [...text.matchAll(BARE_LINE)] : [];
  if (lines.length === 0) return [];
  const kinds = new Map(files.slice(0, MAX_FILES).flatMap(credentialsIn));
  return lines.flatMap((line) => {
    const kind = kinds.get(line.groups!.value!);
    return kind ? [findingAtEnd(kind, line)] : [];
  });
}

/** Each line of each credential in a small file, with its kind. */
function credentialsIn(file: string): [line: string, kind: string][] {
  const text = currentText(file, MAX_SETTINGS_BYTES);
  return findExposed(text).filter(({ doubt }) => !doubt).flatMap(({ kind, start, end }) =>
    text.slice(start, end).split(/\s+|\\n/).map((line): [string, string] => [line, kind])
  );
}
