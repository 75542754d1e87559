import { hookEventName } from "../../../src/core/events.ts";
import {
  bash,
  ECHO,
  EDIT,
  effect,
  FAILED,
  handlers,
  inSeconds,
  type Json,
  type Model,
  on,
  parsed,
  permissionEffect,
  PROJECT,
  PROMPT,
  READ,
  toolUse,
  WRITE,
} from "./model.ts";

/** A new output counts only in the shape of the tool's own. */
function shown(updated: Json, original: Json): string | undefined {
  if (updated === undefined || typeof updated !== typeof original) return undefined;
  if (Array.isArray(original)) return updated.map((block: Json) => block.text).join("\n");
  return Object.keys(original).every((key) => key in updated) ? updated.stdout ?? updated.file?.content : undefined;
}

const SUBAGENT = { agent_id: "a46d6e5e930173736", agent_type: "general-purpose" };
const NOTEBOOK = { tool_name: "NotebookEdit", files: [{ path: `${PROJECT}/n.ipynb`, action: "edit" }] };
const CLAUDES_EDIT = { ...EDIT, tool_input: { ...EDIT.tool_input, replace_all: false } };

export default {
  fixtures: {
    "SessionStart": ["session_start", { source: "startup" }],
    "SessionStart-compact": ["session_start", { source: "compact" }],
    "SessionStart-resume": ["session_start", { source: "resume" }],
    "SessionEnd": ["session_end", { reason: "other" }],
    "UserPromptSubmit": ["prompt_submit", PROMPT],
    "PreToolUse-Bash": ["before_tool", { ...bash("echo hi"), tool_call_id: "toolu_1" }],
    "PreToolUse-Bash-in-subagent": ["before_tool", { ...bash("ls"), ...SUBAGENT }],
    "PreToolUse-Read": ["before_tool", READ],
    "PreToolUse-Write": ["before_tool", WRITE],
    "PreToolUse-Edit": ["before_tool", CLAUDES_EDIT],
    "PreToolUse-NotebookEdit": ["before_tool", NOTEBOOK],
    "PreToolUse-mcp__demo__echo": ["before_tool", ECHO],
    "PreToolUse-Agent": ["before_tool", { tool_name: "Agent" }],
    "PermissionRequest-Bash": ["permission_request", bash("touch made")],
    "PermissionRequest-NotebookEdit": ["permission_request", NOTEBOOK],
    "PostToolUse-Bash": ["after_tool", { tool_output: "hi", success: true }],
    "PostToolUse-Bash-in-subagent": ["after_tool", { tool_output: "", ...SUBAGENT }],
    "PostToolUse-Read": ["after_tool", { ...READ, tool_output: "hello\n" }],
    "PostToolUse-Write": ["after_tool", { ...WRITE, cannot: ["replace"] }],
    "PostToolUse-Edit": ["after_tool", { ...CLAUDES_EDIT, cannot: ["replace"] }],
    "PostToolUse-mcp__demo__echo": ["after_tool", { ...ECHO, tool_output: "echo: hi" }],
    "PostToolUse-Agent": ["after_tool", { tool_name: "Agent" }],
    "PostToolUseFailure-Bash": ["after_tool_failure", { ...FAILED, tool_output: "Exit code 3\noops" }],
    "PreCompact": ["before_compact", { trigger: "manual" }],
    "PostCompact": ["after_compact", { compact_summary: "done" }],
    "SubagentStart": ["subagent_start", SUBAGENT],
    "SubagentStop": ["subagent_stop", SUBAGENT],
    "Stop": ["stop", { stop_hook_active: false, last_assistant_message: "done" }],
    "Stop-continued": ["stop", { stop_hook_active: true }],
    "Notification": ["notification", { notification_type: "permission_prompt" }],
    "Setup": ["claude-code:Setup", { hook_event_name: "Setup", trigger: "init" }],
    "ConfigChange": ["claude-code:ConfigChange", { source: "user_settings" }],
    "CwdChanged": ["claude-code:CwdChanged", { old_cwd: PROJECT }],
    "InstructionsLoaded": ["claude-code:InstructionsLoaded", { memory_type: "Project" }],
    "MessageDisplay": ["claude-code:MessageDisplay", { delta: "done" }],
    "PostToolBatch": ["claude-code:PostToolBatch", { tool_name: "" }],
  },
  shell: (command) => toolUse("Bash", { command }),
  write: (file_path, content) => toolUse("Write", { file_path, content }),
  edit: (file_path, old_string, new_string) => toolUse("Edit", { file_path, old_string, new_string }),

  read({ code, stdout, stderr }, event, payload) {
    const blocks = on(event, "prompt_submit", "before_tool", "before_compact", "stop", "subagent_stop");
    if (code === 2) return effect({ block: blocks && stderr.trim() });
    const answer = parsed(stdout) ?? {};
    const own = answer.hookSpecificOutput ?? {};
    if (answer.systemMessage === null) return {};
    if (answer.hookSpecificOutput && own.hookEventName !== hookEventName(event)) return {};
    if (event === "permission_request") return permissionEffect(own.decision);
    const permission = event === "before_tool" && own.permissionDecision;
    return effect({
      // Context at a stop makes the turn go on.
      block: permission === "deny" && own.permissionDecisionReason || event === "stop" && own.additionalContext ||
        blocks && answer.decision === "block" && answer.reason,
      ask: permission === "ask" && own.permissionDecisionReason,
      approve: permission === "allow",
      args: event === "before_tool" && own.updatedInput,
      output: event === "after_tool" && shown(own.updatedToolOutput, payload.tool_response),
      context: event !== "stop" && own.additionalContext,
      halt: on(event, "prompt_submit", "before_tool", "after_tool") && answer.continue === false && answer.stopReason,
      message: answer.systemMessage,
    });
  },

  registered: (native, file) => inSeconds(handlers(parsed(file(".claude/settings.json"))?.hooks?.[native]), 600),
} satisfies Model;
