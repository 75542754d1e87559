// Edits the `[tables]` of a TOML text by their lines, so that comments and layout stay. A caller
// checks the result with `hasMeaning`, since a table can also be written inline or by dotted keys.
import { stringify } from "smol-toml";
import { canonicalJson, isObject, type JsonObject, objectOf } from "../../core/json.ts";
import { attempt } from "../files.ts";
import { lineStart, splice } from "./syntax.ts";
import { parseToml, statementsOf } from "./toml.ts";

/** A header with the lines below it, and with one blank line above it. */
export interface Section {
  /** The keys in its header. None for the lines before the first header. */
  readonly path: readonly string[];
  readonly text: string;
}

const BARE_KEY = /^[\w-]+$/;

/** Cuts a text into sections, whose texts add up to it again. */
export function splitSections(source: string): Section[] {
  const text = source.replace(/^\uFEFF/, "");
  const mark = source.slice(0, source.length - text.length);
  const headers = statementsOf(text).filter(({ range: [start] }) => text[start] === "[");
  const starts = headers.map(({ range: [start] }) => {
    const line = lineStart(text, start);
    const lineAbove = lineStart(text, Math.max(line - 1, 0));
    return /^\r?\n$/.test(text.slice(lineAbove, line)) ? lineAbove : line;
  });
  return [
    { path: [], text: mark + text.slice(0, starts[0]) },
    ...headers.map(({ range }, at) => ({
      path: onlyPath(parseToml(text.slice(...range))),
      text: text.slice(starts[at], starts[at + 1]),
    })),
  ];
}

/** The keys that lead down a document which is one header alone. */
function onlyPath(document: unknown): string[] {
  const [entry] = Object.entries(objectOf(document));
  return entry ? [entry[0], ...onlyPath(entry[1])] : [];
}

export function headerFor(path: readonly string[]): string {
  return `[${path.map((key) => BARE_KEY.test(key) ? key : JSON.stringify(key)).join(".")}]`;
}

/** Appends a section to a text, with a blank line between them. */
export function withSection(text: string, section: string, eol: string): string {
  if (text === "") return section;
  return text + (text.endsWith("\n") ? eol : eol + eol) + section;
}

export function withHeader(section: string, path: readonly string[]): string {
  return splice(section, statementsOf(section)[0]!.range, headerFor(path));
}

/** The comments at the end of a section, which are about what follows it. */
export function closingComments(section: string): string {
  const [, end] = statementsOf(section).at(-1)!.range;
  return section.slice(end).replace(/^.*(\r?\n)?/, "");
}

/** Sets a key in a section, or with undefined removes it. A comment on its line stays. */
export function withKey(section: string, [key, value]: [string, unknown], eol: string): string {
  const [header, ...statements] = statementsOf(section).map(({ range }) => range);
  const old = statements.find((range) => Object.hasOwn(parseToml(section.slice(...range)), key));
  if (value === undefined) {
    if (!old) return section;
    const below = section.slice(old[1]).replace(/^[ \t]*(\r?\n)?/, "");
    return section.slice(0, lineStart(section, old[0])) + below;
  }
  const line = stringify({ [key]: value }).trim();
  if (old) return splice(section, old, line);
  const headerEnd = header![1] + section.slice(header![1]).search(/\r?\n|$/);
  return splice(section, [headerEnd, headerEnd], eol + line);
}

/** Whether a text parses to `wanted`. An empty table means what no table means. */
export function hasMeaning(text: string, wanted: JsonObject): boolean {
  const meaning = (document: unknown): string => canonicalJson(essence(document) ?? {});
  return attempt(() => meaning(parseToml(text.replace(/^\uFEFF/, "")))) === meaning(wanted);
}

function essence(value: unknown): unknown {
  if (typeof value === "bigint" || value instanceof Date) return String(value);
  if (Array.isArray(value)) return value.map(essence);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, inner]) => [key, essence(inner)])
    .filter(([, inner]) => inner !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
