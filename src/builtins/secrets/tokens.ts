// Vendors' tokens and private keys: what is certain enough to hide from the model.
import { nextOddRun, type Run } from "./prefilter.ts";
import { type Finding, inOrder } from "./finding.ts";
import { findPrivateKeys } from "./private_keys.ts";
import { withoutPublished } from "./published.ts";
import { findVendorTokens } from "./vendors.ts";

export function oddRuns(text: string): Run[] {
  const runs: Run[] = [];
  for (let run = nextOddRun(text, 0); run; run = nextOddRun(text, run.end)) runs.push(run);
  return runs;
}

export function tokensAt(text: string, runs: readonly Run[]): Finding[] {
  return runs.length > 0 ? [...findPrivateKeys(text), ...findVendorTokens(text, runs)] : [];
}

export function findTokens(text: string): Finding[] {
  return withoutPublished(text, inOrder(tokensAt(text, oddRuns(text))));
}
