// Some harnesses also run the entries that we made for another. These are the guests that we know.
import { type JsonObject, textOf } from "../core/json.ts";
import type { Machine } from "../system/machine.ts";

export interface Guest {
  readonly id: string;
  /** The harnesses whose entries it runs. Where several are wired, the first one counts. */
  readonly hosts: readonly string[];
  /** Whether it sent this payload, which came through the entry of `host`. */
  sent(payload: JsonObject, machine: Machine, host: string): boolean;
}

const VSCODE_KEYS = new Set(
  `timestamp hook_event_name session_id transcript_path model cwd source prompt tool_name tool_input
  tool_use_id tool_response trigger agent_id agent_type stop_hook_active`.split(/\s+/),
);

/** VS Code's tool names have several words, and start in lower case. */
const VSCODE_TOOL = /^$|^[a-z]+[_A-Z]/;

function sentByVsCode(payload: JsonObject, machine: Machine, host: string): boolean {
  if (!("timestamp" in payload && "hook_event_name" in payload)) return false;
  if (host === "copilot") return !("sessionId" in payload) && !machine.env("COPILOT_PROJECT_DIR");
  // Many programs run Claude Code's entries, and one that we took for VS Code might be ignored.
  return Object.keys(payload).every((key) => VSCODE_KEYS.has(key)) &&
    VSCODE_TOOL.test(textOf(payload.tool_name)) && !machine.env("CLAUDE_PROJECT_DIR");
}

export const GUESTS: readonly Guest[] = [
  { id: "cursor", hosts: ["claude-code"], sent: (payload) => "cursor_version" in payload },
  {
    id: "grok",
    hosts: ["claude-code", "cursor"],
    sent: (payload) => "hookEventName" in payload && "workspaceRoot" in payload,
  },
  {
    id: "copilot",
    hosts: ["vscode", "claude-code"],
    // Claude Code sends no timestamp, and has the variable when a hook of Copilot's started it.
    sent: (payload, { env }) => "timestamp" in payload && Boolean(env("COPILOT_PROJECT_DIR")),
  },
  { id: "vscode", hosts: ["copilot", "claude-code"], sent: sentByVsCode },
];
