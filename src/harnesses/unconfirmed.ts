// For tools whose argument keys no source confirms. A wrong guess must not hide text from a guard.
import { isObject, type JsonObject, textOf } from "../core/json.ts";
import type { Draft, Renaming } from "../core/tools.ts";

const PATH_KEYS: readonly string[] = ["path", "file_path", "filePath", "file"];

export function pathIn(args: JsonObject): string {
  return textOf(...PATH_KEYS.map((key) => args[key]));
}

/** Every string in a value, a line each, however deep it lies. */
export function textIn(value: unknown): string {
  const pending = [value];
  const found: string[] = [];
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next === "string") found.push(next);
    else if (isObject(next) || Array.isArray(next)) { for (const inner of Object.values(next)) pending.push(inner); }
  }
  return found.reverse().join("\n");
}

/**
 * Reads a tool by the likely keys. Where none of those for `textKey` holds text, it takes every string
 * of the arguments that have no other use.
 */
function guess(
  as: string,
  textKey: string,
  keys: Readonly<Record<string, readonly string[]>>,
): (args: JsonObject) => Renaming | Draft[] {
  return (args) => {
    if (typeof args[keys[textKey]?.find((key) => args[key] !== undefined) ?? ""] === "string") return { as, keys };
    const rest = { ...args };
    const input: JsonObject = {};
    for (const [portable, candidates] of Object.entries(keys)) {
      const native = candidates.find((key) => args[key] !== undefined);
      if (native === undefined || portable === textKey) continue;
      input[portable] = args[native];
      delete rest[native];
    }
    return [{ name: as, input: { ...input, [textKey]: textIn(rest) } }];
  };
}

export const likelyRead: Renaming = { as: "Read", keys: { file_path: PATH_KEYS } };

export const likelyShell = guess("Bash", "command", { command: ["command", "cmd", "input"] });

export const likelyWrite = guess("Write", "content", { file_path: PATH_KEYS, content: ["content"] });

export const likelyEdit = guess("Edit", "new_string", {
  file_path: PATH_KEYS,
  old_string: ["old_string", "old_str", "old_text"],
  new_string: ["new_string", "new_str", "new_text"],
  replace_all: ["replace_all"],
});
