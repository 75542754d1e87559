import { findAssignedValues } from "./assignments.ts";
import { mayHoldPassword, mayHoldToken } from "./cues.ts";
import { type Finding, inOrder } from "./finding.ts";
import { findPasswords } from "./passwords.ts";
import { findPrivateKeys } from "./private_keys.ts";
import { findVendorTokens } from "./vendors.ts";

/** Vendors' tokens and private keys: what is certain enough to hide from the model. */
export function findTokens(text: string): Finding[] {
  return mayHoldToken(text) ? inOrder([...findPrivateKeys(text), ...findVendorTokens(text)]) : [];
}

/** Every credential in a text, in order, in linear time. */
export function findSecrets(text: string): Finding[] {
  return inOrder([
    ...mayHoldToken(text) ? [...findPrivateKeys(text), ...findVendorTokens(text), ...findAssignedValues(text)] : [],
    ...mayHoldPassword(text) ? findPasswords(text) : [],
  ]);
}
