// Values in a vendor's format that are no secret: examples from manuals, and public keys.
import type { Finding } from "./finding.ts";
import { decodedText } from "./values.ts";

/** A part of each sample that manuals print. */
const SAMPLES = [
  ...["4eC39HqLyj", "BQokikJOvB"], // Stripe's keys
  ...["Eby8vdM02x", "C2y6yDjf5/"], // Azure's emulators
  "JBSWY3DPEH", // the usual TOTP seed
  ...["550e8400-e29b", "123e4567-e89b"], // the usual UUIDs
  "ac0974bec39a", // Hardhat's first account
];
/** The sample token of jwt.io, and Supabase's anonymous and local keys. */
const PUBLIC_CLAIMS = /"John Doe"|"role": ?"anon"|"supabase-demo"/;
/** The other keys of a Firebase app's config, which Firebase says may be checked in. */
const FIREBASE = /authDomain|AUTH_DOMAIN|messagingSenderId|mobilesdk_app_id|GCM_SENDER_ID/;
const MAX_CONFIG_DISTANCE = 600;

/** Leaves those out. A JWT that has expired, or that names no issuer, may be a test's own. */
export function withoutPublished(text: string, findings: readonly Finding[]): Finding[] {
  return findings.flatMap((finding): Finding[] => {
    const { kind, start, end } = finding;
    const value = text.slice(start, end);
    if (kind !== "private key" && SAMPLES.some((sample) => value.includes(sample))) return [];
    if (value.startsWith("AIza")) {
      const from = Math.max(0, start - MAX_CONFIG_DISTANCE);
      if (FIREBASE.test(text.slice(from, end + MAX_CONFIG_DISTANCE))) return [];
    }
    const claims = kind === "JSON Web Token" && decodedText(value.split(".")[1] ?? "");
    if (!claims) return [finding];
    if (PUBLIC_CLAIMS.test(claims)) return [];
    const expired = Number(/"exp": ?(\d+)/.exec(claims)?.[1]) * 1000 < Date.now();
    return [{ ...finding, doubt: expired || !claims.includes('"iss"') ? "chosen" : undefined }];
  });
}
