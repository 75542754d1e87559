// Claude Code's names for events, which many harnesses took over.
import type { PortableEvent } from "../../../../src/core/events.ts";
import type { Model } from "../model.ts";

export const USUAL_EVENTS: Record<PortableEvent, string> = {
  session_start: "SessionStart",
  session_end: "SessionEnd",
  prompt_submit: "UserPromptSubmit",
  before_tool: "PreToolUse",
  permission_request: "PermissionRequest",
  after_tool: "PostToolUse",
  after_tool_failure: "PostToolUseFailure",
  before_compact: "PreCompact",
  after_compact: "PostCompact",
  subagent_start: "SubagentStart",
  subagent_stop: "SubagentStop",
  stop: "Stop",
  notification: "Notification",
};

export function usualEvents(...events: PortableEvent[]): Model["events"] {
  return Object.fromEntries(events.map((event) => [event, USUAL_EVENTS[event]]));
}

export function usualEventsBut(...lacking: PortableEvent[]): Model["events"] {
  const all = Object.keys(USUAL_EVENTS) as PortableEvent[];
  return usualEvents(...all.filter((event) => !lacking.includes(event)));
}
