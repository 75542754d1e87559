// A harness that runs another's entries beside its own would call us twice for one event.
import { dirname } from "../../core/paths.ts";
import type { Machine } from "../../system/machine.ts";
import { type Harness, supportFor } from "../harness.ts";
import { isWired } from "./is_wired.ts";

/** The guest as it calls through a host's entry: ignored where an earlier entry is sure to run. */
export function asGuest(guest: Harness, earlierHosts: readonly Harness[]): Harness {
  return {
    ...guest,
    decode(payload, event, machine) {
      const call = guest.decode(payload, event, machine);
      // Where a variable has moved either folder, the guest no longer reads that host's file.
      const alsoRun = earlierHosts.filter((host) =>
        folderOf(host, machine) === folderOf(guest, machine)
      );
      const isRepeat = [guest, ...alsoRun].some((owner) =>
        isWired(owner, supportFor(owner, event)?.native, machine)
      );
      const mayBeOff = Boolean(guest.setup(machine).warnings?.length);
      return isRepeat && !mayBeOff ? { ...call, ignore: true } : call;
    },
  };
}

function folderOf(harness: Harness, machine: Machine): string | undefined {
  const { wiring } = harness.setup(machine);
  return wiring.kind === "stanzas" ? dirname(wiring.file) : undefined;
}
