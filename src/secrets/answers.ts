// A hook may quote a credential. What it says goes on to the model, the terminal and our state.
import type { Answer } from "../core/verdict.ts";
import { mayExpose } from "./detect/prefilter.ts";
import type { HideOptions } from "./hide.ts";
import { hasPatternFiles } from "./patterns/presence.ts";
import { joinStrings } from "./strings.ts";

const MAX_PATTERN_MS = 1000;

/** Masks every text of an answer but its new input, which the tool needs as it is. */
export async function maskAnswer(
  answer: Answer,
  options: Pick<HideOptions, "machine" | "settings" | "dry">,
): Promise<Answer> {
  if (!options.settings.mask_output) return answer;
  const { reason, context, message, halt, output, failure, matched } = answer;
  // In a list, each text starts a line, and no name of ours stands before it.
  const said = [reason, context, message, halt, output, failure?.detail, matched] as const;
  const text = joinStrings(said);
  if (!mayExpose(text) && !hasPatternFiles(options.machine)) return answer;

  const { findToHide } = await import("./hide.ts");
  // A hook's author may well tell the model a made-up password for a test account.
  const hidesChosen = (): boolean => failure !== undefined;
  const { findings } = await findToHide(text, {
    ...options,
    timeoutMs: MAX_PATTERN_MS,
    hidesChosen,
  });
  if (findings.length === 0) return answer;
  const masked = (await import("./mask.ts")).maskStrings(said, findings);
  return {
    ...answer,
    reason: masked[0],
    context: masked[1],
    message: masked[2],
    halt: masked[3],
    output: masked[4],
    failure: failure && { ...failure, detail: masked[5] },
    matched: masked[6],
  };
}
