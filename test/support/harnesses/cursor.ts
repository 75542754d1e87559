import { type Model, PROJECT } from "./model.ts";
import { effect, hasOnly, inSeconds, on, parsed } from "./shared/reading.ts";
import * as seen from "./shared/seen.ts";

const use = (tool_name: string, tool_input: unknown) => ({
  conversation_id: "s1",
  cursor_version: "3.1.15",
  workspace_roots: [PROJECT],
  tool_name,
  tool_input,
});

const EVENTS =
  `sessionStart sessionEnd beforeSubmitPrompt preToolUse postToolUse postToolUseFailure preCompact
  subagentStart subagentStop stop beforeShellExecution beforeMCPExecution beforeReadFile
  afterShellExecution afterMCPExecution afterFileEdit afterAgentResponse afterAgentThought
  beforeTabFileRead afterTabFileEdit workspaceOpen`.split(/\s+/);

export default {
  events: {
    session_start: "sessionStart",
    session_end: "sessionEnd",
    prompt_submit: "beforeSubmitPrompt",
    before_tool: "preToolUse",
    after_tool: "postToolUse",
    after_tool_failure: "postToolUseFailure",
    before_compact: "preCompact",
    subagent_start: "subagentStart",
    subagent_stop: "subagentStop",
    stop: "stop",
  },
  otherEvents: EVENTS,
  fixtures: {
    "sessionStart": ["session_start", { session_id: "s1", source: "startup" }],
    "sessionEnd": ["session_end", { reason: "user_close" }],
    "beforeSubmitPrompt": ["prompt_submit", seen.PROMPT],
    "preToolUse-Shell": ["before_tool", { ...seen.bash("echo hi"), tool_call_id: "t1" }],
    "preToolUse-Read": ["before_tool", seen.READ],
    "preToolUse-Write": ["before_tool", { ...seen.WRITE, cannot: ["rewrite", "replace"] }],
    "preToolUse-Delete": ["before_tool", seen.DELETE],
    "preToolUse-MCP": ["before_tool", {
      tool_name: "mcp__unknown__echo",
      tool_input: { text: "hi" },
    }],
    "beforeMCPExecution": ["cursor:beforeMCPExecution", { ...seen.ECHO, event: "before_tool" }],
    "postToolUse-Shell": ["after_tool", { tool_output: "hi", cannot: ["replace"] }],
    "postToolUse-MCP": ["after_tool", { tool_output: "echo: hi" }],
    "postToolUseFailure": ["after_tool_failure", { ...seen.FAILED, tool_output: "Timed out" }],
    "preCompact": ["before_compact", { trigger: "auto" }],
    "subagentStart": ["subagent_start", { agent_id: "a1", agent_type: "explore" }],
    "subagentStop": ["subagent_stop", { last_assistant_message: "done" }],
    "stop": ["stop", { stop_hook_active: false }],
    "stop-continued": ["stop", { stop_hook_active: true }],
    "stop-aborted": ["stop", seen.IGNORED],
  },
  shell: (command) => use("Shell", { command, cwd: "" }),
  write: (file_path, content) => use("Write", { file_path, content }),

  read({ code, stdout, stderr }, event, { tool_name = "", tool_input }) {
    const gate = on(event, "before_tool", "subagent_start");
    if (code !== 0) return effect({ block: code === 2 && (stdout || stderr).trim() });
    const answer = parsed(stdout);
    if (!answer) return effect({ block: gate && "invalid JSON" });
    const { updated_input: updated } = answer;
    const pathOnly = ["Write", "Read", "Delete"].includes(tool_name);
    return effect({
      block: gate && answer.permission === "deny" && answer.agent_message && answer.user_message ||
        event === "prompt_submit" && answer.continue === false && answer.user_message ||
        on(event, "stop", "subagent_stop") && answer.followup_message,
      approve: answer.permission === "allow",
      args: event === "before_tool" && updated &&
        (pathOnly ? { ...tool_input, file_path: updated.file_path } : updated),
      output: event === "after_tool" && tool_name.startsWith("MCP:") &&
        answer.updated_mcp_tool_output?.content[0].text,
      context: on(
        event,
        "session_start",
        "prompt_submit",
        "before_tool",
        "after_tool",
        "after_tool_failure",
      ) &&
        answer.additional_context,
    });
  },

  registered(native, file) {
    const { version, hooks = {} } = parsed(file(".cursor/hooks.json")) ?? {};
    return version === 1 && hasOnly(hooks, ...EVENTS) ? inSeconds(hooks[native] ?? [], 60) : [];
  },
} satisfies Model;
