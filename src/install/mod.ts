// What other commands may ask about the installation.
import type { EventName } from "../core/events.ts";
import type { Harness } from "../harnesses/harness.ts";
import { checkHarness } from "./check_harness.ts";
import type { Installation } from "./installation.ts";
import { findLocalHarnesses } from "./local_harness.ts";

export { type Installation, readInstallation } from "./installation.ts";

export interface HarnessStatus {
  readonly harness: Harness;
  readonly present: boolean;
  readonly wired: boolean;
  /**
   * The events that have a stanza, single-harness ones included. Undefined for a plugin, which
   * relays them all.
   */
  readonly events?: readonly EventName[];
}

/** The harnesses that are on this machine, or that were wired on it. */
export async function localHarnesses(installation: Installation): Promise<HarnessStatus[]> {
  const reports = await Promise.all(
    (await findLocalHarnesses(installation)).map((local) => checkHarness(local, installation)),
  );
  return reports.filter((report) => report !== undefined).map(
    ({ local: { harness, setup }, present, wired, slots }) => {
      const events = slots.flatMap(({ state, stanza }) =>
        stanza && state !== "missing" ? [stanza.event] : []
      );
      return {
        harness,
        present,
        wired,
        events: "windowsShell" in setup.wiring ? events : undefined,
      };
    },
  );
}
