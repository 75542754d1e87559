// How a credential is shown without its value.
import { MASK_MARK } from "./prefilter.ts";
import type { Finding } from "./finding.ts";

/** The findings must be in order. Lines keep their numbers. */
export function maskFindings(text: string, findings: readonly Finding[]): string {
  let masked = "";
  let copied = 0;
  for (const { kind, start, end } of findings) {
    const mask = `[${MASK_MARK}${kind.toLowerCase().replace(/[^a-z\d]+/g, "-")}]`;
    masked += text.slice(copied, start) + text.slice(start, end).replace(/[^\r\n]+/g, mask);
    copied = end;
  }
  return masked + text.slice(copied);
}

/** Enough to know a value by: at most a fifth of it, and none of a short one. */
export function preview(value: string): string {
  return `${value.length >= 20 ? value.slice(0, 4) : ""}****`;
}
