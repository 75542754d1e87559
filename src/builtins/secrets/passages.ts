import type { ToolUse } from "../../core/call.ts";
import { lookUp } from "../../core/json.ts";
import { MIN_TOKEN_LENGTH } from "../../secrets/detect/prefilter.ts";

/** One string of a tool's input. */
export interface Passage {
  /** Where it is in the input, as in `edits[0].text`. */
  readonly field: string;
  readonly text: string;
  /** Only new text is added: a path says where the call acts, and old text is taken away. */
  readonly role: "new" | "old" | "path";
}

/** These write nothing and send nothing. */
const READERS = new Set(["Read", "Glob", "Grep"]);
const MAX_FIELD_LENGTH = 200;
const FILE_ROLES: Readonly<Record<string, Passage["role"]>> = {
  file_path: "path",
  notebook_path: "path",
  old_string: "old",
};

/** Every string that a use carries, names of fields included, at any depth. */
export function passagesOf({ name, input, files }: ToolUse): Passage[] {
  if (READERS.has(name)) return [];
  const passages: Passage[] = [];
  const pending = Object.entries(input).map(([key, value]) => ({ field: key, key, value }));
  for (const { field, key, value } of pending) {
    const role = (files.length > 0 ? lookUp(FILE_ROLES, field) : undefined) ?? "new";
    if (key.length >= MIN_TOKEN_LENGTH) {
      passages.push({ field: "the name of a field", text: key, role: "new" });
    }
    if (typeof value === "string") passages.push({ field, text: value, role });
    else if (typeof value === "object" && value !== null) {
      const list = Array.isArray(value);
      const parent = field.length > MAX_FIELD_LENGTH ? "…" : field;
      for (const [name, inner] of Object.entries(value)) {
        pending.push({
          field: list ? `${parent}[${name}]` : `${parent}.${name}`,
          key: name,
          value: inner,
        });
      }
    }
  }
  return passages;
}
