import type { Call } from "../../core/call.ts";
import { isObject, type JsonObject, listOf, objectOf, textOf } from "../../core/json.ts";
import { outputText } from "../../core/output.ts";
import type { ToolTable } from "../../core/tools.ts";
import {
  decodeCommon,
  encodeCommon,
  GROUPS_UNDER_HOOKS,
  shellPayload,
  unchanged,
} from "../shared/common.ts";
import type { Harness } from "../harness.ts";
import type { OffSwitch } from "../setup.ts";
import { olderRefusal, strangerFacts } from "./strangers.ts";

const tools: ToolTable = {
  PowerShell: { as: "Bash" },
  // It watches either a command or a WebSocket.
  Monitor: ({ command }) => ({ as: command === undefined ? "Monitor" : "Bash" }),
  Task: { as: "Agent" },
  MultiEdit: ({ file_path, edits }) =>
    listOf(edits).map((edit) => ({ name: "Edit", input: { file_path, ...objectOf(edit) } })),
  ...unchanged(`
    AskUserQuestion BashOutput CronCreate CronDelete CronList EnterPlanMode EnterWorktree
    ExitPlanMode ExitWorktree KillShell ListAgents ListMcpResourcesTool LSP ReadMcpResourceTool
    ReportFindings ScheduleWakeup SendMessage Skill SlashCommand StructuredOutput TaskCreate
    TaskGet TaskList TaskOutput TaskStop TaskUpdate ToolSearch Workflow
  `),
};

/** Claude Code ignores a new output unless it has the shape of the tool's own. Undefined where text has no place. */
function reshape(response: unknown, text: string): unknown {
  const blocks = [{ type: "text", text }];
  if (!isObject(response)) return Array.isArray(response) ? blocks : text;
  if ("stdout" in response) return { ...response, stdout: text, stderr: "" };
  const file = objectOf(response.file);
  if ("content" in file) return { ...response, file: { ...file, content: text } };
  if (typeof response.result === "string") return { ...response, result: text };
  // A Write's `content` is the file, which the model is not shown.
  if (!("content" in response) || "filePath" in response) return undefined;
  return { ...response, content: Array.isArray(response.content) ? blocks : text };
}

function newOutput(output: unknown, { raw }: Call): JsonObject {
  if (output === undefined) return {};
  const sameShape = isObject(output) &&
    Object.keys(objectOf(raw.tool_response)).every((key) => key in output);
  return { updatedToolOutput: sameShape ? output : reshape(raw.tool_response, outputText(output)) };
}

const MANAGED_FOLDERS = {
  linux: "/etc/claude-code",
  darwin: "/Library/Application Support/ClaudeCode",
  windows: "C:/Program Files/ClaudeCode",
};

function switchesIn(file: string): OffSwitch[] {
  return [
    { file, syntax: "json", key: ["disableAllHooks"], offWhen: true },
    { file, syntax: "json", key: ["env", "CLAUDE_CODE_SIMPLE"], offWhen: "1" },
    // Its hooks inherit these variables, and so do we.
    { file, syntax: "json", key: ["env", "NXTHOOKS_POLICY"], offWhen: "off" },
  ];
}

export default {
  id: "claude-code",
  title: "Claude Code",
  known: { how: "live", version: "2.1.358" },
  timeoutSeconds: 600,
  events: {
    session_start: { native: "SessionStart", can: ["context", "message"] },
    session_end: { native: "SessionEnd", can: [] },
    prompt_submit: {
      native: "UserPromptSubmit",
      can: ["block", "context", "halt", "message"],
      note: "also when a background task reports back",
    },
    before_tool: {
      native: "PreToolUse",
      can: ["block", "ask", "approve", "rewrite", "context", "halt", "message"],
    },
    permission_request: { native: "PermissionRequest", can: ["block", "approve"] },
    after_tool: { native: "PostToolUse", can: ["replace", "context", "halt", "message"] },
    after_tool_failure: { native: "PostToolUseFailure", can: ["context", "message"] },
    before_compact: { native: "PreCompact", can: ["block"] },
    after_compact: { native: "PostCompact", can: [] },
    subagent_start: { native: "SubagentStart", can: ["context"] },
    subagent_stop: { native: "SubagentStop", can: ["block"] },
    // Context here would make the turn go on, so it waits for the next prompt.
    stop: { native: "Stop", can: ["block", "message"] },
    notification: { native: "Notification", can: [] },
  },
  // WorktreeCreate is left out: a hook on it replaces Claude Code's own way of making a worktree.
  ownEvents: [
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
    "WorktreeRemove",
    "PreModelSwitch",
    "PostModelSwitch",
  ],
  tools,
  validateSettings: () => import("./validate_settings.ts"),
  dialect: () => import("./dialect.ts"),
  transcripts: () => import("./transcripts.ts"),

  decode(payload, event, machine) {
    const stranger = strangerFacts(payload, machine);
    const placed = stranger?.cwd ? { cwd: stranger.cwd, ...payload } : payload;
    const call = decodeCommon(placed, { event, machine, tools, raw: payload });
    return {
      ...call,
      startDirectory: machine.pathFrom("CLAUDE_PROJECT_DIR"),
      unknownCaller: stranger?.unknownCaller,
      cannot: stranger?.cannot ??
        (reshape(payload.tool_response, "") === undefined ? ["replace"] : []),
      // Compaction fires SubagentStop too, with no agent type.
      ignore: event === "subagent_stop" && !textOf(payload.agent_type) || undefined,
    };
  },

  encode: (verdict, call) =>
    encodeCommon(verdict, call, {
      top: olderRefusal(verdict, call),
      specific: newOutput(verdict.output, call),
    }),

  setup(machine) {
    const moved = machine.pathFrom("CLAUDE_CONFIG_DIR");
    const file = `${moved ?? `${machine.home}/.claude`}/settings.json`;
    const managed = `${MANAGED_FOLDERS[machine.os]}/managed-settings.json`;
    return {
      presence: { programs: ["claude"], files: [file, `${moved ?? machine.home}/.claude.json`] },
      wiring: {
        ...GROUPS_UNDER_HOOKS,
        file,
        syntax: "json",
        acceptsByteOrderMark: true,
        windowsShell: "bash",
      },
      offSwitches: [
        ...[file, ".claude/settings.json", ".claude/settings.local.json", managed].flatMap(
          switchesIn,
        ),
        { file: managed, syntax: "json", key: ["allowManagedHooksOnly"], offWhen: true },
      ],
      shellPayload: shellPayload("Bash"),
    };
  },
} satisfies Harness;
