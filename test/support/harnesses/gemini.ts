import {
  bash,
  ECHO,
  EDIT,
  effect,
  FAILED,
  handlers,
  IGNORED,
  type Model,
  on,
  parsed,
  PROMPT,
  READ,
  toolUse,
  withoutComments,
  WRITE,
} from "./model.ts";

export default {
  fixtures: {
    "SessionStart": ["session_start", { source: "startup" }],
    "SessionEnd": ["session_end", { reason: "exit" }],
    "BeforeAgent": ["prompt_submit", PROMPT],
    "BeforeTool-run_shell_command": ["before_tool", bash("echo hi; touch made")],
    "BeforeTool-read_file": ["before_tool", READ],
    "BeforeTool-write_file": ["before_tool", WRITE],
    "BeforeTool-replace": ["before_tool", EDIT],
    "BeforeTool-mcp_demo_echo": ["before_tool", ECHO],
    "BeforeTool-invoke_agent": ["before_tool", {
      tool_name: "Agent",
      tool_input: { prompt: "Sub job", subagent_type: "generalist" },
    }],
    "AfterTool-run_shell_command": ["after_tool", { success: true }],
    "AfterTool-run_shell_command-exit3": ["after_tool", FAILED],
    "AfterTool-read_file": ["after_tool", { ...READ, tool_output: "hello\n" }],
    "AfterTool-read_file-failed": ["after_tool", {
      ...FAILED,
      tool_output: "File not found: /home/user/project/nope.txt",
    }],
    "AfterTool-write_file": ["after_tool", WRITE],
    "AfterTool-mcp_demo_echo": ["after_tool", {
      ...ECHO,
      tool_output: "<untrusted_context>\necho: hi\n</untrusted_context>",
    }],
    "PreCompress": ["before_compact", IGNORED],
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
      context: (afterTool || on(event, "session_start", "prompt_submit")) && !denial && own.additionalContext,
      halt: (afterTool || event === "before_tool") && answer.continue === false && answer.stopReason,
      message: answer.systemMessage,
    });
  },

  registered: (native, file) =>
    handlers(parsed(withoutComments(file(".gemini/settings.json")))?.hooks?.[native])
      .map(({ command, timeout = 60_000 }) => ({ command, seconds: timeout / 1000 })),
} satisfies Model;
