import { type Model, PROJECT } from "./model.ts";
import { carriedOut, SCRIPTED_TURN, SEEN } from "./shared/plugin.ts";

const call = (toolName: string, input: unknown) => ({
  session_id: "s1",
  cwd: PROJECT,
  toolName,
  input,
});

export default {
  events: {
    session_start: "session_start",
    session_end: "session_shutdown",
    prompt_submit: "input",
    before_tool: "tool_call",
    after_tool: "tool_result",
    after_tool_failure: "tool_result",
    before_compact: "session_before_compact",
    after_compact: "session_compact",
    stop: "agent_before_settle",
    notification: "agent_settled",
  },
  fixtures: {
    ...SCRIPTED_TURN,
    "before_tool-write": ["before_tool", { ...SEEN.write, cannot: ["ask"] }],
    "before_tool-read": ["before_tool", SEEN.read],
    "before_tool-edit": ["before_tool", SEEN.edit],
    "before_tool-bash": ["before_tool", { ...SEEN.shell, tool_call_id: "call_5" }],
    "before_tool-with-user": ["before_tool", { tool_name: "Read", cannot: [] }],
    "after_tool-read": ["after_tool", { ...SEEN.read, tool_output: "first\n" }],
    "after_tool-bash": ["after_tool", { ...SEEN.shell, tool_output: "SECOND\n" }],
    "after_tool_failure-bash": ["after_tool_failure", SEEN.failedShell],
    "after_tool_failure-read": ["after_tool_failure", SEEN.failedRead],
    "before_compact": ["before_compact", { trigger: "manual" }],
    "after_compact": ["after_compact", { trigger: "manual" }],
    "notification": ["notification", { notification_type: "idle_prompt" }],
  },
  shell: (command) => call("bash", { command }),
  write: (path, content) => call("write", { path, content }),
  edit: (path, oldText, newText) => call("edit", { path, edits: [{ oldText, newText }] }),
  read: (reply, event) =>
    carriedOut(reply, {
      session_start: ["context"],
      prompt_submit: ["block", "context"],
      before_tool: ["block", "ask", "args", "context", "halt"],
      after_tool: ["output", "context", "halt"],
      after_tool_failure: ["output", "context"],
      before_compact: ["block"],
      stop: ["block"],
    }, event),
} satisfies Model;
