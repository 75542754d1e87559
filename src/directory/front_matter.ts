// A hook written as YAML between two `---` lines, with its command below.
import { parseDocument } from "yaml";
import { isObject, type JsonObject } from "../core/json.ts";
import { dialectOfFrontMatter, DIALECTS } from "../harnesses/dialects.ts";
import { eventNamed, HELPER, type HookFile } from "./hook_files.ts";
import { parseEntry } from "./manifest.ts";
import { type Entry, MANIFEST_ENTRY } from "./schema.ts";
import { closest, type Complaint, error, type Parsed } from "./validate.ts";

/** Keys that a manifest spells otherwise. */
const ALIASES: Readonly<Record<string, string>> = {
  tools: "matchers",
  timeout: "timeout_ms",
  event: "events",
};
const KEYS = [...Object.keys(ALIASES), ...Object.keys(MANIFEST_ENTRY.shape)];
const LAYOUT = /^(\s*---[ \t]*\n)((?:.*\n)*?)[ \t]*---[ \t]*(?:\n([^]*))?$/;
const FILTER_KEY = /^(tools|matchers?|paths|runs|commands)$/;
/** A curly quote or a non-breaking space, as text that was pasted from a web page has. */
const PASTED_CHARACTER = /^[“‘]|\u00a0/m;
/** Several names that YAML has read as one. */
const BROKEN_LIST = /^-|[\w*] +[\w*-]/;

export function parseFrontMatter(text: string, file: HookFile): Parsed<Entry> {
  const complaints: Complaint[] = [];
  const entry = entryIn(text.replace(/\r\n?/g, "\n"), file, complaints);
  // Every version of the file has the same key, so the last good one stands in under any name.
  return { parts: new Map(entry ? [["", entry]] : []), complaints };
}

function entryIn(text: string, file: HookFile, complaints: Complaint[]): Entry | undefined {
  const refuse = (message: string): undefined => void complaints.push(error(message));
  if (/[\0\ufffd]/.test(text)) return refuse("is not UTF-8 text. Save the file as UTF-8");
  const [, opening, yaml = "", body = ""] = LAYOUT.exec(text) ?? [];
  if (opening === undefined) {
    return refuse(
      /^\s*---/.test(text)
        ? 'its front matter never ends. Put a line "---" between the keys and the command'
        : `has no front matter. Start it with a line "---". ${HELPER}`,
    );
  }
  const document = parseDocument(opening.replace("---", "") + yaml);
  const fault = document.errors[0];
  if (fault) {
    const what = fault.message.split(/ at line \d/)[0];
    const fix = yaml.includes("\u00a0")
      ? "Replace its non-breaking spaces"
      : "Put text that has : or * in 'quotes'";
    return refuse(`line ${fault.linePos?.[0].line} is not valid YAML: ${what}. ${fix}`);
  }
  let keys: unknown;
  try {
    keys = document.toJS() ?? {};
  } catch {
    return refuse("a value that starts with * must be in 'quotes'");
  }
  if (!isObject(keys)) return refuse('its front matter must be lines such as "description: ..."');
  const mistake = mistakeIn(keys);
  if (mistake) return refuse(mistake);
  const command = commandIn(body, file.path);
  if (
    command && (keys.command ?? keys.source ?? keys.block ?? keys.ask ?? keys.context) !== undefined
  ) {
    return refuse("it has a command below its front matter, and another action in it. Keep one");
  }
  return toEntry({ ...keys, ...command && { command } }, file, complaints);
}

/** Mistakes that would leave a guard on, and guarding something else. */
function mistakeIn(keys: JsonObject): string | undefined {
  for (const [key, value] of Object.entries(keys)) {
    const guess = KEYS.includes(key) ? undefined : closest(key.trim(), KEYS);
    if (guess) return `unknown key "${key}". Did you mean "${guess}"?`;
    if (Object.hasOwn(ALIASES, key) && ALIASES[key]! in keys) {
      return `keep one of "${key}" and "${ALIASES[key]}"`;
    }
    const items = [value].flat().map(String);
    if (FILTER_KEY.test(key) && items.some((item) => PASTED_CHARACTER.test(item))) {
      return `"${key}" has curly quotes or a non-breaking space. Type plain ones`;
    }
    if ((key === "tools" || key === "matchers") && items.some((item) => BROKEN_LIST.test(item))) {
      return `"${key}" must be a list. Write [a, b], or a line "- a" for each`;
    }
  }
}

/** In Markdown the command may be a fenced block, unless that stands in a here-document. */
function commandIn(body: string, path: string): string {
  const fenced = /\.md$/i.test(path)
    ? /^(`{3,}|~{3,})([\w -]*)\n([^]*?)^\1[ \t]*$/m.exec(body)
    : undefined;
  if (!fenced || body.slice(0, fenced.index).includes("<<")) return body.trim();
  const command = fenced[3]!.trim();
  return command && /\bbash\b/.test(fenced[2]!) ? `#!/usr/bin/env bash\n${command}` : command;
}

function toEntry(
  keys: JsonObject,
  { name, spelling = "" }: HookFile,
  complaints: Complaint[],
): Entry | undefined {
  const event = eventNamed(spelling);
  const dialect = dialectOfFrontMatter(spelling);
  const ignored = (key: string): boolean =>
    (dialect && DIALECTS[dialect].ignoresKey?.(key, event!)) ||
    (key === "description" && keys[key] === null);
  const given = Object.entries(keys).filter(([key]) => !ignored(key));
  const renamed = given.map((
    [key, value],
  ) => [Object.hasOwn(ALIASES, key) ? ALIASES[key] : key, value]);
  const found: Complaint[] = [];
  const entry = parseEntry({ name, events: event, dialect, ...Object.fromEntries(renamed) }, found);
  complaints.push(
    ...found.map((complaint) => ({ ...complaint, message: inOwnWords(complaint.message, keys) })),
  );
  return entry;
}

function inOwnWords(message: string, keys: JsonObject): string {
  return Object.entries(ALIASES)
    .reduce(
      (text, [alias, key]) => alias in keys ? text.replace(`"${key}"`, `"${alias}"`) : text,
      message,
    )
    .replace('events = ["before_tool"]', "events: [before_tool]")
    .replace(/Add "source", "command".*/, 'Write a command below the second "---"');
}
