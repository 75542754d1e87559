import { type Model, toolUse } from "./model.ts";
import { USUAL_EVENTS } from "./shared/events.ts";
import { SCRIPTED_CALLS, SCRIPTED_TURN, SEEN } from "./shared/plugin.ts";
import { effect, on, parsed, tomlEntriesIn } from "./shared/reading.ts";
import * as seen from "./shared/seen.ts";

export default {
  events: USUAL_EVENTS,
  otherEvents: `PermissionResult UserPromptQueued TurnStarted StopFailure Interrupt SessionHeartbeat
    TaskStarted PostToolBatch CwdChanged`.split(/\s+/),
  fixtures: {
    ...SCRIPTED_TURN,
    ...SCRIPTED_CALLS,
    "session_end": ["session_end", { reason: "exit" }],
    "stop": ["stop", { stop_hook_active: false, agent_id: undefined }],
    "before_tool-subagent": ["before_tool", { tool_name: "Agent" }],
    "before_tool-in-subagent": ["before_tool", { agent_id: "agent-0" }],
    "permission_request": ["permission_request", seen.bash("rm -rf left-to-user")],
    "after_tool_failure-shell": ["after_tool_failure", SEEN.failedShell],
    "after_tool_failure-read": ["after_tool_failure", SEEN.failedRead],
    "before_compact": ["before_compact", { trigger: "manual" }],
    "after_compact": ["after_compact", { trigger: "manual" }],
    "subagent_start": ["subagent_start", { agent_type: "coder" }],
    "subagent_stop": ["subagent_stop", { last_assistant_message: "Finished." }],
    "notification": ["notification", { message: "The build has ended." }],
  },
  shell: (command) => toolUse("Bash", { command }),
  write: (path, content) => toolUse("Write", { path, content }),
  edit: (path, old_string, new_string) => toolUse("Edit", { path, old_string, new_string }),

  read({ code, stdout, stderr }, event) {
    const blocks = on(event, "prompt_submit", "before_tool", "stop");
    if (code !== 0) return effect({ block: code === 2 && blocks && stderr.trim() });
    const own = parsed(stdout)?.hookSpecificOutput ?? {};
    if (own.permissionDecision === "deny") {
      return effect({ block: blocks && own.permissionDecisionReason });
    }
    return effect({
      args: event === "before_tool" && own.updatedInput,
      output: event === "after_tool" && own.updatedToolOutput,
      context: event === "after_tool"
        ? own.appendToolOutput
        : on(event, "session_start", "prompt_submit") && own.additionalContext,
    });
  },

  registered: tomlEntriesIn(".kimi-code/config.toml", "event", 30),
} satisfies Model;
