import { type Model, toolUse } from "./model.ts";
import { usualEventsBut } from "./shared/events.ts";
import { carriedOut, SCRIPTED_TURN, SEEN } from "./shared/plugin.ts";

export default {
  events: {
    ...usualEventsBut("permission_request", "after_compact", "notification"),
    session_start: "UserPromptSubmit",
    session_end: "exit",
  },
  fixtures: {
    ...SCRIPTED_TURN,
    "before_tool-Write": ["before_tool", SEEN.write],
    "before_tool-Read": ["before_tool", SEEN.read],
    "before_tool-Edit": ["before_tool", SEEN.edit],
    "before_tool-Bash": ["before_tool", { ...SEEN.shell, tool_call_id: "call_5" }],
    "before_tool-Agent": ["before_tool", {
      tool_input: { subagent_type: "agentix_general_agent", prompt: "Do-the-delegated-part" },
    }],
    "after_tool-Read": ["after_tool", { ...SEEN.read, tool_output: "first\n" }],
    "after_tool-Bash": ["after_tool", { ...SEEN.shell, tool_output: "SECOND" }],
    "after_tool_failure-Bash": ["after_tool", SEEN.failedShell],
    "after_tool_failure-Read": ["after_tool_failure", {
      ...SEEN.failedRead,
      cannot: ["replace", "context"],
    }],
    "before_compact": ["before_compact", {}],
    "subagent_start": ["subagent_start", { agent_type: "agentix_general_agent" }],
    "subagent_stop": ["subagent_stop", { agent_type: "agentix_general_agent" }],
  },
  shell: (command) => toolUse("Bash", { action: "bash", command }),
  write: (path, content) => toolUse("Write", { path, content }),
  edit: (path, old_str, new_str) => toolUse("Edit", { path, old_str, new_str }),
  read: (reply, event, payload) =>
    carriedOut(reply, {
      before_tool: ["block", "approve", "args"],
      after_tool: ["output", "context"],
      after_tool_failure: payload.hook_event_name === "PostToolUse" ? ["output", "context"] : [],
    }, event),
} satisfies Model;
