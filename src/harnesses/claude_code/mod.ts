import type { Call } from "../../core/call.ts";
import { isObject, listOf, objectOf, textOf } from "../../core/json.ts";
import { outputText } from "../../core/output.ts";
import type { ToolTable } from "../../core/tools.ts";
import type { Verdict } from "../../core/verdict.ts";
import type { Harness } from "../harness.ts";
import { type OffSwitch, SWITCHED_ON } from "../setup.ts";
import {
  decodeCommon,
  encodeCommon,
  GROUPS_UNDER_HOOKS,
  shellPayload,
  unchanged,
} from "../shared/common.ts";
import { configFolder, managedFolder } from "./folders.ts";
import { olderRefusal, strangerFacts } from "./strangers.ts";

const tools: ToolTable = {
  PowerShell: { as: "Bash" },
  // It watches either a command or a WebSocket.
  Monitor: ({ command }) => ({ as: command === undefined ? "Monitor" : "Bash", dialect: "bash" }),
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

/** The result of a Write or an Edit holds the file, and the model is shown none of it. */
function isReceipt(response: unknown): boolean {
  return "filePath" in objectOf(response);
}

/** Claude Code ignores a new output of another shape. Undefined where text has no place. */
function reshape(response: unknown, text: string): unknown {
  const blocks = [{ type: "text", text }];
  if (!isObject(response)) return Array.isArray(response) ? blocks : text;
  if ("stdout" in response) return { ...response, stdout: text, stderr: "" };
  const file = objectOf(response.file);
  if ("content" in file) return { ...response, file: { ...file, content: text } };
  if (typeof response.result === "string") return { ...response, result: text };
  if (!("content" in response)) return undefined;
  return { ...response, content: Array.isArray(response.content) ? blocks : text };
}

function hasSameShape(output: unknown, response: unknown): boolean {
  if (Array.isArray(response)) {
    return Array.isArray(output) && output.every((block) => textOf(objectOf(block).type) !== "");
  }
  return isObject(output) && Object.keys(objectOf(response)).every((key) => key in output);
}

const UNFIT_OUTPUT = "[nxthooks] A hook's new output for this tool was not used: " +
  "Claude Code takes it only in the shape of the tool's own tool_response.";

/** The verdict with its new output in a shape that Claude Code takes, or a message in its place. */
function withFittingOutput(verdict: Verdict, { raw }: Call): Verdict {
  if (verdict.output === undefined || hasSameShape(verdict.output, raw.tool_response)) {
    return verdict;
  }
  const output = reshape(raw.tool_response, outputText(verdict.output));
  if (output !== undefined) return { ...verdict, output };
  return { ...verdict, output, message: [verdict.message, UNFIT_OUTPUT].join("\n").trim() };
}

/** What turns our hooks off in the user's settings and in a project's. */
function switchesIn(file: string): OffSwitch[] {
  return [
    { file, syntax: "json", key: ["disableAllHooks"], offWhen: true, sparesManaged: true },
    { file, syntax: "json", key: ["env", "CLAUDE_CODE_SIMPLE"], offWhen: SWITCHED_ON },
    // Its hooks inherit these variables, and so do we.
    { file, syntax: "json", key: ["env", "NXTHOOKS_POLICY"], offWhen: "off" },
  ];
}

/** Safe mode counts only in the user's own files. */
function safeModeIn(file: string): OffSwitch {
  const key = ["env", "CLAUDE_CODE_SAFE_MODE"];
  return { file, syntax: "json", key, offWhen: SWITCHED_ON, sparesManaged: true };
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
    after_tool: {
      native: "PostToolUse",
      can: ["replace", "context", "halt", "message"],
      note: "a failed call's output cannot be replaced; the user hears of a credential in it",
    },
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
  policy: () => import("./policy.ts"),
  validateSettings: () => import("./validate_settings.ts"),
  dialect: () => import("./dialect.ts"),
  importer: () => import("./importer.ts"),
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
        (isReceipt(payload.tool_response) ? ["replace"] : []),
      // Compaction fires SubagentStop too, with no agent type.
      ignore: event === "subagent_stop" && !textOf(payload.agent_type),
    };
  },

  encode(given, call) {
    const verdict = withFittingOutput(given, call);
    return encodeCommon(verdict, call, {
      top: olderRefusal(verdict, call),
      specific: { updatedToolOutput: verdict.output },
    });
  },

  setup(machine) {
    const file = `${configFolder(machine)}/settings.json`;
    const state = `${machine.pathFrom("CLAUDE_CONFIG_DIR") ?? machine.home}/.claude.json`;
    return {
      presence: { programs: ["claude"], files: [file, state] },
      wiring: {
        ...GROUPS_UNDER_HOOKS,
        file,
        syntax: "json",
        acceptsByteOrderMark: true,
        windowsShell: "bash",
        // Cursor runs these entries too, and may block a call on no output.
        fallbackAnswer: "{}",
      },
      shimPrefix: "cc",
      offSwitches: [
        ...[file, ".claude/settings.json", ".claude/settings.local.json"].flatMap(switchesIn),
        ...[file, state].map(safeModeIn),
      ],
      policyPaths: [managedFolder(machine), `${configFolder(machine)}/remote-settings.json`],
      shellPayload: shellPayload("Bash"),
    };
  },
} satisfies Harness;
