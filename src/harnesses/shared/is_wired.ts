// Whether a harness is sure to run our entry for an event, read as the harness reads its file.
import { type JsonObject, listOf, objectOf, parseJson } from "../../core/json.ts";
import { attempt, readBytes } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import type { Harness } from "../harness.ts";
import type { Stanzas } from "../setup.ts";

const MARKER = "NXT=hooks/";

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
