import { sha256 } from "../../system/hash.ts";
import type { Settings } from "./declaration.ts";
import type { Finding } from "./finding.ts";

export async function withoutAllowed(
  text: string,
  findings: Finding[],
  settings: Settings,
): Promise<Finding[]> {
  const kinds = new Set(settings.allow_kinds.map((kind) => kind.toLowerCase()));
  const values = new Set(settings.allow_values);
  const byHash = settings.allow_values.some((value) => value.startsWith("sha256:"));
  const kept: Finding[] = [];
  for (const finding of findings) {
    const value = text.slice(finding.start, finding.end);
    if (kinds.has(finding.kind.toLowerCase()) || values.has(value)) continue;
    if (!byHash || !values.has(`sha256:${await sha256(value)}`)) kept.push(finding);
  }
  return kept;
}
