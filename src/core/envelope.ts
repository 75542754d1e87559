import type { Ability } from "./abilities.ts";
import type { Call, ChangedFile, FileChange, ToolUse } from "./call.ts";
import { type EnvelopeCommand, envelopeCommands } from "./commands.ts";
import { type EventName, hookEventName } from "./events.ts";
import type { JsonObject } from "./json.ts";

/** What a hook reads on stdin. */
export interface Envelope {
  readonly version: 1;
  readonly harness: string;
  readonly event: EventName;
  readonly hook_event_name: string;
  readonly cwd: string;
  /** A project hook's own project. For any other hook, the session's. */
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
  /** The files that the whole call reads or changes. */
  readonly files: readonly FileChange[];
  /** Each program that a shell call would run. */
  readonly commands: readonly EnvelopeCommand[];
  /** What the call or the turn changed on disk. Absent when that is not known. */
  readonly changed?: readonly ChangedFile[];
  readonly tool_output: string;
  /** Whether the call is made up, by `try` or `test`, so that nothing should be left behind. */
  readonly dry_run: boolean;
  /** What the harness obeys on this event. */
  readonly can: readonly Ability[];
  /** The hook's own `settings`. */
  readonly settings: JsonObject;
  readonly [field: string]: unknown;
}

/** What the envelope says beyond the call itself. */
export interface Origin {
  readonly harness: string;
  readonly project: string;
  readonly dry?: boolean;
  readonly can?: readonly Ability[];
  readonly hook?: { readonly settings: JsonObject };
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
    commands: envelopeCommands(use?.facts?.commands ?? []),
    changed: call.changed?.map(({ path, action }) => ({ path, action })),
    tool_output: call.output ?? "",
    dry_run: origin.dry ?? false,
    can: origin.can ?? [],
    settings: origin.hook?.settings ?? {},
  };
}
