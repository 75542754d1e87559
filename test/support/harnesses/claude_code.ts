import { hookEventName } from "../../../src/core/events.ts";
import { type Json, type Model, PROJECT, toolUse } from "./model.ts";
import { USUAL_EVENTS } from "./shared/events.ts";
import { effect, groupsIn, on, parsed, permissionEffect, refusal } from "./shared/reading.ts";
import * as seen from "./shared/seen.ts";

/** A new output counts only in the shape of the tool's own. */
function shown(updated: Json, original: Json): string | undefined {
  if (updated === undefined || typeof updated !== typeof original) return undefined;
  if (Array.isArray(original)) return updated.map((block: Json) => block.text).join("\n");
  return Object.keys(original).every((key) => key in updated)
    ? updated.stdout ?? updated.file?.content
    : undefined;
}

const SUBAGENT = { agent_id: "a46d6e5e930173736", agent_type: "general-purpose" };
const NOTEBOOK = {
  tool_name: "NotebookEdit",
  files: [{ path: `${PROJECT}/n.ipynb`, action: "edit" }],
};
const CLAUDES_EDIT = { ...seen.EDIT, tool_input: { ...seen.EDIT.tool_input, replace_all: false } };

export default {
  events: USUAL_EVENTS,
  otherEvents: [
    "Setup",
    "InstructionsLoaded",
    "ConfigChange",
    "CwdChanged",
    "MessageDisplay",
    "PostToolBatch",
    "StopFailure",
    "PermissionDenied",
    "UserPromptExpansion",
    "FileChanged",
    "DirectoryAdded",
    "TaskCreated",
    "TaskCompleted",
    "TeammateIdle",
    "Elicitation",
    "ElicitationResult",
    "WorktreeCreate",
    "WorktreeRemove",
    "PreModelSwitch",
    "PostModelSwitch",
  ],
  fixtures: {
    ...seen.TURN,
    "SessionStart-compact": ["session_start", { source: "compact" }],
    "SessionStart-resume": ["session_start", { source: "resume" }],
    "PreToolUse-Bash": ["before_tool", { ...seen.bash("echo hi"), tool_call_id: "toolu_1" }],
    "PreToolUse-Bash-in-subagent": ["before_tool", { ...seen.bash("ls"), ...SUBAGENT }],
    "PreToolUse-Read": ["before_tool", seen.READ],
    "PreToolUse-Write": ["before_tool", seen.WRITE],
    "PreToolUse-Edit": ["before_tool", CLAUDES_EDIT],
    "PreToolUse-NotebookEdit": ["before_tool", NOTEBOOK],
    "PreToolUse-mcp__demo__echo": ["before_tool", seen.ECHO],
    "PreToolUse-Agent": ["before_tool", { tool_name: "Agent" }],
    "PermissionRequest-Bash": ["permission_request", seen.bash("touch made")],
    "PermissionRequest-NotebookEdit": ["permission_request", NOTEBOOK],
    "PostToolUse-Bash": ["after_tool", { tool_output: "hi", success: true }],
    "PostToolUse-Bash-in-subagent": ["after_tool", { tool_output: "", ...SUBAGENT }],
    "PostToolUse-Read": ["after_tool", { ...seen.READ, tool_output: "hello\n" }],
    "PostToolUse-Write": ["after_tool", { ...seen.WRITE, cannot: ["replace"] }],
    "PostToolUse-Edit": ["after_tool", { ...CLAUDES_EDIT, cannot: ["replace"] }],
    "PostToolUse-mcp__demo__echo": ["after_tool", { ...seen.ECHO, tool_output: "echo: hi" }],
    "PostToolUse-Agent": ["after_tool", { tool_name: "Agent" }],
    "PostToolUseFailure-Bash": ["after_tool_failure", {
      ...seen.FAILED,
      tool_output: "Exit code 3\noops",
    }],
    "PreCompact": ["before_compact", { trigger: "manual" }],
    "PostCompact": ["after_compact", { compact_summary: "done" }],
    "SubagentStart": ["subagent_start", SUBAGENT],
    "SubagentStop": ["subagent_stop", SUBAGENT],
    "Stop": ["stop", { stop_hook_active: false, last_assistant_message: "done" }],
    "Stop-continued": ["stop", { stop_hook_active: true }],
    "Setup": ["claude-code:Setup", { hook_event_name: "Setup", trigger: "init" }],
    "ConfigChange": ["claude-code:ConfigChange", { source: "user_settings" }],
    "CwdChanged": ["claude-code:CwdChanged", { old_cwd: PROJECT }],
    "InstructionsLoaded": ["claude-code:InstructionsLoaded", { memory_type: "Project" }],
    "MessageDisplay": ["claude-code:MessageDisplay", { delta: "done" }],
    "PostToolBatch": ["claude-code:PostToolBatch", { tool_name: "" }],
  },
  shell: (command) => toolUse("Bash", { command }),
  write: (file_path, content) => toolUse("Write", { file_path, content }),
  edit: (file_path, old_string, new_string) =>
    toolUse("Edit", { file_path, old_string, new_string }),

  read({ code, stdout, stderr }, event, payload) {
    const blocks = on(
      event,
      "prompt_submit",
      "before_tool",
      "before_compact",
      "stop",
      "subagent_stop",
    );
    if (code === 2) return effect({ block: blocks && stderr.trim() });
    const answer = parsed(stdout) ?? {};
    const own = answer.hookSpecificOutput ?? {};
    if (answer.systemMessage === null) return {};
    if (answer.hookSpecificOutput && own.hookEventName !== hookEventName(event)) return {};
    if (event === "permission_request") return permissionEffect(own.decision);
    const { block, ask } = refusal(answer, event, blocks);
    return effect({
      // Context at a stop makes the turn go on.
      block: block ?? (event === "stop" && own.additionalContext),
      ask,
      approve: event === "before_tool" && own.permissionDecision === "allow",
      args: event === "before_tool" && own.updatedInput,
      output: event === "after_tool" && shown(own.updatedToolOutput, payload.tool_response),
      context: event !== "stop" && own.additionalContext,
      halt: on(event, "prompt_submit", "before_tool", "after_tool") && answer.continue === false &&
        answer.stopReason,
      message: answer.systemMessage,
    });
  },

  registered: groupsIn(".claude/settings.json", 600),
} satisfies Model;
