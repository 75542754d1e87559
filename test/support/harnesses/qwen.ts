import { type Model, toolUse } from "./model.ts";
import { USUAL_EVENTS } from "./shared/events.ts";
import { effect, geminiGroupsIn, on, parsed, permissionEffect, refusal } from "./shared/reading.ts";
import * as seen from "./shared/seen.ts";

const SUBAGENT = { agent_id: "general-purpose-call_1" };

export default {
  events: USUAL_EVENTS,
  otherEvents: [
    "StopFailure",
    "PostToolBatch",
    "UserPromptExpansion",
    "PermissionDenied",
    "MessageDisplay",
    "SessionDelete",
    "TodoCreated",
    "TodoCompleted",
    "InstructionsLoaded",
  ],
  fixtures: {
    ...seen.TURN,
    "SessionEnd": ["session_end", { reason: "clear" }],
    "UserPromptSubmit-tool-result": ["prompt_submit", seen.IGNORED],
    "PreToolUse-run_shell_command": ["before_tool", seen.bash("echo hi; touch made")],
    "PreToolUse-run_shell_command-in-subagent": ["before_tool", {
      ...seen.bash("touch insub"),
      ...SUBAGENT,
    }],
    "PreToolUse-read_file": ["before_tool", seen.READ],
    "PreToolUse-write_file": ["before_tool", seen.WRITE],
    "PreToolUse-edit": ["before_tool", seen.EDIT],
    "PreToolUse-mcp__demo__echo": ["before_tool", seen.ECHO],
    "PreToolUse-agent": ["before_tool", { tool_name: "Agent" }],
    "PermissionRequest-run_shell_command": ["permission_request", seen.bash("touch allow_")],
    "PostToolUse-run_shell_command": ["after_tool", { success: true }],
    "PostToolUse-read_file": ["after_tool", { ...seen.READ, tool_output: "hello\n" }],
    "PostToolUse-mcp__demo__echo": ["after_tool", { ...seen.ECHO, tool_output: "echo: hi" }],
    "PostToolUseFailure-run_shell_command": ["after_tool_failure", seen.FAILED],
    "PostToolUseFailure-read_file": ["after_tool_failure", {
      tool_output: "File not found: /home/user/project/nope.txt",
    }],
    "PreCompact": ["before_compact", { trigger: "manual" }],
    "PostCompact": ["after_compact", { trigger: "manual" }],
    "SubagentStart": ["subagent_start", SUBAGENT],
    "SubagentStop": ["subagent_stop", SUBAGENT],
    "Stop": ["stop", { stop_hook_active: false, last_assistant_message: "done" }],
    "Stop-active": ["stop", { stop_hook_active: true }],
    "StopFailure": ["qwen:StopFailure", { error: "invalid_request" }],
    "Notification-auth_success": ["notification", seen.IGNORED],
  },
  shell: (command) => toolUse("run_shell_command", { command, is_background: false }),
  write: (file_path, content) => toolUse("write_file", { file_path, content }),
  edit: (file_path, old_string, new_string) =>
    toolUse("edit", { file_path, old_string, new_string }),

  read({ code, stdout, stderr }, event) {
    const blocks = on(event, "prompt_submit", "before_tool", "stop", "subagent_stop");
    if (code !== 0) return effect({ block: code === 2 && blocks && (stderr.trim() || undefined) });
    const answer = parsed(stdout) ?? {};
    const own = answer.hookSpecificOutput ?? {};
    if (event === "permission_request") return permissionEffect(own.decision);
    const { block, ask } = refusal(answer, event, blocks);
    const stopped = answer.continue === false && answer.stopReason;
    return effect({
      block: block ?? (event === "before_tool" && stopped),
      ask,
      output: event === "after_tool" && stopped,
      context: on(event, "session_start", "prompt_submit", "after_tool", "after_tool_failure") &&
        own.additionalContext,
      message: event === "stop" && answer.systemMessage,
    });
  },

  // As the older releases read a timeout. The newer ones agree from 1000 up.
  registered: geminiGroupsIn(".qwen/settings.json"),
} satisfies Model;
