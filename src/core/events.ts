/** Each portable event, with the spelling that hooks see in `hook_event_name`. */
export const HOOK_EVENT_NAMES = {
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
} as const;

export type PortableEvent = keyof typeof HOOK_EVENT_NAMES;

/** A portable event, or `<harness>:<native name>` for an event that only one harness has. */
export type EventName = PortableEvent | `${string}:${string}`;

export const EVENTS = Object.keys(HOOK_EVENT_NAMES) as readonly PortableEvent[];

export function isPortable(event: string): event is PortableEvent {
  return Object.hasOwn(HOOK_EVENT_NAMES, event);
}

/** Accepts either spelling of a portable event, or a single-harness event. */
export function parseEvent(name: string): EventName | undefined {
  if (isPortable(name) || /^[\w-]+:[\w.-]+$/.test(name)) return name as EventName;
  return EVENTS.find((event) => HOOK_EVENT_NAMES[event] === name);
}

export function hookEventName(event: EventName): string {
  return isPortable(event) ? HOOK_EVENT_NAMES[event] : event.slice(event.indexOf(":") + 1);
}

/** The only events on which a failure or a deadline blocks. */
export function isGate(event: EventName): boolean {
  return event === "before_tool" || event === "permission_request" || event === "prompt_submit";
}

/** On these, a block means "keep going". */
export function isStop(event: EventName): boolean {
  return event === "stop" || event === "subagent_stop";
}

export function isAfterTool(event: EventName): boolean {
  return event === "after_tool" || event === "after_tool_failure";
}

/** What `matcher` is tried against on an event that has no tool. */
export const MATCHED_FIELD: Readonly<Record<string, string>> = {
  session_start: "source",
  session_end: "reason",
  before_compact: "trigger",
  after_compact: "trigger",
  subagent_start: "agent_type",
  subagent_stop: "agent_type",
  notification: "notification_type",
};
