import type { Answer } from "../../core/verdict.ts";
import type { Host } from "../builtin.ts";
import { withoutAllowed } from "./allowances.ts";
import type { Settings } from "./declaration.ts";
import { maskFindings } from "./mask.ts";
import { loadPacks } from "./packs.ts";
import { findTokens } from "./scanner.ts";

const NOTE =
  "nxthooks masked credentials in this output. The real values are unchanged. Never write a mask into a file or a " +
  "command: edit around it, or refer to the value by its variable.";

/** Hides vendors' tokens and private keys in a tool's output from the model. */
export async function maskOutput(output: string, { settings, machine }: Host<Settings>): Promise<Answer> {
  const findings = await withoutAllowed(output, findTokens(output), settings);
  if (findings.length === 0) return {};
  const { policy, builtin } = await loadPacks(machine);
  return policy === "enforce" && builtin ? { output: maskFindings(output, findings), context: [NOTE] } : {};
}
