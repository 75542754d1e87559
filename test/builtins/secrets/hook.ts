// Runs secret-scan in this process, on a call in Claude Code's words or on a patch.
import declaration from "../../../src/builtins/secrets/declaration.ts";
import { run } from "../../../src/builtins/secrets/mod.ts";
import { outputText } from "../../../src/core/output.ts";
import { splitPatch, toolCall } from "../../../src/core/tools.ts";
import { analyseCall } from "../../../src/shell/analyse.ts";
import { listDirectory, readText } from "../../../src/system/files.ts";
import type { Sandbox } from "../../support/sandbox.ts";

const tools = { apply_patch: ({ command }: Record<string, unknown>) => splitPatch(command) };

function hostOf(box: Sandbox, { settings = {}, ...rest }: Record<string, unknown>) {
  const defaults = {
    harness: "test",
    can: ["block", "ask", "replace"],
    timeoutMs: 60_000,
    dry: false,
  } as const;
  return {
    ...defaults,
    machine: box.machine,
    project: box.project,
    settings: declaration.settings.parse(settings),
    ...rest,
  };
}

async function callOf(box: Sandbox, [name, input]: readonly [string, unknown]) {
  const place = { ...box.machine, cwd: box.project };
  const tool = await analyseCall(toolCall(name, input, { tools, place }), place);
  return { raw: {}, cwd: box.project, sessionId: "s", fields: {}, tool };
}

export async function before(box: Sandbox, use: readonly [string, unknown], options = {}) {
  return await run({ ...await callOf(box, use), event: "before_tool" }, hostOf(box, options));
}

/** `result` is the tool's output as text, or its `tool_response`. */
export async function after(
  box: Sandbox,
  result: unknown,
  { of = running("true"), changes = {}, ...options } = {},
) {
  const call = {
    ...await callOf(box, of),
    ...changes,
    event: "after_tool",
    fields: { tool_response: result },
    output: outputText(result),
  } as const;
  return await run(call, hostOf(box, options));
}

export const writing = (file_path: string, content: string) =>
  ["Write", { file_path, content }] as const;
export const reading = (file_path: string) => ["Read", { file_path }] as const;
export const running = (command: string) => ["Bash", { command }] as const;
export const editing = (file_path: string, old_string: string, new_string: string) =>
  ["Edit", { file_path, old_string, new_string }] as const;
export const patching = (...lines: string[]) =>
  ["apply_patch", { command: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") }] as const;

export function filesHolding(text: string, folder: string): string[] {
  return listDirectory(folder).flatMap(({ name, isDirectory, isFile }) => {
    const path = `${folder}/${name}`;
    return isDirectory
      ? filesHolding(text, path)
      : isFile && readText(path)?.includes(text)
      ? [path]
      : [];
  });
}
