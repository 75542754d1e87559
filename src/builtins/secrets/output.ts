import type { Answer } from "../../core/verdict.ts";
import type { Host } from "../builtin.ts";
import { withoutAllowed } from "../../secrets/policy/settings.ts";
import type { Settings } from "./declaration.ts";
import { type Finding, inOrder } from "../../secrets/detect/finding.ts";
import { maskFindings } from "../../secrets/mask.ts";
import {
  findOwnPatterns,
  PATTERN_SHARE,
  SlowPattern,
} from "../../secrets/patterns/own_patterns.ts";
import { findTokens } from "../../secrets/detect/scanner.ts";

const NOTE =
  "nxthooks masked credentials in this output. The real values are unchanged. Never write a mask into a file or a " +
  "command: edit around it, or refer to the value by its variable.";

/** Hides vendors' tokens, private keys and what the user's patterns match from the model. */
export async function maskOutput(
  output: string,
  host: Host<Settings>,
  hasPatternFiles: boolean,
): Promise<Answer> {
  const packs = hasPatternFiles
    ? await (await import("../../secrets/patterns/pattern_files.ts")).loadPatternFiles(
      host.machine,
      host,
    )
    : undefined;
  if (packs && packs.policy !== "enforce") return {};
  // A token that was typed along the alphabet is a test's, and the model needs to edit tests.
  const ours = packs?.builtin === false
    ? []
    : findTokens(output).filter(({ kind, doubtful }) => !doubtful || kind === "JSON Web Token");
  const problems = [...packs?.problems ?? []];
  let theirs: Finding[] = [];
  try {
    theirs = findOwnPatterns(output, packs?.patterns ?? [], host.timeoutMs * PATTERN_SHARE);
  } catch (error) {
    if (!(error instanceof SlowPattern)) throw error;
    problems.push(error.message);
  }
  const findings = inOrder(await withoutAllowed(output, [...ours, ...theirs], host.settings));
  if (findings.length > 0) return { output: maskFindings(output, findings), context: [NOTE] };
  return problems.length > 0 ? { failure: { cause: problems.join("; ") } } : {};
}
