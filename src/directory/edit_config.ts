// Sets keys in config.toml by changing lines, so that the user's comments and layout stay.
import { parse, stringify } from "smol-toml";
import { canonicalJson, type JsonObject, objectOf } from "../core/json.ts";
import { attempt } from "../system/files.ts";

/** Undefined removes a key. */
export type Keys = Readonly<Record<string, string | boolean | undefined>>;

function withKeys(
  document: JsonObject,
  [name, ...below]: readonly string[],
  keys: Keys,
): JsonObject {
  return name === undefined
    ? { ...document, ...keys }
    : { ...document, [name]: withKeys(objectOf(document[name]), below, keys) };
}

/** An empty table means what no table means. */
function meaning(value: unknown): unknown {
  if (typeof value !== "object" || Array.isArray(value) || value instanceof Date) return value;
  const entries = Object.entries(objectOf(value)).map(([key, inner]) => [key, meaning(inner)])
    .filter(([, inner]) => inner !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function read(text: string): JsonObject {
  return parse(text.replace(/^\uFEFF/, ""));
}

/** Throws where the table is written in a way that a line cannot change, such as inline. */
export function setKeys(text: string, table: readonly string[], keys: Keys): string {
  const wanted = canonicalJson(meaning(withKeys(read(text), table, keys)));
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const header = stringify(withKeys({}, table, { key: true })).match(/^\[.*\]$/gm)!.pop()!;
  const lines = text.split(/(?<=\n)/).filter(Boolean);
  const isHeader = (line: string): boolean =>
    /^\s*\[/.test(line) && attempt(() => read(line)) !== undefined;

  let start = lines.findIndex((line) =>
    isHeader(line) && canonicalJson(read(line)) === canonicalJson(read(header))
  );
  if (start < 0) {
    if (lines.length > 0) lines.push(text.endsWith("\n") ? newline : newline + newline);
    start = lines.push(header + newline) - 1;
  }
  const after = lines.findIndex((line, at) => at > start && isHeader(line));
  const body = lines.slice(start + 1, after < 0 ? undefined : after);
  for (const [key, value] of Object.entries(keys)) {
    const at = body.findIndex((line) => new RegExp(`^\\s*["']?${key}["']?\\s*=`).test(line));
    const comment = /[ \t]*#.*/.exec(body[at] ?? "")?.[0] ?? "";
    const line = value === undefined
      ? comment.trim()
      : `${key} = ${JSON.stringify(value)}${comment}`;
    body.splice(Math.max(at, 0), at < 0 ? 0 : 1, ...line ? [line + newline] : []);
  }
  const head = lines.slice(0, start).join("");
  const tail = after < 0 ? "" : lines.slice(after).join("");
  const emptied = body.join("").trim() === "" && lines[start]!.trim() === header;
  const edited = emptied
    ? (tail ? head : head.replace(/(?<=\n)\r?\n$/, "")) + tail
    : head + lines[start]!.replace(/(?<!\n)$/, newline) + body.join("") + tail;

  if (attempt(() => canonicalJson(meaning(read(edited))) === wanted)) return edited;
  throw new Error(`${header} is written in a way that cannot be edited safely. Change it by hand`);
}
