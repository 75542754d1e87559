import { sha256 } from "../../system/hash.ts";
import type { Finding } from "../detect/finding.ts";

/** The `[secrets]` table of config.toml. */
export interface Settings {
  /** Globs of files that may hold secrets. */
  readonly allow_paths: readonly string[];
  /** Exact values, or `sha256:` and a value's hash. */
  readonly allow_values: readonly string[];
  /** Kinds, as a refusal names them. */
  readonly allow_kinds: readonly string[];
  readonly mask_output: boolean;
}

/** Leaves out the findings whose kind or value the user has allowed. */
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
