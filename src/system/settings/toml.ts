// Edits a top-level list of tables in TOML, written either as `[[name]]` sections or as
// `name = [{ ... }]`. smol-toml reads the meaning but keeps no positions, so a scan finds those.
import { parse, stringify, type TomlError } from "smol-toml";
import { type JsonObject, listOf, messageOf, objectOf } from "../../core/json.ts";
import { lineEnding, lineStart, splice, type Splicer } from "./syntax.ts";

type Range = [start: number, end: number];

/** A header or a key with its value, without the comment after it. */
interface Statement {
  readonly range: Range;
  /** The inline tables that are items of its list. */
  readonly items: Range[];
}

const LONG_STRING = /"""(?:[^\\]|\\[^])*?"{3,5}|'''[^]*?'{3,5}/.source;
const STRING = /"(?:[^"\\]|\\.)*"|'[^']*'/.source;
const TOKEN = new RegExp(`${LONG_STRING}|${STRING}|#.*|\\n|[^\\s"'#[\\]{}]+|\\S`, "g");

/** Throws an error that names the line, and does not quote it, since it may hold a credential. */
export function parseToml(text: string): JsonObject {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    const [cause] = messageOf(error).replace("Invalid TOML document: ", "").split("\n");
    throw new Error(`line ${(error as TomlError).line} has bad TOML (${cause})`);
  }
}

export function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let open: Statement | undefined;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === "\n" && depth === 0) open = undefined;
    if (token === "\n" || token.startsWith("#")) continue;
    if (!open) {
      open = { range: [index, index], items: [] };
      statements.push(open);
    }
    open.range[1] = index + token.length;
    if (token === "{" && depth === 1) open.items.push([index, index]);
    if (token === "[" || token === "{") depth++;
    if (token === "]" || token === "}") depth--;
    if (token === "}" && depth === 1) open.items.at(-1)![1] = index + 1;
  }
  return statements;
}

/** The statement `name = [...]`, where the list is written that way. */
function inlineList(text: string, name: string): Statement | undefined {
  for (const statement of statementsOf(text)) {
    const source = text.slice(...statement.range);
    if (source.startsWith("[")) return undefined;
    if (name in parseToml(source)) return statement;
  }
}

/** Each `[[name]]` section, from its header to the end of its last value. */
function sectionsOf(text: string, name: string): Range[] {
  const sections: Range[] = [];
  let isInside = false;
  for (const { range } of statementsOf(text)) {
    const source = text.slice(...range);
    if (source.startsWith("[")) {
      isInside = Array.isArray(parseToml(source)[name]);
      if (isInside) sections.push([...range]);
    } else if (isInside) {
      sections.at(-1)![1] = range[1];
    }
  }
  return sections;
}

function asSection(name: string, table: unknown, text: string): string {
  return stringify({ [name]: [table] }).trim().replaceAll("\n", lineEnding(text));
}

function asInlineTable(table: unknown): string {
  const pairs = Object.entries(objectOf(table)).map(([key, value]) => stringify({ [key]: value }));
  return `{ ${pairs.map((pair) => pair.trim()).join(", ")} }`;
}

function appendSection(text: string, section: string): string {
  const eol = lineEnding(text);
  if (text === "") return section + eol;
  return text.endsWith("\n") ? text + eol + section + eol : text + eol + eol + section;
}

/** Takes along the blank line and the line end that `appendSection` wrote. */
function removeSection(text: string, [start, end]: Range): string {
  const before = text.slice(0, lineStart(text, start));
  const after = text.slice(end);
  if (after === "") return before.replace(/(\r?\n){1,2}$/, "");
  return before.replace(/(?<=^|\n)\r?\n$/, "") + after.replace(/^[ \t]*\r?\n/, "");
}

function removeItem(text: string, items: readonly Range[], at: number): string {
  const [start, end] = items[at]!;
  const previousEnd = items[at - 1]?.[1];
  if (previousEnd !== undefined && text.slice(previousEnd, start).trim() === ",") {
    return splice(text, [previousEnd, end]);
  }
  return text.slice(0, start) + text.slice(end).replace(/^\s*, ?/, "");
}

export const tomlSplicer: Splicer = {
  // Dates and large integers become text, so that the value is plain JSON as in other syntaxes.
  parse: (text) =>
    JSON.parse(
      JSON.stringify(parseToml(text), (_, value) => typeof value === "bigint" ? `${value}` : value),
    ),

  append(text, path, { key, value }) {
    const name = key ?? String(path[0]);
    const table = key === undefined ? value : listOf(value)[0];
    const list = inlineList(text, name);
    if (!list) return appendSection(text, asSection(name, table, text));
    const lastEnd = list.items.at(-1)?.[1];
    const at = lastEnd ?? list.range[1] - "]".length;
    return splice(text, [at, at], (lastEnd === undefined ? "" : ", ") + asInlineTable(table));
  },

  replace(text, path, value) {
    const [name, at] = path as [string, number];
    const list = inlineList(text, name);
    return list
      ? splice(text, list.items[at]!, asInlineTable(value))
      : splice(text, sectionsOf(text, name)[at]!, asSection(name, value, text));
  },

  remove(text, path) {
    const [name, at] = path as [string, number?];
    // The last section took the list along, and an inline list is the user's, even when empty.
    if (at === undefined) return text;
    const list = inlineList(text, name);
    if (list) return removeItem(text, list.items, at);
    return removeSection(text, sectionsOf(text, name)[at]!);
  },

  holdsComment: () => false,
};
