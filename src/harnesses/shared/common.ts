// The wire format that most harnesses took from Claude Code.
import type { Call } from "../../core/call.ts";
import { type EventName, hookEventName } from "../../core/events.ts";
import { type JsonObject, textOf } from "../../core/json.ts";
import { outputText, replacementText } from "../../core/output.ts";
import { resolvePath } from "../../core/paths.ts";
import { type Renaming, type ToolTable } from "../../core/tools.ts";
import type { Verdict } from "../../core/verdict.ts";
import type { Machine } from "../../system/machine.ts";
import { jsonReply, type Reply, SILENCE } from "../harness.ts";
import type { Stanza } from "../setup.ts";
import { readTool } from "./unknown_tools.ts";

/** A folder that a payload names, normalised. Empty where it names none. */
export function directoryOf(value: unknown, { os, home }: Machine): string {
  return textOf(value) && resolvePath(textOf(value), { os, home, cwd: home });
}

/**
 * Decodes a payload with Claude Code's keys. A harness with other keys renames them first, and
 * passes its own as `raw`.
 */
export function decodeCommon(
  payload: JsonObject,
  { event, machine, tools, raw = payload }: {
    event: EventName;
    machine: Machine;
    tools: ToolTable;
    raw?: JsonObject;
  },
): Call {
  const { tool_name, tool_input, ...fields } = payload;
  const cwd = directoryOf(payload.cwd, machine);
  const result = payload.tool_response ?? payload.error;
  return {
    event,
    raw,
    // Hooks match on the source, so it is never absent.
    fields: event === "session_start" ? { source: "startup", ...fields } : fields,
    cwd,
    sessionId: textOf(payload.session_id),
    prompt: textOf(payload.prompt),
    toolCallId: textOf(payload.tool_use_id),
    ...readTool(textOf(tool_name), tool_input ?? {}, {
      tools,
      place: { ...machine, cwd: cwd || machine.home },
    }),
    output: result === undefined ? undefined : outputText(result),
    success: event === "after_tool" ? true : event === "after_tool_failure" ? false : undefined,
  };
}

/**
 * A renaming that keeps these keys, which have their portable names already, and drops the rest.
 */
export function pickKeys(as: string, ...keys: string[]): Renaming {
  return { as, keys: Object.fromEntries(keys.map((key) => [key, key])) };
}

/**
 * Table entries for tools that hooks see as they are, since they run no command and write no file.
 */
export function unchanged(names: string): ToolTable {
  return Object.fromEntries(names.trim().split(/\s+/).map((name) => [name, { as: name }]));
}

/** `tools`, and the tool named `native` as a tool of an MCP server, where `parts` names both. */
export function withMcp(
  tools: ToolTable,
  native: unknown,
  parts: readonly unknown[] | undefined,
): ToolTable {
  const [server, tool] = parts?.map((part) => textOf(part)) ?? [];
  return server && tool ? { ...tools, [textOf(native)]: { as: `mcp__${server}__${tool}` } } : tools;
}

/** The server and the tool, for a harness that names an MCP tool `<server>__<tool>`. */
export function mcpPartsOf(native: unknown): string[] | undefined {
  return /^(?:mcp__)?(.+?)__(.+)$/s.exec(textOf(native))?.slice(1);
}

export const PERMISSIONS = { block: "deny", ask: "ask", approve: "allow" } as const;

/**
 * Keys at the top of an answer, and keys inside its `hookSpecificOutput`. Undefined ones are left
 * out.
 */
export interface AnswerKeys {
  readonly top?: JsonObject;
  readonly specific?: JsonObject;
}

/**
 * Encodes a verdict as Claude Code's JSON. `differences` replaces, adds or (with undefined) removes
 * keys.
 */
export function encodeCommon(
  verdict: Verdict,
  { event }: Call,
  differences: AnswerKeys = {},
): Reply {
  const decided = decisionKeys(verdict, event);
  const specific = defined({
    ...decided.specific,
    additionalContext: verdict.context,
    ...differences.specific,
  });
  const answer = defined({
    ...decided.top,
    ...(verdict.halt !== undefined && { continue: false, stopReason: verdict.halt }),
    systemMessage: verdict.message,
    hookSpecificOutput: specific && { hookEventName: hookEventName(event), ...specific },
    ...differences.top,
  });
  return answer ? jsonReply(answer) : SILENCE;
}

function decisionKeys({ decision, reason, args }: Verdict, event: EventName): AnswerKeys {
  const permission = decision && PERMISSIONS[decision];
  if (event === "before_tool") {
    return {
      specific: {
        permissionDecision: permission,
        permissionDecisionReason: reason,
        updatedInput: args,
      },
    };
  }
  if (event === "permission_request") {
    const answer = decision === "block" ? { message: reason } : { updatedInput: args };
    return { specific: { decision: permission && { behavior: permission, ...answer } } };
  }
  return decision === "block" ? { top: { decision, reason } } : {};
}

/** A block by exit code. */
export function veto(reason: string): Reply {
  return { code: 2, stdout: "", stderr: `${reason}\n` };
}

/**
 * The new output as text, for a harness that drops any context beside it and takes empty text for
 * no answer.
 */
export function outputWithContext({ output, context }: Verdict): string {
  return [replacementText(output), context].filter(Boolean).join("\n\n");
}

/** Without its undefined and empty values; undefined when none is left. */
export function defined(keys: JsonObject): JsonObject | undefined {
  const entries = Object.entries(keys).filter(([, value]) => value !== undefined && value !== "");
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** A matcher group with no matcher and one command. */
function commandGroup({ command, timeoutSeconds }: Stanza): JsonObject {
  return { hooks: [{ type: "command", command, timeout: timeoutSeconds }] };
}

/** The wiring of a settings file that lists matcher groups under `hooks`. */
export const GROUPS_UNDER_HOOKS = {
  kind: "stanzas",
  list: (native: string): string[] => ["hooks", native],
  entry: commandGroup,
} as const;

export function shellPayload(
  tool: string,
  key = "command",
): (command: string, cwd: string) => JsonObject {
  return (command, cwd) => ({
    hook_event_name: "PreToolUse",
    cwd,
    tool_name: tool,
    tool_input: { [key]: command },
  });
}
