import { isObject, textOf } from "../core/json.ts";
import { HARNESS_IDS } from "../harnesses/mod.ts";
import { type Entry, MANIFEST_ENTRY } from "./schema.ts";
import {
  type Complaint,
  error,
  keyMeant,
  type Parsed,
  parseToml,
  unknownKey,
  validate,
} from "./validate.ts";

const KEYS = Object.keys(MANIFEST_ENTRY.shape);
/** Without one of these a hook would run on calls that it was never meant for. */
const NARROWING_KEYS = ["matchers", "matcher", "paths", "runs", "commands", "input", "actions"];

export function parseManifest(text: string): Parsed<Entry> {
  const parts = new Map<string, Entry>();
  const complaints: Complaint[] = [];
  const { hook = [], ...others } = parseToml(text, complaints);
  // What a crash or an editor's truncation leaves must not replace the last good version.
  if (text.trim() === "") {
    complaints.push(error("is empty. Write a [[hook]] table, or delete the file"));
  }
  for (const [key, value] of Object.entries(others)) {
    const declares = [value].flat().some((table) =>
      isObject(table) && ("events" in table || "event" in table)
    );
    if (key === "name" || key === "events") {
      complaints.push(error(`"${key}" must stand under a [[hook]] line`));
    } else if (declares) complaints.push(error(`unknown key "${key}". Did you mean "hook"?`));
    else complaints.push(unknownKey(key, ["hook"], ""));
  }
  if (!Array.isArray(hook)) {
    complaints.push(error('"hook" must be a list of tables. Write [[hook]] in place of [hook]'));
  }
  for (const [at, table] of (Array.isArray(hook) ? hook : []).entries()) {
    const entry = parseEntry(table, complaints, { unnamed: `hook ${at + 1}` });
    if (!entry) continue;
    if (parts.has(entry.name)) {
      complaints.push(
        error(`two hooks are named "${entry.name}", and only the last runs. Rename one`),
      );
    }
    parts.set(entry.name, entry);
  }
  return { parts, complaints };
}

/**
 * Validates one hook's keys, from any way of writing it, and gives undefined when it must not run.
 * `hasCode` is for a typed hook, which needs no action.
 */
export function parseEntry(
  table: unknown,
  complaints: Complaint[],
  { unnamed = "hook", hasCode = false } = {},
): Entry | undefined {
  const given = isObject(table) ? table : {};
  const where = textOf(given.name) ? `hook "${given.name}": ` : `${unnamed}: `;
  const entry = validate(MANIFEST_ENTRY, table, { where, complaints });
  const widened = Object.keys(given).some((key) =>
    !KEYS.includes(key) && NARROWING_KEYS.includes(keyMeant(key, KEYS) ?? "")
  );
  if (!entry || widened) return undefined;
  for (const id of Object.keys(entry.harnesses ?? {})) {
    if (!HARNESS_IDS.includes(id)) {
      complaints.push(unknownKey(id, HARNESS_IDS, `${where}"harnesses": `));
    }
  }
  const contradiction = contradictionIn(entry, hasCode);
  if (contradiction) complaints.push(error(where + contradiction));
  return contradiction ? undefined : entry;
}

function contradictionIn(entry: Entry, hasCode: boolean): string | undefined {
  const events = [entry.events ?? []].flat();
  const ways = [
    entry.source,
    entry.command ?? entry.command_windows,
    entry.block ?? entry.ask ?? entry.context,
  ].filter(
    Boolean,
  );
  if (events.length === 0) return '"events" is missing. Add, for example, events = ["before_tool"]';
  if (hasCode && ways.length > 0) {
    return 'it has "run", so it takes no "source", "command" or fixed answer';
  }
  if (!hasCode && ways.length === 0) {
    return 'it does nothing. Add "source", "command", "block", "ask" or "context"';
  }
  if (ways.length > 1) {
    const plural = entry.command && !entry.source
      ? '. To match shell commands, the key is "runs" or "commands"'
      : "";
    return `keep one of "source", "command" and a fixed answer${plural}`;
  }
  if (entry.block && entry.ask) return 'keep one of "block" and "ask"';
  if (entry.async && entry.fail === "closed") {
    return 'an "async" hook gives no verdict, so it cannot fail closed';
  }
  if (
    entry.pi_preflight && !events.some((event) => event === "before_tool" || event === "PreToolUse")
  ) {
    return '"pi_preflight" needs "before_tool" in "events"';
  }
}
