import { type Model, toolUse } from "./model.ts";
import { usualEventsBut } from "./shared/events.ts";
import { effect, handlers, inSeconds, on, parsed } from "./shared/reading.ts";
import * as seen from "./shared/seen.ts";

export default {
  events: usualEventsBut(
    "permission_request",
    "after_tool_failure",
    "after_compact",
    "subagent_start",
  ),
  fixtures: {
    ...seen.TURN,
    "PreToolUse-Execute": ["before_tool", seen.bash("echo hi")],
    "PreToolUse-Read": ["before_tool", seen.READ],
    "PreToolUse-Create": ["before_tool", seen.WRITE],
    "PreToolUse-Edit": ["before_tool", seen.EDIT],
    "PreToolUse-ApplyPatch": ["before_tool", seen.WRITE],
    "PreToolUse-demo___echo": ["before_tool", seen.ECHO],
    "PostToolUse-Execute": ["after_tool", { ...seen.bash("echo hi"), success: true }],
    "PostToolUse-Read": ["after_tool", { ...seen.READ, tool_output: "hello\n" }],
    "PreCompact": ["before_compact", { trigger: "auto" }],
    "SubagentStop": ["subagent_stop", { agent_type: "worker", last_assistant_message: "done" }],
  },
  shell: (command) =>
    toolUse("Execute", { command, summary: "Run it", riskLevel: "low", riskLevelReason: "Safe" }),
  write: (file_path, content) => toolUse("Create", { file_path, content }),
  edit: (file_path, old_str, new_str) => toolUse("Edit", { file_path, old_str, new_str }),

  // A denial in JSON is left out: another hook's "allow" can hide it, so it cannot be relied on.
  read({ code, stdout, stderr }, event, payload) {
    if (code === 3) return { halt: stderr.trim() };
    if (code === 2) {
      return effect({
        block: on(event, "prompt_submit", "before_tool", "before_compact", "stop") && stderr.trim(),
      });
    }
    const answer = parsed(stdout) ?? {};
    const own = answer.hookSpecificOutput ?? {};
    return effect({
      block: event === "stop" && answer.decision === "block" && answer.reason,
      approve: event === "before_tool" && own.permissionDecision === "allow",
      args: event === "before_tool" && own.updatedInput &&
        { ...payload.tool_input, ...own.updatedInput },
      context: on(event, "session_start", "prompt_submit", "after_tool") && own.additionalContext,
      halt: answer.continue === false && answer.stopReason,
    });
  },

  registered(native, file) {
    const hooks = parsed(file(".factory/hooks.json") ?? file(".factory/hooks/hooks.json"));
    return inSeconds(
      handlers(hooks?.[native] ?? parsed(file(".factory/settings.json"))?.hooks?.[native]),
      60,
    );
  },
} satisfies Model;
