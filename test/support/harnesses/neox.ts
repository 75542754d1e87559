import { FILE, type Model, PROJECT } from "./model.ts";
import { USUAL_EVENTS } from "./shared/events.ts";
import { effect, groupsIn, on, parsed } from "./shared/reading.ts";
import * as seen from "./shared/seen.ts";

const use = (tool_name: string, tool_args: unknown) => ({
  workspace: PROJECT,
  tool_name,
  tool_args,
});

const SESSION = { session_id: "s1", tool_name: "" };

export default {
  events: USUAL_EVENTS,
  otherEvents: [
    "PostToolBatch",
    "StopFailure",
    "PermissionDenied",
    "WorktreeCreate",
    "WorktreeRemove",
    "Elicitation",
    "ElicitationResult",
    "ConfigChange",
  ],
  fixtures: {
    "SessionStart": ["session_start", SESSION],
    "SessionEnd": ["session_end", SESSION],
    "UserPromptSubmit": ["prompt_submit", seen.PROMPT],
    "PreToolUse-execute_shell": ["before_tool", seen.bash("echo hi")],
    "PreToolUse-readfile": ["before_tool", seen.READ],
    "PreToolUse-write_file-batch": ["before_tool", {
      uses: [["Write", seen.WRITE.tool_input], ["Write", {
        file_path: `${PROJECT}/b.txt`,
        content: "two",
      }]],
    }],
    "PreToolUse-write_file-append": ["before_tool", {
      uses: [["Edit", { file_path: FILE, old_string: "", new_string: "more" }]],
    }],
    "PreToolUse-edit_file-hunks": ["before_tool", {
      uses: [["Edit", seen.EDIT.tool_input], ["Edit", {
        file_path: FILE,
        old_string: "1",
        new_string: "2",
      }]],
    }],
    "PermissionRequest": ["permission_request", seen.bash("echo hi")],
    "PostToolUse": ["after_tool", { tool_output: "hi", success: true }],
    "PostToolUseFailure": ["after_tool_failure", { ...seen.FAILED, tool_output: "Timed out" }],
    "PreCompact": ["before_compact", SESSION],
    "PostCompact": ["after_compact", SESSION],
    "SubagentStart": ["subagent_start", { agent_id: "a1", agent_type: "worker" }],
    "SubagentStop": ["subagent_stop", SESSION],
    "Stop": ["stop", SESSION],
    "Notification": ["notification", SESSION],
  },
  shell: (command) => use("execute_shell", { command }),
  write: (file_path, content) => use("write_file", { file_path, content, mode: "overwrite" }),
  edit: (file_path, old_string, new_string) => use("edit", { file_path, old_string, new_string }),

  read({ code, stdout, stderr }, event) {
    const blocks = on(event, "prompt_submit", "before_tool", "before_compact");
    if (code !== 0) return effect({ block: code === 2 && blocks && (stderr || stdout).trim() });
    const answer = new Blob([stdout]).size <= 1024 * 1024 && parsed(stdout) || {};
    const permission = event === "permission_request" && answer.permissionDecision;
    return effect({
      block: (permission === "deny" || blocks && answer.decision === "block") && answer.reason,
      approve: permission === "allow",
      context: event === "prompt_submit" && answer.additionalContext,
    });
  },

  registered: groupsIn(".neox/settings.json", 10),
} satisfies Model;
