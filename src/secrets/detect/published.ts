// Values in a vendor's format that are no secret: examples from manuals, and keys that are meant to be public.
import type { Finding } from "./finding.ts";
import { decodedText } from "./values.ts";

/** A part of each: Stripe's sample keys, Azure's emulators, the usual TOTP seed and UUIDs, Hardhat's first account. */
const SAMPLES = [
  "4eC39HqLyj",
  "BQokikJOvB",
  "Eby8vdM02x",
  "C2y6yDjf5/",
  "JBSWY3DPEH",
  "550e8400-e29b",
  "123e4567-e89b",
  "ac0974bec39a",
];
/** The sample token of jwt.io, and Supabase's anonymous and local keys. */
const PUBLIC_CLAIMS = /"John Doe"|"role": ?"anon"|"supabase-demo"/;
/** The other keys of a Firebase app's config, which Firebase says may be checked in. */
const FIREBASE = /authDomain|AUTH_DOMAIN|messagingSenderId|mobilesdk_app_id|GCM_SENDER_ID/;
const REACH = 600;

/** Leaves those out. A JWT that has expired, or that names no issuer, may be a test's own. */
export function withoutPublished(text: string, findings: readonly Finding[]): Finding[] {
  return findings.flatMap((finding) => {
    const { kind, start, end } = finding;
    const value = text.slice(start, end);
    if (kind !== "private key" && SAMPLES.some((sample) => value.includes(sample))) return [];
    if (
      value.startsWith("AIza") && FIREBASE.test(text.slice(Math.max(0, start - REACH), end + REACH))
    ) return [];
    if (kind !== "JSON Web Token") return [finding];
    const claims = decodedText(value.split(".")[1]!);
    if (claims === undefined) return [finding];
    const expired = Number(/"exp": ?(\d+)/.exec(claims)?.[1]) * 1000 < Date.now();
    return PUBLIC_CLAIMS.test(claims)
      ? []
      : [{ ...finding, doubtful: expired || !claims.includes('"iss"') }];
  });
}
