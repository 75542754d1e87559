// The [hooks.state."<key>"] tables in Codex's config.toml.
import { type JsonObject, objectOf, valueAt } from "../../core/json.ts";
import { readToml } from "../../system/settings/mod.ts";
import { lineEnding } from "../../system/settings/syntax.ts";
import {
  closingComments,
  hasMeaning,
  headerFor,
  splitSections,
  withHeader,
  withKey,
  withSection,
} from "../../system/settings/toml_tables.ts";

const STATE = ["hooks", "state"];

export interface TrustChanges {
  /** Each table's new key; undefined deletes it. */
  readonly moves: ReadonlyMap<string, string | undefined>;
  /** The hash to record, by the key after the moves. */
  readonly hashes: ReadonlyMap<string, string>;
}

export function trustTables(file: string, text: string): Record<string, JsonObject> {
  return objectOf(valueAt(readToml(file, text), STATE)) as Record<string, JsonObject>;
}

/** Changes only the lines of those tables. Throws where that does not give the right meaning. */
export function changeTrust(file: string, text: string, changes: TrustChanges): string {
  const eol = lineEnding(text);
  const unwritten = new Map(changes.hashes);
  const withHash = (section: string, key: string): string =>
    withKey(section, ["trusted_hash", changes.hashes.get(key)], eol);
  let changed = splitSections(text).map(({ path, text: section }) => {
    const [top, state, old, deeper] = path;
    if (top !== "hooks" || state !== "state" || old === undefined || deeper) return section;
    const key = keyAfter(old, changes);
    if (key === undefined) return closingComments(section);
    const moved = key === old ? section : withHeader(section, [...STATE, key]);
    return unwritten.delete(key) ? withHash(moved, key) : moved;
  }).join("");
  for (const key of unwritten.keys()) {
    changed = withSection(changed, withHash(headerFor([...STATE, key]) + eol, key), eol);
  }
  if (hasMeaning(changed, withChanges(readToml(file, text), changes))) return changed;
  throw new Error(
    `${file}: [hooks.state] is written in a way that cannot be edited safely; use /hooks in Codex`,
  );
}

function keyAfter(old: string, { moves }: TrustChanges): string | undefined {
  return moves.has(old) ? moves.get(old) : old;
}

/** What the config must mean after the changes. */
function withChanges(config: JsonObject, changes: TrustChanges): JsonObject {
  const state: JsonObject = {};
  for (const [old, table] of Object.entries(objectOf(valueAt(config, STATE)))) {
    const key = keyAfter(old, changes);
    if (key !== undefined) state[key] = table;
  }
  for (const [key, trusted_hash] of changes.hashes) {
    state[key] = { ...objectOf(state[key]), trusted_hash };
  }
  return { ...config, hooks: { ...objectOf(config.hooks), state } };
}
