// What the plugin harnesses share: flat payloads from their shims, and one form of answer.
import type { Call } from "../../core/call.ts";
import type { EventName } from "../../core/events.ts";
import { type JsonObject, objectOf, textOf } from "../../core/json.ts";
import { outputText } from "../../core/output.ts";
import type { ToolTable } from "../../core/tools.ts";
import type { Verdict } from "../../core/verdict.ts";
import type { Machine } from "../../system/machine.ts";
import { decodeCommon, defined } from "./common.ts";
import { jsonReply, type Reply } from "../harness.ts";
import { type OwnedFiles, SWITCHED_ON } from "../setup.ts";
import type { Plugin } from "./plugin_files.ts";

/** `facts` holds, under Claude Code's keys, what a harness says in a way of its own. */
export function decodePlugin(
  payload: JsonObject,
  facts: JsonObject,
  context: { event: EventName; machine: Machine; tools: ToolTable },
): Call {
  const { session_id, cwd, transcript_path, agent_id, agent_type, prompt, source } = payload;
  const usual = {
    tool_name: textOf(payload.tool_name, payload.tool),
    tool_input: payload.args ?? payload.tool_input,
    tool_use_id: textOf(
      payload.tool_call_id,
      payload.tool_use_id,
      payload.toolCallId,
      payload.callID,
    ),
    ...{ session_id, cwd, transcript_path, agent_id, agent_type, prompt },
    ...(context.event === "session_start" && { source }),
    ...(context.event === "session_end" && { reason: payload.reason }),
  };
  const given = Object.entries(facts).filter(([, value]) => value !== undefined);
  return decodeCommon({ ...defined(usual), ...Object.fromEntries(given) }, {
    ...context,
    raw: payload,
  });
}

/** Text, or the text among content blocks. */
export function textIn(content: unknown): string {
  const isText = (block: unknown): boolean => !/^(image|audio)/.test(textOf(objectOf(block).type));
  return outputText(Array.isArray(content) ? content.filter(isText) : content);
}

/** The `Answer` of shims/plugins/client.ts. */
export function encodePlugin(
  { decision, reason, args, output, context, message, halt }: Verdict,
): Reply {
  return jsonReply({
    ...defined({ args, context, message }),
    ...(decision && { [decision]: decision === "approve" || reason }),
    output: output === undefined ? undefined : outputText(output),
    halt,
  });
}

export function shimFiles(plugin: Plugin, { home }: Machine): OwnedFiles["contents"] {
  return async ({ program }) =>
    (await import("./plugin_files.ts")).pluginFiles(plugin, program, home);
}

/** For a variable with which the harness loads no plugin. */
export function offByVariable(name: string, { env }: Machine): string[] {
  return SWITCHED_ON.test(env(name) ?? "") ? [`switched off by ${name} in this environment`] : [];
}
