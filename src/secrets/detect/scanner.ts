import { findAssignedValues } from "./assignments.ts";
import { mayHoldPassword, nextOddRun, type Run } from "./prefilter.ts";
import { type Finding, inOrder } from "./finding.ts";
import { findPasswords } from "./passwords.ts";
import { withoutPublished } from "./published.ts";
import { findPrivateKeys } from "./private_keys.ts";
import { findVendorTokens } from "./vendors.ts";

/** Every credential in a text, in order, in linear time. */
export function findSecrets(text: string): Finding[] {
  const runs = oddRuns(text);
  return withoutPublished(
    text,
    inOrder([
      ...tokensAt(text, runs),
      ...findAssignedValues(text, runs),
      ...mayHoldPassword(text) ? findPasswords(text) : [],
    ]),
  );
}

function oddRuns(text: string): Run[] {
  const runs: Run[] = [];
  for (let run = nextOddRun(text, 0); run; run = nextOddRun(text, run.end)) runs.push(run);
  return runs;
}

function tokensAt(text: string, runs: readonly Run[]): Finding[] {
  return runs.length > 0 ? [...findPrivateKeys(text), ...findVendorTokens(text, runs)] : [];
}

export function findTokens(text: string): Finding[] {
  return withoutPublished(text, inOrder(tokensAt(text, oddRuns(text))));
}
