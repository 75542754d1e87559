import type { PortableEvent } from "../../../src/core/events.ts";
import { type Model, toolUse } from "./model.ts";
import { USUAL_EVENTS, usualEventsBut } from "./shared/events.ts";
import { effect, inSeconds, on, parsed } from "./shared/reading.ts";
import * as seen from "./shared/seen.ts";

const use = (name: string, input: unknown) => ({
  timestamp: "2027-01-04T10:00:00.000Z",
  hook_event_name: "PreToolUse",
  ...toolUse(name, input),
});

const SUBAGENT = { agent_id: "a1", agent_type: "Plan" };

export default {
  events: usualEventsBut(
    "session_end",
    "permission_request",
    "after_tool_failure",
    "after_compact",
    "notification",
  ),
  fixtures: {
    "SessionStart": ["session_start", { source: "startup" }],
    "UserPromptSubmit": ["prompt_submit", seen.PROMPT],
    "PreToolUse-run_in_terminal": ["before_tool", seen.bash("echo hi")],
    "PreToolUse-read_file": ["before_tool", seen.READ],
    "PreToolUse-create_file": ["before_tool", seen.WRITE],
    "PreToolUse-mcp_demo_echo": ["before_tool", seen.ECHO],
    "PostToolUse-run_in_terminal": ["after_tool", { tool_output: "hi" }],
    "PreCompact": ["before_compact", { trigger: "auto" }],
    "SubagentStart": ["subagent_start", SUBAGENT],
    "SubagentStop": ["subagent_stop", SUBAGENT],
    "Stop": ["stop", { stop_hook_active: false }],
  },
  shell: (command) => use("run_in_terminal", { command, explanation: "Run it" }),
  write: (filePath, content) => use("create_file", { filePath, content }),
  edit: (filePath, oldString, newString) =>
    use("replace_string_in_file", { filePath, oldString, newString }),

  read({ code, stdout, stderr }, event) {
    if (code !== 0) return effect({ block: code === 2 && stderr.trim() });
    const answer = parsed(stdout) ?? {};
    const specific = answer.hookSpecificOutput ?? {};
    const own = specific.hookEventName === USUAL_EVENTS[event as PortableEvent] ? specific : {};
    const halt = answer.continue === false && answer.stopReason;
    const message = answer.systemMessage;
    if (event === "prompt_submit") return effect({ block: halt, message });
    if (on(event, "stop", "subagent_stop")) {
      const { decision, reason } = event === "stop" ? own : answer;
      return effect({ block: decision === "block" && reason, message });
    }
    const permission = event === "before_tool" && own.permissionDecision;
    return effect({
      block: permission === "deny" && own.permissionDecisionReason,
      ask: permission === "ask" && own.permissionDecisionReason,
      approve: permission === "allow",
      args: event === "before_tool" && own.updatedInput,
      context: own.additionalContext,
      halt,
      message,
    });
  },

  registered: (native, file) =>
    inSeconds(parsed(file(".copilot/hooks/nxthooks-vscode.json"))?.hooks?.[native] ?? [], 30),
} satisfies Model;
