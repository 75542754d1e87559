// Sets keys in config.toml by changing lines, so that the user's comments and layout stay.
import { canonicalJson, type JsonObject, objectOf } from "../core/json.ts";
import { lineEnding } from "../system/settings/syntax.ts";
import { parseToml } from "../system/settings/toml.ts";
import {
  hasMeaning,
  headerFor,
  splitSections,
  withKey,
  withSection,
} from "../system/settings/toml_tables.ts";

/** Undefined removes a key. */
export type Keys = Readonly<Record<string, string | boolean | undefined>>;

/** Throws where the table is written in a way that a line cannot change, such as inline. */
export function setKeys(text: string, table: readonly string[], keys: Keys): string {
  const wanted = withKeys(parseToml(text.replace(/^\uFEFF/, "")), table, keys);
  const eol = lineEnding(text);
  const header = headerFor(table);
  const edit = (section: string): string => {
    const edited = Object.entries(keys).reduce((next, entry) => withKey(next, entry, eol), section);
    if (edited.trim() === header) return "";
    return edited.endsWith("\n") ? edited : edited + eol;
  };
  const sections = splitSections(text);
  const found = sections.find(({ path }) => canonicalJson(path) === canonicalJson(table));
  let edited = sections.map((section) => section === found ? edit(section.text) : section.text)
    .join("");
  const added = found ? "" : edit(header + eol);
  if (added) edited = withSection(edited, added, eol);

  if (hasMeaning(edited, wanted)) return edited;
  throw new Error(`${header} is written in a way that cannot be edited safely. Change it by hand`);
}

function withKeys(
  document: JsonObject,
  [name, ...below]: readonly string[],
  keys: Keys,
): JsonObject {
  return name === undefined
    ? { ...document, ...keys }
    : { ...document, [name]: withKeys(objectOf(document[name]), below, keys) };
}
