// The two searches: for what must not be written or sent, and for what must not be shown.
import { findAssignedValues } from "./assignments.ts";
import { findPastUnseen } from "./unseen.ts";
import { findEncoded } from "./encoded.ts";
import { findEntries } from "./entries.ts";
import { type Finding, inOrder } from "./finding.ts";
import { findPasswords } from "./passwords.ts";
import { findInPlaces, findLoneValues } from "./places.ts";
import { mayHoldEntry, mayHoldPassword, nextOddRun, type Run } from "./prefilter.ts";
import { findBareKeys, findPrivateKeys } from "./private_keys.ts";
import { withoutPublished } from "./published.ts";
import { findInInserts } from "./sql_rows.ts";
import { findInColumns } from "./tables.ts";
import { findVendorTokens } from "./vendors.ts";

/** A Docker login in a Kubernetes secret is base64 within base64. */
const MAX_ENCODINGS = 2;
/** Each value that is looked for again costs one pass over the text. */
const MAX_REPEATED_VALUES = 32;
const MIN_REPEATED_LENGTH = 8;

/** Every credential that a call may not write or send, in order, in linear time. */
export function findSecrets(text: string): Finding[] {
  return findPastUnseen(text, (plain) => search(plain, { wide: false, encodings: 0 }));
}

/** What the call that printed a text asked for, where that was a credential, by its name. */
export interface Request {
  /** The name leaves no doubt, as `$API_KEY` does. */
  readonly certain: boolean;
}

/**
 * Every credential that may not be shown, in order, in linear time. That is all of `findSecrets`,
 * and any other random value under a credential's name or in a credential's place.
 */
export function findExposed(text: string, request?: Request): Finding[] {
  return findPastUnseen(text, (plain) => {
    const lone = request ? findLoneValues(plain, { mayBeHex: request.certain }) : [];
    const findings = inOrder([...search(plain, { wide: true, encodings: 0 }), ...lone]);
    return inOrder([...findings, ...findRepeats(plain, findings)]);
  });
}

function search(
  text: string,
  { wide, encodings }: { wide: boolean; encodings: number },
): Finding[] {
  const runs = oddRuns(text);
  const hasRuns = runs.length > 0;
  const hasPassword = mayHoldPassword(text);
  const hasEntry = wide && mayHoldEntry(text);
  const hasPlace = wide && (hasRuns || hasPassword || hasEntry);
  const searchDecoded = (decoded: string): Finding[] =>
    search(decoded, { wide, encodings: encodings + 1 });
  const findings = inOrder([
    ...hasRuns ? [...findPrivateKeys(text), ...findVendorTokens(text, runs)] : [],
    ...encodings < MAX_ENCODINGS ? findEncoded(text, runs, searchDecoded) : [],
    ...findAssignedValues(text, runs),
    ...hasPassword ? findPasswords(text) : [],
    ...hasEntry ? findEntries(text) : [],
    ...hasPlace ? [...findInPlaces(text), ...findInColumns(text), ...findInInserts(text)] : [],
    ...wide && hasRuns ? findBareKeys(text) : [],
  ]);
  return withoutPublished(text, findings);
}

function oddRuns(text: string): Run[] {
  const runs: Run[] = [];
  for (let run = nextOddRun(text, 0); run; run = nextOddRun(text, run.end)) runs.push(run);
  return runs;
}

/** A value that is known for a credential in one place is one wherever else the text has it. */
function findRepeats(text: string, findings: readonly Finding[]): Finding[] {
  const known = new Map<string, string>();
  for (const finding of findings) {
    if (known.size === MAX_REPEATED_VALUES) break;
    const value = text.slice(finding.start, finding.end);
    if (!finding.doubt && value.length >= MIN_REPEATED_LENGTH) known.set(value, finding.kind);
  }
  return findValues(text, known);
}

/** Each place where the text has one of these values. */
export function findValues(
  text: string,
  known: Iterable<[value: string, kind: string]>,
): Finding[] {
  const repeats: Finding[] = [];
  for (const [value, kind] of known) {
    for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
      repeats.push({ kind, start: at, end: at + value.length });
    }
  }
  return repeats;
}
