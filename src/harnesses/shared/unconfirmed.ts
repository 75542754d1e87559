// For tools whose names or argument keys no source confirms. A wrong guess must not hide a call or its text from a guard.
import { isObject, type JsonObject, lookUp, parseJson, textOf } from "../../core/json.ts";
import {
  deletion,
  type Draft,
  type Renaming,
  splitPatch,
  type ToolSpec,
  type ToolTable,
} from "../../core/tools.ts";

const PATH_KEYS: readonly string[] = [
  "file_path",
  "path",
  "filePath",
  "file",
  "TargetFile",
  "AbsolutePath",
  "Path",
];

export function pathIn(args: JsonObject): string {
  return textOf(...PATH_KEYS.map((key) => args[key]));
}

/** A list or an object sometimes comes as JSON text. */
export function unpacked(value: unknown): unknown {
  return typeof value === "string" ? parseJson(value) : value;
}

/** Every string in a value, a line each, however deep it lies. */
export function textIn(value: unknown): string {
  const pending = [value];
  const found: string[] = [];
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next === "string") found.push(next);
    else if (isObject(next) || Array.isArray(next)) {
      for (const inner of Object.values(next)) pending.push(inner);
    }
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
    if (typeof args[keys[textKey]?.find((key) => args[key] !== undefined) ?? ""] === "string") {
      return { as, keys };
    }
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

const commandIn = guess("Bash", "command", {
  command: ["command", "cmd", "code", "script", "input"],
});

export function likelyShell(args: JsonObject): Renaming | Draft[] {
  const reading = commandIn(args);
  return Array.isArray(reading)
    ? reading
    : { ...reading, directory: args.workdir ? "workdir" : "cwd" };
}

export const likelyWrite = guess("Write", "content", {
  file_path: PATH_KEYS,
  content: ["content"],
});

export const likelyEdit = guess("Edit", "new_string", {
  file_path: PATH_KEYS,
  old_string: ["old_string", "old_str", "old_text"],
  new_string: ["new_string", "new_str", "new_text"],
  replace_all: ["replace_all"],
});

export const likelyDeletion: ToolSpec = (args) => [deletion(pathIn(args))];

/** Whole names only, so that a tool of an MCP server, such as `github_delete_file`, is not taken for a local one. */
const USUAL_NAMES: readonly [RegExp, ToolSpec][] = [
  [
    /^(run|exec|execute)?_?(bash|shell|powershell|terminal|command|cmd)_?(command|cmd|exec)?$|^exec(ute)?$/i,
    likelyShell,
  ],
  [/^(read|view)_?(file)?$/i, likelyRead],
  [/^(write|create|append)_?(to_)?file$|^write$/i, likelyWrite],
  [
    /^(multi_?)?edit(_?file)?$|^(str|search)_?replace$|^(sed|update)_file$|^notebook_edit$/i,
    likelyEdit,
  ],
  [/^(delete|remove)(_?file)?$/i, likelyDeletion],
  [/^(apply_?)?patch$/i, (_args, whole) => splitPatch(textIn(whole))],
];

/** `tools`, and the tool named `native` as what such a name means in other harnesses, where the table lacks it. */
export function withLikely(tools: ToolTable, native: unknown): ToolTable {
  const name = textOf(native);
  const [, spec] = USUAL_NAMES.find(([usual]) => usual.test(name)) ?? [];
  return spec && !lookUp(tools, name) ? { ...tools, [name]: spec } : tools;
}
