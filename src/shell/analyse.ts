// Adds the facts to a tool call. Each part of the reader is loaded only when a command needs it.
import type { ToolCall, ToolUse } from "../core/call.ts";
import type { ShellDialect, ShellFacts } from "../core/facts.ts";
import { textOf } from "../core/json.ts";
import type { Place } from "../core/paths.ts";
import type { Parts } from "./reading.ts";

/** Throws a RangeError, in words for the user, for a command past the limits. */
export async function analyseShell(
  text: string,
  dialect: ShellDialect,
  place: Place,
): Promise<ShellFacts> {
  const { readWith, missingPartOf } = await import("./whole_call.ts");
  const parts: Partial<Parts> = {};
  for (;;) {
    try {
      return readWith(parts, { text, dialect, place });
    } catch (error) {
      const missing = missingPartOf(error);
      if (missing === "parser") parts.parser = await import("./bash/parser.ts");
      else if (missing === "rare") parts.rare = await import("./rare.ts");
      else throw error;
    }
  }
}

/** The call with `facts` and `files` on its shell uses. It throws as `analyseShell` does. */
export async function analyseCall(tool: ToolCall, place: Place): Promise<ToolCall> {
  async function analyse(use: ToolUse): Promise<ToolUse> {
    if (!use.shell) return use;
    const { dialect, cwd } = use.shell;
    const facts = await analyseShell(textOf(use.input.command), dialect, { ...place, cwd });
    return { ...use, facts, files: facts.files };
  }

  if (!tool.uses.some(({ shell }) => shell)) return tool;
  return { ...tool, uses: await Promise.all(tool.uses.map(analyse)) };
}
