import { type JsonObject, objectOf, textOf } from "../../core/json.ts";
import { outputText, replacementText } from "../../core/output.ts";
import type { ToolTable } from "../../core/tools.ts";
import { type Harness, jsonReply, SILENCE } from "../harness.ts";
import { decodeCommon, defined, pickKeys, shellPayload, unchanged } from "../shared/common.ts";
import { textIn } from "../shared/plugin.ts";

const tools: ToolTable = {
  Bash: { ...pickKeys("Bash", "command", "run_in_background"), directory: "cwd" },
  Read: { as: "Read", keys: { file_path: "path", offset: "line_offset", limit: "n_lines" } },
  ReadMediaFile: { as: "Read", keys: { file_path: "path" } },
  Write: { as: "Write", keys: { file_path: "path", content: "content" } },
  Edit: {
    as: "Edit",
    keys: {
      file_path: "path",
      old_string: "old_string",
      new_string: "new_string",
      replace_all: "replace_all",
    },
  },
  FetchURL: { as: "WebFetch" },
  ...unchanged(`
    AgentSwarm AskUserQuestion CreateGoal CronCreate CronDelete CronList EnterPlanMode ExitPlanMode
    GetGoal SetGoalBudget Skill TaskList TaskOutput TaskStop TodoList UpdateGoal
  `),
};

/** Hooks get no more of a tool's output than this, and a new output replaces all of it. */
const MAX_OUTPUT_SHOWN = 2000;
const REST_DROPPED = "\n[nxthooks] A hook changed this output, and the rest of it was dropped.";

function withCommonKeys(raw: JsonObject): JsonObject {
  const { agent_id, tool_output, ...rest } = raw;
  return {
    ...rest,
    ...defined({
      agent_id: agent_id === "main" ? undefined : agent_id,
      agent_type: raw.agent_name,
      prompt: Array.isArray(raw.prompt) ? textIn(raw.prompt) : undefined,
      tool_use_id: raw.tool_call_id,
      tool_response: tool_output,
      error: objectOf(raw.error).message,
      last_assistant_message: textOf(raw.response_text, raw.response),
      message: raw.body,
    }),
  };
}

function newOutput(output: unknown, raw: JsonObject): string | undefined {
  if (output === undefined) return undefined;
  const wasCut = outputText(raw.tool_output).length >= MAX_OUTPUT_SHOWN;
  return replacementText(output) + (wasCut ? REST_DROPPED : "");
}

export default {
  id: "kimi",
  title: "Kimi Code",
  known: { how: "live", version: "2.12.0" },
  timeoutSeconds: 600,
  events: {
    session_start: { native: "SessionStart", can: ["context"] },
    session_end: { native: "SessionEnd", can: [], note: "not in headless runs" },
    prompt_submit: { native: "UserPromptSubmit", can: ["block", "context"] },
    before_tool: { native: "PreToolUse", can: ["block", "rewrite"] },
    permission_request: { native: "PermissionRequest", can: [] },
    after_tool: {
      native: "PostToolUse",
      can: ["replace", "context"],
      note: "hooks see only the first 2,000 characters of the output",
    },
    after_tool_failure: {
      native: "PostToolUseFailure",
      can: [],
      note: "also for a call that a hook refused",
    },
    before_compact: { native: "PreCompact", can: [] },
    after_compact: { native: "PostCompact", can: [] },
    subagent_start: { native: "SubagentStart", can: [] },
    subagent_stop: { native: "SubagentStop", can: [] },
    stop: {
      native: "Stop",
      can: ["block"],
      note: "goes on once at most, and a headless run may end before it",
    },
    notification: {
      native: "Notification",
      can: [],
      unproven: ["event"],
      note: "only when a background task ends",
    },
  },
  ownEvents: [
    "PermissionResult",
    "UserPromptQueued",
    "TurnStarted",
    "StopFailure",
    "Interrupt",
    "SessionHeartbeat",
    "TaskStarted",
    "PostToolBatch",
    "CwdChanged",
  ],
  tools,
  validateSettings: () => import("./validate_settings.ts"),

  decode(raw, event, machine) {
    const payload = withCommonKeys(raw);
    // A subagent's task is announced as a prompt, and its end as a stop too.
    const isSubagentTurn = (event === "prompt_submit" || event === "stop") && "agent_id" in payload;
    return {
      ...decodeCommon(payload, { event, machine, raw, tools }),
      ignore: isSubagentTurn,
    };
  },

  // Every refusal is a `permissionDecision`: a `decision` at the top is ignored.
  encode({ decision, reason, args, output, context }, { event, raw }) {
    const hookSpecificOutput = defined({
      ...decision === "block" && { permissionDecision: "deny", permissionDecisionReason: reason },
      updatedInput: args,
      updatedToolOutput: newOutput(output, raw),
      [event === "after_tool" ? "appendToolOutput" : "additionalContext"]: context,
    });
    return hookSpecificOutput ? jsonReply({ hookSpecificOutput }) : SILENCE;
  },

  setup(machine) {
    const root = machine.pathFrom("KIMI_CODE_HOME") ?? `${machine.home}/.kimi-code`;
    const file = `${root}/config.toml`;
    return {
      presence: { programs: ["kimi"], files: [file, `${root}/device_id`, `${root}/sessions`] },
      wiring: {
        kind: "stanzas",
        file,
        syntax: "toml",
        acceptsByteOrderMark: true,
        windowsShell: "cmd",
        list: () => ["hooks"],
        eventKey: "event",
        entry: ({ native, command, timeoutSeconds }) => ({
          event: native,
          command,
          timeout: timeoutSeconds,
        }),
      },
      shellPayload: shellPayload("Bash"),
    };
  },
} satisfies Harness;
