// Steps that a user must take before a harness runs us. We take them only when asked to, and only for what is ours.
import type { Setup } from "../../harnesses/setup.ts";
import type { Finding } from "../finding.ts";
import type { Installation } from "../installation.ts";
import type { Edit } from "../steps.ts";
import type { Rewiring } from "../wiring/outlet.ts";
import { codexTrust } from "./codex_trust.ts";
import { hermesPlugin } from "./hermes_plugin.ts";

export interface ConsentRequest {
  readonly installation: Installation;
  /** The outlet's path, and what is about to happen there. */
  readonly path: string;
  readonly rewiring: Rewiring;
  /** "keep" carries over what the user has already approved. */
  readonly intent: "keep" | "approve" | "withdraw";
}

/** Gives the edits to make, and what will still keep the harness from running us after them. */
export type Consent = (
  occasion: ConsentRequest,
) => Promise<{ edits: Edit[]; obstacles: Obstacle[] }>;
export type Obstacle = Pick<Finding, "message" | "fix" | "approvable">;

export const CONSENTS: Readonly<Record<NonNullable<Setup["consent"]>, Consent>> = {
  "codex-trust": codexTrust,
  "hermes-plugin": hermesPlugin,
};
