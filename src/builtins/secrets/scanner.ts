import { findAssignedValues } from "./assignments.ts";
import { mayHoldPassword } from "./prefilter.ts";
import { type Finding, inOrder } from "./finding.ts";
import { findPasswords } from "./passwords.ts";
import { withoutPublished } from "./published.ts";
import { oddRuns, tokensAt } from "./tokens.ts";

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
