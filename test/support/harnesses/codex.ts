import { hookEventName } from "../../../src/core/events.ts";
import { type Json, type Model, PROJECT, toolUse } from "./model.ts";
import { usualEventsBut } from "./shared/events.ts";
import {
  effect,
  handlers,
  hasOnly,
  inSeconds,
  on,
  parsed,
  permissionEffect,
} from "./shared/reading.ts";
import * as seen from "./shared/seen.ts";

const patch = (...lines: string[]) =>
  toolUse("apply_patch", {
    command: ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n"),
  });

/** A failed hook's whole answer is discarded, a denial included. */
function fails(answer: Json, event: Parameters<Model["read"]>[1]): boolean {
  const own = answer.hookSpecificOutput;
  if (
    !hasOnly(
      answer,
      "decision",
      "reason",
      "continue",
      "stopReason",
      "systemMessage",
      "hookSpecificOutput",
    )
  ) {
    return true;
  }
  if (event === "before_tool" && (answer.continue === false || "stopReason" in answer)) return true;
  if (!own) return false;
  if (on(event, "stop", "subagent_stop") || own.hookEventName !== hookEventName(event)) return true;
  if (event === "permission_request") {
    return !hasOnly(own, "hookEventName", "decision") || "updatedInput" in own.decision;
  }
  const { permissionDecision, permissionDecisionReason, updatedInput, ...rest } = own;
  if (!hasOnly(event === "before_tool" ? rest : own, "hookEventName", "additionalContext")) {
    return true;
  }
  return permissionDecision === "ask" ||
    (permissionDecision === "allow") !== (updatedInput !== undefined) ||
    permissionDecision === "deny" && !permissionDecisionReason;
}

const SUBAGENT = { agent_type: "default" };
const VIA_SHELL = { tool: "apply_patch", files: [{ path: `${PROJECT}/b.txt`, action: "write" }] };
const AGENT = { tool_name: "Agent", tool_input: { prompt: "List the files." } };

export default {
  events: usualEventsBut("after_tool_failure", "notification"),
  otherEvents: ["Interrupt"],
  fixtures: {
    "SessionStart": ["session_start", { source: "startup" }],
    "SessionStart-compact": ["session_start", { source: "compact" }],
    "SessionEnd": ["session_end", { reason: "other" }],
    "UserPromptSubmit": ["prompt_submit", seen.PROMPT],
    "UserPromptSubmit-in-subagent": ["prompt_submit", seen.IGNORED],
    "PreToolUse-Bash": ["before_tool", { ...seen.bash("echo hi"), tool_call_id: "call_1" }],
    "PreToolUse-Bash-code-mode": ["before_tool", seen.bash("touch yes")],
    "PreToolUse-Bash-in-subagent": ["before_tool", { ...seen.bash("sleep 2"), ...SUBAGENT }],
    "PreToolUse-Bash-patch": ["before_tool", { tool_name: "Bash" }],
    "PreToolUse-apply_patch": ["before_tool", seen.WRITE],
    "PreToolUse-apply_patch-update": ["before_tool", seen.EDIT],
    "PreToolUse-apply_patch-via-shell": ["before_tool", VIA_SHELL],
    "PreToolUse-view_image": ["before_tool", {
      tool_name: "Read",
      tool_input: { file_path: `${PROJECT}/a.png` },
    }],
    "PreToolUse-mcp__demo__echo": ["before_tool", seen.ECHO],
    "PreToolUse-spawn_agent": ["before_tool", AGENT],
    "PreToolUse-collaborationspawn_agent": ["before_tool", AGENT],
    "PermissionRequest-Bash": ["permission_request", { tool_name: "Bash" }],
    "PermissionRequest-apply_patch": ["permission_request", seen.WRITE],
    "PostToolUse-Bash": ["after_tool", { tool_output: "hi\n" }],
    "PostToolUse-Bash-nonzero": ["after_tool", { tool_output: "oops\n", success: null }],
    "PostToolUse-Bash-in-subagent": ["after_tool", SUBAGENT],
    "PostToolUse-apply_patch": ["after_tool", seen.WRITE],
    "PostToolUse-apply_patch-update": ["after_tool", seen.EDIT],
    "PostToolUse-apply_patch-via-shell": ["after_tool", VIA_SHELL],
    "PostToolUse-mcp__demo__echo": ["after_tool", { ...seen.ECHO, tool_output: "echo: hi" }],
    "PostToolUse-spawn_agent": ["after_tool", AGENT],
    "PreCompact": ["before_compact", { trigger: "auto" }],
    "PostCompact": ["after_compact", { trigger: "auto" }],
    "SubagentStart": ["subagent_start", SUBAGENT],
    "SubagentStop": ["subagent_stop", SUBAGENT],
    "Stop": ["stop", { stop_hook_active: false, last_assistant_message: "done" }],
    "Stop-continued": ["stop", { stop_hook_active: true }],
    "Interrupt": ["codex:Interrupt", { hook_event_name: "Interrupt" }],
  },
  shell: (command) => toolUse("Bash", { command }),
  write: (path, content) =>
    patch(`*** Add File: ${path}`, ...content.trimEnd().split("\n").map((line) => `+${line}`)),
  edit: (path, before, after) => patch(`*** Update File: ${path}`, "@@", `-${before}`, `+${after}`),

  read({ code, stdout, stderr }, event) {
    const answer = code === 2 && stderr
      ? { decision: "block", reason: stderr.trim() }
      : code === 0 && parsed(stdout);
    if (!answer || fails(answer, event)) return {};
    const own = answer.hookSpecificOutput ?? {};
    const message = answer.systemMessage;
    if (event === "permission_request") {
      return effect({ ...permissionEffect(own.decision), message });
    }
    const stopped = answer.continue === false && answer.stopReason;
    const reason = answer.decision === "block" && (answer.reason || undefined);
    return effect({
      block: own.permissionDecision === "deny" && own.permissionDecisionReason ||
        event === "before_compact" && stopped ||
        on(event, "prompt_submit", "before_tool", "stop", "subagent_stop") && reason,
      args: own.updatedInput,
      output: event === "after_tool" && reason,
      context: own.additionalContext,
      halt: on(event, "session_start", "prompt_submit") && stopped,
      message,
    });
  },

  registered(native, file) {
    const settings = parsed(file(".codex/hooks.json")) ?? {};
    return hasOnly(settings, "hooks", "description")
      ? inSeconds(handlers(settings.hooks?.[native]), 600)
      : [];
  },
} satisfies Model;
