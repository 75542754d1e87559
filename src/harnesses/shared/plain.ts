// The payload that anyone can write by hand, and that the Python NxtHooks took from every harness.
import type { Call } from "../../core/call.ts";
import type { EventName } from "../../core/events.ts";
import { type JsonObject, textOf } from "../../core/json.ts";
import { splitPatch, type ToolTable } from "../../core/tools.ts";
import type { Machine } from "../../system/machine.ts";
import { decodeCommon, directoryOf } from "./common.ts";

const ALIASES: ToolTable = {
  apply_patch: ({ command }) => splitPatch(command),
  terminal: { as: "Bash" },
  write_file: { as: "Write", keys: { file_path: ["file_path", "path"], content: "content" } },
  edit_file: {
    as: "Edit",
    keys: { file_path: ["file_path", "path"], old_string: "old_string", new_string: "new_string" },
  },
};

export function isPlain(payload: JsonObject): boolean {
  return typeof payload.tool === "string" || typeof payload.event === "string" || "args" in payload;
}

export function decodePlain(
  raw: JsonObject,
  context: { event: EventName; machine: Machine; tools?: ToolTable },
): Call {
  const { start_directory, ...fields } = raw;
  const payload = {
    ...fields,
    session_id: textOf(raw.session_id, raw.sessionID, raw.id),
    tool_use_id: textOf(raw.tool_call_id, raw.tool_use_id, raw.toolCallId, raw.callID),
    tool_name: textOf(raw.tool, raw.tool_name),
    tool_input: "args" in raw ? raw.args : raw.tool_input,
  };
  const call = decodeCommon(payload, { ...context, raw, tools: { ...ALIASES, ...context.tools } });
  const said = [raw.success, typeof raw.isError === "boolean" ? !raw.isError : undefined];
  return {
    ...call,
    startDirectory: directoryOf(start_directory, context.machine),
    success: said.find((value) => typeof value === "boolean") ?? call.success,
  };
}
