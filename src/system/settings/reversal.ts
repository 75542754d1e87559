// A stored way back from one text of a settings file to an earlier one. It holds only what differs,
// and never a copy of the file, which may have credentials in it.
import { sha256 } from "../hash.ts";
import { splice } from "./syntax.ts";

export interface Reversal {
  /** The hash of the later text. The patch fits no other. */
  readonly hash: string;
  /** Where, how many characters to replace, and with what. */
  readonly patch: readonly (readonly [at: number, count: number, text: string])[];
}

export async function reversalOf(earlier: string, later: string): Promise<Reversal> {
  const hash = await sha256(later);
  if (earlier === later) return { hash, patch: [] };
  const { diffArrays } = await import("diff");
  const patch: [number, number, string][] = [];
  let at = 0;
  for (const { added, removed, value } of diffArrays(tokensOf(later), tokensOf(earlier))) {
    const text = value.join("");
    if (added) patch.push([at, 0, text]);
    if (removed) patch.push([at, text.length, ""]);
    if (!added) at += text.length;
  }
  return { hash, patch };
}

/** Blanks and punctuation are tokens of their own, so that a change there stores no value. */
function tokensOf(text: string): string[] {
  return text.split(/(\s+|[,:{}[\]])/).filter(Boolean);
}

/** The earlier text, or undefined where someone has changed the later one. */
export async function reversed(
  text: string,
  { hash, patch }: Reversal,
): Promise<string | undefined> {
  if (await sha256(text) !== hash) return undefined;
  return patch.reduceRight((next, [at, count, old]) => splice(next, [at, at + count], old), text);
}
