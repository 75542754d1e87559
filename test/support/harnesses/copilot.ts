import { type Json, type Model, PROJECT } from "./model.ts";
import { effect, on, parsed, permissionEffect } from "./shared/reading.ts";
import * as seen from "./shared/seen.ts";

const use = (toolName: string, toolArgs: unknown) => ({
  sessionId: "s1",
  cwd: PROJECT,
  toolName,
  toolArgs,
});

const SHELL = seen.bash("echo hi; touch made");
const PATCH = { uses: [["Write", { file_path: `${PROJECT}/p.txt`, content: "hello\n" }]] };
const AGENT = {
  tool_name: "Agent",
  tool_input: { prompt: "Sub job", description: "Sub", subagent_type: "general-purpose" },
};
const SUBAGENT = { agent_type: "general-purpose" };

export default {
  events: {
    session_start: "sessionStart",
    session_end: "sessionEnd",
    prompt_submit: "userPromptSubmitted",
    before_tool: "preToolUse",
    permission_request: "permissionRequest",
    after_tool: "postToolUse",
    after_tool_failure: "postToolUseFailure",
    before_compact: "preCompact",
    subagent_start: "subagentStart",
    subagent_stop: "subagentStop",
    stop: "agentStop",
    notification: "notification",
  },
  otherEvents: ["errorOccurred"],
  fixtures: {
    "sessionStart": ["session_start", { source: "startup" }],
    "sessionEnd": ["session_end", { reason: "complete" }],
    "userPromptSubmitted": ["prompt_submit", seen.PROMPT],
    "preToolUse-bash": ["before_tool", SHELL],
    "preToolUse-bash-in-subagent": ["before_tool", {
      ...SUBAGENT,
      session_id: "7aabf0e5-8d92-4b23-ac6d-2e612e87e0c5",
    }],
    "preToolUse-view": ["before_tool", seen.READ],
    "preToolUse-create": ["before_tool", seen.WRITE],
    "preToolUse-edit": ["before_tool", seen.EDIT],
    "preToolUse-apply_patch": ["before_tool", PATCH],
    "preToolUse-rg": ["before_tool", { tool_name: "Grep", tool_input: { pattern: "hello" } }],
    "preToolUse-glob": ["before_tool", { tool_name: "Glob", tool_input: { pattern: "*.txt" } }],
    "preToolUse-demo-echo": ["before_tool", seen.ECHO],
    "preToolUse-task": ["before_tool", AGENT],
    "permissionRequest-bash": ["permission_request", SHELL],
    "permissionRequest-edit": ["permission_request", seen.WRITE],
    "permissionRequest-demo-echo": ["permission_request", seen.ECHO],
    "postToolUse-bash": ["after_tool", { success: true }],
    "postToolUse-bash-exit3": ["after_tool", seen.FAILED],
    "postToolUse-view": ["after_tool", { ...seen.READ, tool_output: "hello\n" }],
    "postToolUseFailure-view": ["after_tool_failure", {
      tool_output: "Path does not exist",
      cannot: ["replace"],
    }],
    "preCompact": ["before_compact", { trigger: "manual" }],
    "subagentStart": ["subagent_start", {
      ...SUBAGENT,
      session_id: "7aabf0e5-8d92-4b23-ac6d-2e612e87e0c5",
    }],
    "subagentStop": ["subagent_stop", { ...SUBAGENT, last_assistant_message: "done" }],
    "agentStop": ["stop", { stop_hook_active: false }],
    "agentStop-in-subagent": ["stop", seen.IGNORED],
    "notification": ["notification", { notification_type: "permission_prompt" }],
    "errorOccurred": ["copilot:errorOccurred", { errorContext: "model_call" }],
    // What it sends through Claude Code's wiring.
    "borrowed-SessionStart": ["session_start", { source: "startup" }],
    "borrowed-PreToolUse-Bash": ["before_tool", SHELL],
    "borrowed-PreToolUse-Bash-in-subagent": ["before_tool", {
      ...SUBAGENT,
      session_id: "d9d79065-207e-47b1-ba2b-214788cc57a2",
    }],
    "borrowed-PreToolUse-Read": ["before_tool", seen.READ],
    "borrowed-PreToolUse-Write": ["before_tool", seen.WRITE],
    "borrowed-PreToolUse-Edit": ["before_tool", seen.EDIT],
    "borrowed-PreToolUse-Edit-patch": ["before_tool", PATCH],
    "borrowed-PreToolUse-Agent": ["before_tool", AGENT],
    "borrowed-PermissionRequest-bash": ["permission_request", SHELL],
    "borrowed-PostToolUse-Bash": ["after_tool", {
      tool_output: "hi\n<shellId: 0 completed with exit code 0>",
    }],
    "borrowed-PostToolUse-Bash-exit3": ["after_tool", seen.FAILED],
    "borrowed-SubagentStart": ["subagent_start", SUBAGENT],
    "borrowed-Stop-in-subagent": ["stop", seen.IGNORED],
  },
  shell: (command) => use("bash", { command, description: "Run it" }),
  write: (path, file_text) => use("create", { path, file_text }),
  edit: (path, old_str, new_str) => use("edit", { path, old_str, new_str }),

  read({ code, stdout }, event, payload) {
    if (code !== 0) {
      return effect({ block: on(event, "before_tool", "permission_request") && "hook errored" });
    }
    const lines = stdout.split("\n");
    const progress = lines.find((line) => parsed(line)?.type === "progress");
    const answer = parsed(lines.filter((line) => line !== progress).join("\n")) ?? {};
    if (event === "permission_request") return permissionEffect(answer);
    const permission = event === "before_tool" && answer.permissionDecision;
    return effect({
      block: permission === "deny" && answer.permissionDecisionReason ||
        on(event, "prompt_submit", "stop", "subagent_stop") && answer.decision === "block" &&
          answer.reason,
      ask: permission === "ask" && answer.permissionDecisionReason,
      approve: permission === "allow",
      args: event === "before_tool" && answer.modifiedArgs,
      output: Boolean(payload.toolResult ?? payload.tool_result) &&
        answer.modifiedResult?.textResultForLlm,
      context:
        !on(event, "stop", "subagent_stop", "before_compact", "session_end", "notification") &&
        answer.additionalContext,
      message: on(event, "prompt_submit", "stop") && parsed(progress)?.message,
    });
  },

  registered: (native, file) =>
    (parsed(file(".copilot/hooks/nxthooks.json"))?.hooks?.[native] ?? [])
      .map(({ bash, powershell, timeoutSec = 30 }: Json) => ({
        command: bash ?? powershell,
        seconds: timeoutSec,
      })),
} satisfies Model;
