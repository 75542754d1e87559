import type { Call, FileChange, ToolUse } from "./call.ts";
import { type EventName, hookEventName } from "./events.ts";
import type { JsonObject } from "./json.ts";

/** What a hook reads on stdin. */
export interface Envelope {
  readonly version: 1;
  readonly harness: string;
  readonly event: EventName;
  readonly hook_event_name: string;
  readonly cwd: string;
  /** The git work tree around the session's first directory, else that directory. */
  readonly project: string;
  readonly session_id: string;
  readonly prompt: string;
  readonly tool_call_id: string;
  readonly success: boolean | null;
  /** The harness's own name and arguments, and its whole payload. */
  readonly tool: string;
  readonly args: unknown;
  readonly raw: JsonObject;
  /** The same call in the portable vocabulary. */
  readonly tool_name: string;
  readonly tool_input: JsonObject;
  /** For the whole call. */
  readonly files: readonly FileChange[];
  readonly tool_output: string;
  readonly [field: string]: unknown;
}

/** Which harness a call came from, and which project it belongs to. */
export interface Origin {
  readonly harness: string;
  readonly project: string;
}

export function buildEnvelope(
  call: Call,
  origin: Origin,
  use: ToolUse | undefined = call.tool?.uses[0],
): Envelope {
  return {
    ...(call.toolCallId && { tool_use_id: call.toolCallId }),
    ...call.fields,
    version: 1,
    harness: origin.harness,
    event: call.event,
    hook_event_name: hookEventName(call.event),
    cwd: call.cwd,
    project: origin.project,
    session_id: call.sessionId,
    prompt: call.prompt ?? "",
    tool_call_id: call.toolCallId ?? "",
    success: call.success ?? null,
    tool: call.tool?.native ?? "",
    args: call.tool?.args ?? {},
    raw: call.raw,
    tool_name: use?.name ?? "",
    tool_input: use?.input ?? {},
    files: call.tool?.uses.flatMap((each) => each.files) ?? [],
    tool_output: call.output ?? "",
  };
}
