// A harness that runs Claude Code's stanzas beside its own would call us twice for one event.
import { listOf, objectOf, parseJson } from "../../core/json.ts";
import { attempt, readText } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { type Harness, supportFor } from "../harness.ts";

const MARKER = "NXT=hooks/";

/** The harness as it calls through Claude Code's stanza: ignored wherever its own stanza is sure to call too. */
export function unlessWired(harness: Harness): Harness {
  return {
    ...harness,
    decode(payload, event, machine) {
      const call = harness.decode(payload, event, machine);
      return isWired(harness, supportFor(harness, event)?.native, machine)
        ? { ...call, ignore: true }
        : call;
    },
  };
}

/** False in any doubt: hooks that run twice do less harm than a guard that does not run. */
export function isWired(harness: Harness, native: string | undefined, machine: Machine): boolean {
  const { wiring, warnings = [] } = harness.setup(machine);
  if (native === undefined || wiring.kind !== "stanzas" || warnings.length > 0) return false;
  const settings = objectOf(parseJson(attempt(() => readText(wiring.file))));
  const loads = Object.entries(wiring.required ?? {}).every(([key, value]) =>
    settings[key] === value
  );
  const entries = listOf(
    wiring.list(native).reduce<unknown>((inner, key) => objectOf(inner)[key], settings),
  );
  return loads && !settings.disableAllHooks &&
    entries.some((entry) => !objectOf(entry).matcher && JSON.stringify(entry).includes(MARKER));
}
