// Credentials inside base64, as Kubernetes secrets, kubeconfig and Docker's logins hold them.
import { execAt } from "../../core/regex.ts";
import { type Finding } from "./finding.ts";
import { linkBefore } from "./links.ts";
import type { Run } from "./prefilter.ts";
import { decodedText } from "./values.ts";

/** One stretch of base64, or the lines that the `base64` command wraps it into. */
const BASE64 = /(?:(?:[A-Za-z\d+/]{4}){15,19}\r?\n[ \t]{0,16}){0,1024}[A-Za-z\d+/]*={0,2}/y;
/** How much is decoded to learn whether base64 spells text at all. */
const SAMPLE_LENGTH = 16;

/** A finding is the whole of the base64. `find` searches what it spells. */
export function findEncoded(
  text: string,
  runs: readonly Run[],
  find: (decoded: string) => Finding[],
): Finding[] {
  const findings: Finding[] = [];
  let searched = 0;
  for (const run of runs) {
    // A diff's sign is no part of it.
    const start = run.start + Number("+-".includes(text[run.start]!));
    if (start < searched || !decodedText(text.slice(start, start + SAMPLE_LENGTH))) continue;
    const stretch = execAt(BASE64, text, start)![0].trimEnd();
    searched = start + stretch.length;
    // What follows a full line may be the next entry, and no more of the base64.
    const readings = [stretch, stretch.replace(/\s+\S*$/, "")];
    for (const encoded of new Set(readings)) {
      const decoded = decodedText(encoded.replace(/\s/g, ""));
      if (decoded === undefined) continue;
      const inner = find(`${linkBefore(text, start)?.name ?? ""}: ${decoded}`);
      const surest = inner.find(({ doubt }) => !doubt) ?? inner[0];
      if (surest) findings.push({ ...surest, start, end: start + encoded.length });
      break;
    }
  }
  return findings;
}
