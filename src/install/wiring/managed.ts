// Our entries in an administrator's policy. We read them, and never write there.
import type { Harness } from "../../harnesses/harness.ts";
import type { Stanzas } from "../../harnesses/setup.ts";
import type { Policy } from "../../harnesses/shared/policy.ts";
import type { Installation } from "../installation.ts";
import { stanzasFor } from "../stanza.ts";
import { findIntact, recordOf } from "./entries.ts";
import type { Slot } from "./target.ts";

/** A slot for each event whose entry the policy holds just as `install --print` gives it. */
export async function findManagedSlots(
  { hookSources }: Policy,
  { harness, wiring, shim }: { harness: Harness; wiring: Stanzas; shim: string },
  installation: Installation,
): Promise<Slot[]> {
  const slots: Slot[] = [];
  for (const stanza of await stanzasFor({ harness, wiring, shim }, installation)) {
    const source = hookSources.find((candidate) => findIntact(stanza, candidate, wiring));
    if (!source) continue;
    const entries = { harness: harness.id, shim, wiring: { ...wiring, file: source.place } };
    slots.push({ state: "intact", stanza, record: await recordOf(stanza, source, entries) });
  }
  return slots;
}
