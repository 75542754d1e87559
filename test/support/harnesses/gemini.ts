import { type Model, toolUse } from "./model.ts";
import { effect, geminiGroupsIn, on, parsed } from "./shared/reading.ts";
import * as seen from "./shared/seen.ts";

export default {
  events: {
    session_start: "SessionStart",
    session_end: "SessionEnd",
    prompt_submit: "BeforeAgent",
    before_tool: "BeforeTool",
    after_tool: "AfterTool",
    after_tool_failure: "AfterTool",
    before_compact: "PreCompress",
    stop: "AfterAgent",
    notification: "Notification",
  },
  otherEvents: ["BeforeModel", "AfterModel", "BeforeToolSelection"],
  fixtures: {
    "SessionStart": ["session_start", { source: "startup" }],
    "SessionEnd": ["session_end", { reason: "exit" }],
    "BeforeAgent": ["prompt_submit", seen.PROMPT],
    "BeforeTool-run_shell_command": ["before_tool", seen.bash("echo hi; touch made")],
    "BeforeTool-read_file": ["before_tool", seen.READ],
    "BeforeTool-write_file": ["before_tool", seen.WRITE],
    "BeforeTool-replace": ["before_tool", seen.EDIT],
    "BeforeTool-mcp_demo_echo": ["before_tool", seen.ECHO],
    "BeforeTool-invoke_agent": ["before_tool", {
      tool_name: "Agent",
      tool_input: { prompt: "Sub job", subagent_type: "generalist" },
    }],
    "AfterTool-run_shell_command": ["after_tool", { success: true }],
    "AfterTool-run_shell_command-exit3": ["after_tool", seen.FAILED],
    "AfterTool-read_file": ["after_tool", { ...seen.READ, tool_output: "hello\n" }],
    "AfterTool-read_file-failed": ["after_tool", {
      ...seen.FAILED,
      tool_output: "File not found: /home/user/project/nope.txt",
    }],
    "AfterTool-write_file": ["after_tool", seen.WRITE],
    "AfterTool-mcp_demo_echo": ["after_tool", {
      ...seen.ECHO,
      tool_output: "<untrusted_context>\necho: hi\n</untrusted_context>",
    }],
    "PreCompress": ["before_compact", seen.IGNORED],
    "PreCompress-manual": ["before_compact", { trigger: "manual" }],
    "AfterAgent": ["stop", { stop_hook_active: false, last_assistant_message: "done" }],
    "AfterAgent-active": ["stop", { stop_hook_active: true }],
    "Notification": ["notification", { notification_type: "permission_prompt" }],
  },
  shell: (command) => toolUse("run_shell_command", { command, description: "Run it" }),
  write: (file_path, content) => toolUse("write_file", { file_path, content }),
  edit: (file_path, old_string, new_string) =>
    toolUse("replace", { file_path, old_string, new_string, instruction: "Change it" }),

  read({ code, stdout, stderr }, event) {
    const text = stdout.trim() || stderr.trim();
    const answer = parsed(text) ?? (text && code >= 2 ? { decision: "deny", reason: text } : {});
    if (answer.decision === "ask") throw new Error("A headless Gemini hangs on an ask");
    const own = answer.hookSpecificOutput ?? {};
    const denial = ["deny", "block"].includes(answer.decision) && answer.reason;
    const afterTool = on(event, "after_tool", "after_tool_failure");
    return effect({
      block: on(event, "prompt_submit", "before_tool", "stop") && denial,
      args: event === "before_tool" && own.tool_input,
      output: afterTool && denial,
      context: (afterTool || on(event, "session_start", "prompt_submit")) && !denial &&
        own.additionalContext,
      halt: (afterTool || event === "before_tool") && answer.continue === false &&
        answer.stopReason,
      message: answer.systemMessage,
    });
  },

  registered: geminiGroupsIn(".gemini/settings.json"),
} satisfies Model;
