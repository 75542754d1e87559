import { type Json, type Model, PROJECT } from "./model.ts";
import { usualEventsBut } from "./shared/events.ts";
import { SCRIPTED_CALLS, SCRIPTED_TURN, SEEN } from "./shared/plugin.ts";
import { effect, groupsIn, on, parsed, refusal } from "./shared/reading.ts";
import * as seen from "./shared/seen.ts";

const use = (tool_name: string, tool_input: unknown) => ({
  hookEventName: "pre_tool_use",
  workspaceRoot: `${PROJECT}/`,
  session_id: "s1",
  cwd: PROJECT,
  tool_name,
  tool_input,
});

const SUBAGENT = { agent_type: "general-purpose" };

/** A new output counts only in the shape of the tool's own. */
function textOfOutput(output: Json, original: Json): string | undefined {
  if (output?.type === undefined || output.type !== original?.type) return undefined;
  return output.output_for_prompt ?? output.FileContent?.content;
}

export default {
  events: usualEventsBut("permission_request"),
  otherEvents: ["PermissionDenied", "StopFailure", "StopCancelled"],
  fixtures: {
    ...SCRIPTED_TURN,
    ...SCRIPTED_CALLS,
    "session_end": ["session_end", { reason: "shutdown" }],
    "session_end-subagent": ["session_end", seen.IGNORED],
    "stop-shutdown": ["stop", seen.IGNORED],
    "before_tool-shell": ["before_tool", { ...SEEN.shell, cannot: ["ask", "replace"] }],
    "before_tool-interactive": ["before_tool", { cannot: ["replace"] }],
    "before_tool-subagent": ["before_tool", { tool_name: "Agent" }],
    "before_tool-in-subagent": ["before_tool", SUBAGENT],
    "after_tool-shell": ["after_tool", { tool_output: "exit: 0\nSECOND\n" }],
    "before_compact": ["before_compact", { trigger: "manual" }],
    "after_compact": ["after_compact", { trigger: "manual" }],
    "subagent_start": ["subagent_start", SUBAGENT],
    "subagent_stop": ["subagent_stop", { ...SUBAGENT, stop_hook_active: false }],
    "notification": ["notification", { notification_type: "permission_prompt" }],
  },
  shell: (command) => use("run_terminal_command", { command, description: "Run it" }),
  write: (file_path, content) => use("write", { file_path, content }),
  edit: (file_path, old_string, new_string) =>
    use("search_replace", { file_path, old_string, new_string }),

  read({ code, stdout, stderr }, event, payload) {
    const blocks = on(event, "prompt_submit", "before_tool", "stop", "subagent_stop");
    if (code !== 0) return effect({ block: code === 2 && blocks && stderr.trim() });
    const answer = parsed(stdout) ?? {};
    const own = answer.hookSpecificOutput ?? {};
    const { block, ask } = refusal(answer, event, blocks);
    return effect({
      block,
      ask: payload.permissionMode !== "bypassPermissions" && ask,
      args: event === "before_tool" && own.updatedInput,
      output: textOfOutput(own.updatedToolOutput, payload.tool_response),
      context: block === undefined &&
        on(event, "before_tool", "after_tool", "after_tool_failure") &&
        own.additionalContext,
    });
  },

  registered: groupsIn(".grok/hooks/nxthooks.json", 5),
} satisfies Model;
