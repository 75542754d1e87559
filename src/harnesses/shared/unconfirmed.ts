// Readings for tools whose argument keys no source confirms. A wrong guess must not hide a call
// or its text from a guard.
import { isObject, type JsonObject, parseJson, textOf } from "../../core/json.ts";
import { quoteForShell } from "../../core/quote.ts";
import { deletion, type Draft, type Renaming, type ToolSpec } from "../../core/tools.ts";

export const PATH_KEYS: readonly string[] = [
  "file_path",
  "path",
  "filePath",
  "filepath",
  "file",
  "filename",
  "target_file",
  "TargetFile",
  "AbsolutePath",
  "Path",
  "file_name",
  "fileName",
  "targetFile",
  "target_path",
  "absolute_path",
  "relative_path",
  "notebook_path",
];

export const OLD_TEXT_KEYS: readonly string[] = [
  "old_string",
  "old_str",
  "old_text",
  "oldString",
  "oldText",
  "old_content",
];

const NEW_TEXT_KEYS: readonly string[] = [
  "new_string",
  "new_str",
  "new_text",
  "newString",
  "newText",
  "replacement",
];

export const CONTENT_KEYS: readonly string[] = [
  "content",
  "contents",
  "file_text",
  "file_content",
  "fileContent",
  "new_content",
  "newContent",
  "new_source",
  "code_edit",
  "text",
  "code",
  "CodeContent",
  ...NEW_TEXT_KEYS,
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
 * Reads a tool by the likely keys. Where none of those for `textKey` holds text, it takes every
 * string of the arguments that have no other use.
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

const DIRECTORY_KEYS: readonly string[] = ["cwd", "workdir", "working_directory", "directory"];

export function likelyShell(args: JsonObject): Renaming | Draft[] {
  const { command, cmd, commands } = args;
  const words = command ?? cmd;
  if (Array.isArray(words)) return [shellUse(commandOfWords(words))];
  if (words === undefined && Array.isArray(commands)) return commands.map(textIn).map(shellUse);
  const reading = commandIn(args);
  if (Array.isArray(reading)) return reading;
  return { ...reading, directory: DIRECTORY_KEYS.find((key) => textOf(args[key])) };
}

export function shellUse(command: string): Draft {
  return { name: "Bash", input: { command } };
}

/** A program and its arguments as a command line. A single word is taken for a whole line. */
export function commandOfWords(words: readonly unknown[]): string {
  return words.length === 1 ? textIn(words[0]) : words.map(textIn).map(quoteForShell).join(" ");
}

export const likelyWrite = guess("Write", "content", {
  file_path: PATH_KEYS,
  content: CONTENT_KEYS,
});

export const likelyEdit = guess("Edit", "new_string", {
  file_path: PATH_KEYS,
  old_string: OLD_TEXT_KEYS,
  new_string: NEW_TEXT_KEYS,
  replace_all: ["replace_all"],
});

export const likelyDeletion: ToolSpec = (args) => [deletion(pathIn(args))];
