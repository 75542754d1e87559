// Where the text of a tool use ends up, and what is there already.
import type { ToolUse } from "../../core/call.ts";
import { textOf } from "../../core/json.ts";
import { parseShell, programOf, type SimpleCommand } from "../../core/shell.ts";
import { attempt, readText, stat } from "../../system/files.ts";

export const LARGEST_FILE = 64 * 1024 * 1024;

/** Empty for what is absent, unreadable, huge or no regular file. */
export function currentText(path: string): string {
  const info = attempt(() => stat(path));
  return info?.isFile && info.size <= LARGEST_FILE && attempt(() => readText(path)) || "";
}

export function writtenFiles({ files }: ToolUse): string[] {
  return [...new Set(files.filter(({ action }) => action === "write" || action === "edit").map(({ path }) => path))];
}

/** The parts of a shell command that do more than put text into a named file. Other tools that name files have none. */
export function textThatTravels({ name, input }: ToolUse): string {
  if (name !== "Bash") return "";
  const commands = parseShell(textOf(input.command));
  return commands
    .filter((command, at) => !onlyWrites(command, commands[at + 1]))
    .flatMap(({ words, documents }) => [words.map(({ text }) => text).join(" "), ...documents])
    .join("\n");
}

function onlyWrites(command: SimpleCommand, next: SimpleCommand | undefined): boolean {
  const { program, args } = programOf(command);
  const { outputs } = command;
  if (args.some(({ text, literal }) => !literal && /\$\(|`/.test(text))) return false;
  if (outputs.some(({ text, literal }) => !literal && !/^\$\{?HOME\b[^$]*$/.test(text))) return false;
  if (program === "sed" || program === "tee" || program === "apply_patch") return true;
  const intoFile = outputs.some(({ text }) => !text.startsWith("/dev/")) || (next && programOf(next).program === "tee");
  return /^(?:echo|printf|cat)$/.test(program) && Boolean(intoFile);
}
