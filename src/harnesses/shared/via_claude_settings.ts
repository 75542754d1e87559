// A harness that runs Claude Code's stanzas beside its own would call us twice for one event.
import { type JsonObject, listOf, objectOf, parseJson } from "../../core/json.ts";
import { attempt, readBytes } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { type Harness, supportFor } from "../harness.ts";
import type { Stanzas } from "../setup.ts";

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
  const settings = attempt(() => loadSettings(wiring));
  if (!settings) return false;
  const entries = listOf(
    wiring.list(native).reduce<unknown>((inner, key) => objectOf(inner)[key], settings),
  );
  return !settings.disableAllHooks &&
    entries.some((entry) => !objectOf(entry).matcher && JSON.stringify(entry).includes(MARKER));
}

/** The settings as the harness reads them, or undefined where it may drop the file. */
function loadSettings(
  { file, load, required = {}, acceptsByteOrderMark }: Stanzas,
): JsonObject | undefined {
  // A byte order mark that is kept makes the text fail to parse, as it does in the harness.
  const text = new TextDecoder("utf-8", { ignoreBOM: !acceptsByteOrderMark }).decode(
    readBytes(file),
  );
  if (load) return load(text);
  const settings = objectOf(parseJson(text));
  const isWhole = Object.entries(required).every(([key, value]) => settings[key] === value);
  return isWhole ? settings : undefined;
}
