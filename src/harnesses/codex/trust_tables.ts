// The [hooks.state."<key>"] tables in Codex's config.toml, edited line by line so that comments and layout stay.
import { type JsonObject, objectOf, valueAt } from "../../core/json.ts";
import { attempt } from "../../system/files.ts";
import { readToml } from "../../system/settings/mod.ts";
import { lineEnding } from "../../system/settings/syntax.ts";

export interface TrustChanges {
  /** Each table's new key; undefined deletes it. */
  readonly moves: ReadonlyMap<string, string | undefined>;
  /** The hash to record, by the key after the moves. */
  readonly hashes: ReadonlyMap<string, string>;
}

export function trustTables(file: string, text: string): Record<string, JsonObject> {
  return objectOf(valueAt(readToml(file, text), ["hooks", "state"])) as Record<string, JsonObject>;
}

function keyOf(section: string): string | undefined {
  const [header = ""] = section.trimStart().split(/\r?\n/);
  return header.includes("state")
    ? Object.keys(attempt(() => trustTables("", header)) ?? {})[0]
    : undefined;
}

export function changeTrust(file: string, text: string, { moves, hashes }: TrustChanges): string {
  const eol = lineEnding(text);
  const header = (key: string): string => `[hooks.state.${JSON.stringify(key)}]`;
  const unwritten = new Map(hashes);
  // A section is a table's header and lines, with the one blank line before it.
  const sections = text.split(/(?<=\n)(?=\r?\n[ \t]*\[)|(?<=[^\r\n]\r?\n)(?=[ \t]*\[)/).map(
    (section) => {
      const old = keyOf(section);
      if (old === undefined) return section;
      const key = moves.has(old) ? moves.get(old) : old;
      // Comments at the end are about what follows.
      if (key === undefined) {
        return /(?<=\n)(?:[ \t]*(?:#.*)?\r?\n)*(?:[ \t]*#.*)?$/.exec(section)?.[0] ?? "";
      }
      const moved = key === old
        ? section
        : section.replace(/\[.*["'][ \t]*\]|\[.*\]/, () => header(key));
      if (!unwritten.delete(key)) return moved;
      const line = `trusted_hash = "${hashes.get(key)}"`;
      const recorded = /trusted_hash[ \t]*=[ \t]*(["']).*?\1/;
      return recorded.test(moved)
        ? moved.replace(recorded, line)
        : moved.replace(/\].*/, `$&${eol}${line}`);
    },
  );
  let changed = sections.join("");
  for (const [key, hash] of unwritten) {
    changed += `${changed ? /\n$/.test(changed) ? eol : eol + eol : ""}${
      header(key)
    }${eol}trusted_hash = "${hash}"${eol}`;
  }
  if (
    attempt(() => meaning(readToml(file, changed))) ===
      expected(readToml(file, text), { moves, hashes })
  ) {
    return changed;
  }
  throw new Error(
    `${file}: [hooks.state] is written in a way that cannot be edited safely; use /hooks in Codex`,
  );
}

function meaning(config: JsonObject, tables = valueAt(config, ["hooks", "state"])): string {
  const sorted = (table: unknown) =>
    Object.entries(objectOf(table)).sort(([a], [b]) => a < b ? -1 : 1);
  const parts = [{ ...config, hooks: undefined }, { ...objectOf(config.hooks), state: undefined }];
  const state = sorted(tables).map(([key, table]) => [key, sorted(table)]);
  return JSON.stringify(
    [parts, state],
    (_, value) => typeof value === "bigint" ? `${value}` : value,
  );
}

function expected(config: JsonObject, { moves, hashes }: TrustChanges): string {
  const tables: JsonObject = {};
  for (const [old, table] of Object.entries(objectOf(valueAt(config, ["hooks", "state"])))) {
    const key = moves.has(old) ? moves.get(old) : old;
    if (key !== undefined) tables[key] = table;
  }
  for (const [key, trusted_hash] of hashes) {
    tables[key] = { ...objectOf(tables[key]), trusted_hash };
  }
  return meaning(config, tables);
}
