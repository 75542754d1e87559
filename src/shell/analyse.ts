// Adds the facts to a tool call. The reader is loaded only when the call is a shell call.
import type { ToolCall, ToolUse } from "../core/call.ts";
import type { ShellDialect, ShellFacts } from "../core/facts.ts";
import { textOf } from "../core/json.ts";
import type { Place } from "../core/paths.ts";

type Reader = (text: string, dialect: ShellDialect, place: Place) => ShellFacts;

/** Throws a RangeError, in words for the user, for a command past the limits. */
export async function analyseShell(
  text: string,
  dialect: ShellDialect,
  place: Place,
): Promise<ShellFacts> {
  const { readShell } = await import("./mod.ts");
  return readShell(text, dialect, place);
}

/** The call with `facts` and `files` on its shell uses. It throws as `analyseShell` does. */
export async function analyseCall(tool: ToolCall, place: Place): Promise<ToolCall> {
  if (!tool.uses.some(({ shell }) => shell)) return tool;
  const { readShell } = await import("./mod.ts");
  return withFacts(tool, place, readShell);
}

function withFacts(tool: ToolCall, place: Place, read: Reader): ToolCall {
  function analyse(use: ToolUse): ToolUse {
    if (!use.shell) return use;
    const { dialect, cwd } = use.shell;
    const facts = read(textOf(use.input.command), dialect, { ...place, cwd });
    return { ...use, facts, files: facts.files };
  }

  return {
    ...tool,
    uses: tool.uses.map(analyse),
    withInput: (input) => withFacts(tool.withInput(input), place, read),
  };
}
