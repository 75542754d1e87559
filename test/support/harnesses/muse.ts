import { type Json, type Model, PROJECT, toolUse } from "./model.ts";
import { USUAL_EVENTS } from "./shared/events.ts";
import {
  effect,
  handlers,
  hasOnly,
  inSeconds,
  on,
  parsed,
  permissionEffect,
  refusal,
} from "./shared/reading.ts";
import * as seen from "./shared/seen.ts";

/** The schema is closed. */
function isValid(answer: Json): boolean {
  const { permissionDecision, permissionDecisionReason, updatedInput, decision = {}, ...rest } =
    answer.hookSpecificOutput ?? {};
  return hasOnly(
    answer,
    "decision",
    "reason",
    "continue",
    "stopReason",
    "systemMessage",
    "hookSpecificOutput",
  ) &&
    hasOnly(rest, "hookEventName", "additionalContext") &&
    hasOnly(decision, "behavior", "message") &&
    (permissionDecision === "allow") === (updatedInput !== undefined) &&
    (permissionDecision !== "deny" || Boolean(permissionDecisionReason));
}

export default {
  events: USUAL_EVENTS,
  otherEvents: [
    "PreLLMCall",
    "PostLLMCall",
    "PostToolBatch",
    "StopFailure",
    "ToolUseStart",
    "SessionFork",
    "Interrupt",
  ],
  fixtures: {
    ...seen.TURN,
    "PreToolUse-bash": ["before_tool", { ...seen.bash("echo hi"), tool_call_id: "t1" }],
    "PreToolUse-read_file": ["before_tool", seen.READ],
    "PermissionRequest": ["permission_request", seen.bash("echo hi")],
    "PostToolUse": ["after_tool", { tool_output: "hi", success: true }],
    "PostToolUseFailure": ["after_tool_failure", { ...seen.FAILED, tool_output: "Timed out" }],
    "PreCompact": ["before_compact", { trigger: "auto" }],
    "PostCompact": ["after_compact", { trigger: "auto" }],
    "SubagentStart": ["subagent_start", { agent_id: "a1" }],
    "SubagentStop": ["subagent_stop", { agent_id: "a1", last_assistant_message: "done" }],
  },
  shell: (command) => toolUse("bash", { command, description: "Run it", workdir: PROJECT }),
  write: (path, content) => toolUse("write_file", { path, content }),
  edit: (path, old_string, new_string) => toolUse("edit_file", { path, old_string, new_string }),

  read({ code, stdout, stderr }, event) {
    if ([stdout, stderr].some((stream) => new Blob([stream]).size > 16 * 1024)) return {};
    const blocks = on(event, "prompt_submit", "before_tool", "stop", "subagent_stop");
    if (code !== 0) return effect({ block: code === 2 && blocks && stderr.trim() });
    const answer = parsed(stdout);
    if (!answer || !isValid(answer)) return {};
    const own = answer.hookSpecificOutput ?? {};
    if (event === "permission_request") return permissionEffect(own.decision);
    return effect({
      ...refusal(answer, event, blocks),
      args: event === "before_tool" && own.updatedInput,
      context: on(
        event,
        "session_start",
        "prompt_submit",
        "before_tool",
        "after_tool",
        "subagent_start",
      ) &&
        own.additionalContext,
    });
  },

  registered(native, file) {
    const settings = parsed(file(".config/muse/settings.json"));
    if (settings && !settings.schema_version) {
      throw new Error("Muse does not start without schema_version");
    }
    const groups: Json[] = Object.values(settings?.hooks ?? {}).flat();
    if (!groups.every((group) => hasOnly(group, "matcher", "hooks"))) return [];
    const valid = (handler: Json) =>
      hasOnly(handler, "type", "command", "timeout") && Number.isInteger(handler.timeout);
    return inSeconds(handlers(settings?.hooks?.[native]).filter(valid), 600);
  },
} satisfies Model;
