// The files that a call changed, as far as they could hold a credential. It loads no rule.
import type { Call } from "../../core/call.ts";
import { mayHoldPassword, mayHoldToken } from "../../secrets/detect/prefilter.ts";
import { currentText } from "./current_text.ts";

/** The agent waits for this, so one call's files are read only up to these sizes. */
const MAX_FILE_BYTES = 8 * 1024 * 1024;
const MAX_TOTAL_LENGTH = 32 * 1024 * 1024;

export interface ChangedText {
  readonly path: string;
  readonly text: string;
}

/** What git itself brought in is left out. `all` skips the cheap questions. */
export async function changedTexts(
  { changed = [], changeDetails }: Call,
  { all }: { all: boolean },
): Promise<ChangedText[]> {
  const written = changed.filter(({ action }) => action !== "delete");
  if (written.length === 0 || !changeDetails) return [];
  const fromGit = await changeDetails.fromGit();
  const texts: ChangedText[] = [];
  let totalLength = 0;
  for (const { path } of written.filter(({ path }) => !fromGit.has(path))) {
    if (totalLength > MAX_TOTAL_LENGTH) break;
    const text = currentText(path, MAX_FILE_BYTES);
    totalLength += text.length;
    if (text === "") continue;
    if (all || mayHoldToken(text) || mayHoldPassword(text)) texts.push({ path, text });
  }
  return texts;
}
