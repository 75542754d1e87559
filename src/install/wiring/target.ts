import type { Stanza } from "../../harnesses/setup.ts";
import { isUntouched, type Marked } from "../../harnesses/shared/marker.ts";
import type { Edit } from "../../system/settings/edit.ts";
import type { Settings } from "../../system/settings/mod.ts";
import type { LedgerSlot } from "../ledger.ts";

/** An outdated slot is as another version, or an install with another root, wrote it. */
export type SlotState = "intact" | "outdated" | "altered" | "missing";

export interface Slot {
  /** The slot once the edits are made. */
  readonly record: LedgerSlot;
  /** How it was found. */
  readonly state: SlotState;
  readonly stanza?: Stanza;
}

export interface Rewiring {
  readonly edits: readonly Edit[];
  readonly slots: readonly Slot[];
  /** For entries in a settings file: the file before and after the edits. */
  readonly settings?: { readonly before: Settings; readonly after: Settings };
}

/**
 * One file or folder through which a harness reaches us. Its methods only plan, and throw where
 * editing is unsafe.
 */
export interface WiringTarget {
  readonly path: string;
  wire(): Promise<Rewiring>;
  unwire(): Promise<Rewiring>;
  /** What is ours there, as edits that hold nothing of anyone else's. */
  print(): Promise<Rewiring>;
}

/** The state of something of ours that is not as this version would write it. */
export async function stateOfOther(found: Marked, wantedMarker: string): Promise<SlotState> {
  return found.marker !== wantedMarker && await isUntouched(found) ? "outdated" : "altered";
}
