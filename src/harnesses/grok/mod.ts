import { type JsonObject, objectOf, textOf } from "../../core/json.ts";
import { replacementText } from "../../core/output.ts";
import type { ToolTable } from "../../core/tools.ts";
import { attempt, readText } from "../../system/files.ts";
import type { Harness } from "../harness.ts";
import type { OffSwitch } from "../setup.ts";
import {
  decodeCommon,
  defined,
  directoryOf,
  encodeCommon,
  GROUPS_UNDER_HOOKS,
  mcpPartsOf,
  pickKeys,
  shellPayload,
  unchanged,
  withMcp,
} from "../shared/common.ts";
import { readResult, type Result } from "./results.ts";

const shell = { ...pickKeys("Bash", "command"), dialect: "native" } as const;
const tools: ToolTable = {
  run_terminal_command: shell,
  monitor: shell,
  read_file: { as: "Read", keys: { file_path: "target_file", offset: "offset", limit: "limit" } },
  write: { as: "Write" },
  search_replace: { as: "Edit" },
  grep: { as: "Grep" },
  web_fetch: { as: "WebFetch" },
  web_search: { as: "WebSearch" },
  spawn_subagent: { as: "Agent" },
  ...unchanged(`
    ask_user_question enter_plan_mode exit_plan_mode get_command_or_subagent_output image_edit
    image_gen image_to_video kill_command_or_subagent list_dir reference_to_video scheduler_create
    scheduler_delete scheduler_list search_tool send_feedback todo_write use_tool workflow
  `),
};

const CUT_INPUT = "Grok shows hooks only the first 128 KiB of a call. Split it into smaller ones";

function resultOf(raw: JsonObject): Result | undefined {
  if (raw.tool_response === undefined) return undefined;
  return readResult(raw.tool_response, mcpPartsOf(raw.tool_name) !== undefined);
}

/** An MCP call keeps the wrapper of `use_tool`, through which the model made it. */
function isWrapped({ tool_name, tool_input }: JsonObject): boolean {
  return tool_name !== undefined && objectOf(tool_input).tool_name === tool_name;
}

/** Grok gives its main keys in both spellings, and the others in camel case only. */
function withCommonKeys(raw: JsonObject): JsonObject {
  const { toolName: _name, toolInput: _input, toolResult: _result, ...rest } = raw;
  return {
    ...rest,
    ...defined({
      tool_input: isWrapped(raw) ? objectOf(raw.tool_input).tool_input : undefined,
      source: raw.source === "new" ? "startup" : undefined,
      // A subagent has a session of its own, and no event in it names the parent's.
      agent_id: raw.subagentType === undefined ? undefined : raw.subagentId ?? raw.session_id,
      agent_type: raw.subagentType,
      stop_hook_active: raw.stopHookActive,
      last_assistant_message: raw.lastAssistantMessage,
      trigger: textOf(raw.hook_event_name).endsWith("Compact") ? raw.source : undefined,
      notification_type: raw.notificationType,
    }),
  };
}

function isFalseAlarm(raw: JsonObject, event: string): boolean {
  if (event === "stop") return raw.reason === "shutdown" || raw.reason === "channel_closed";
  return (event === "prompt_submit" || event === "session_end") && raw.subagentType !== undefined;
}

function managedOnlySwitches(root: string): OffSwitch[] {
  const files = [root, "/etc/grok"].flatMap((folder) => [
    `${folder}/requirements.toml`,
    `${folder}/managed_config.toml`,
  ]);
  return files.flatMap((file) =>
    ["allow_managed_hooks_only", "allowManagedHooksOnly"]
      .map((key): OffSwitch => ({ file, syntax: "toml", key: [key], offWhen: true }))
  );
}

export default {
  id: "grok",
  title: "Grok Build",
  known: { how: "live", version: "1.0.41" },
  timeoutSeconds: 600,
  events: {
    session_start: { native: "SessionStart", can: [] },
    session_end: { native: "SessionEnd", can: [], timeoutSeconds: 60 },
    prompt_submit: { native: "UserPromptSubmit", can: ["block"] },
    before_tool: {
      native: "PreToolUse",
      can: ["block", "ask", "rewrite", "context"],
      note: "a call over 128 KiB reaches hooks cut short, so any guard refuses it",
    },
    permission_request: { gap: "no such event" },
    after_tool: {
      native: "PostToolUse",
      can: ["replace", "context"],
      note: "only the output of a command, a read, a search or an MCP tool can be replaced",
    },
    after_tool_failure: {
      native: "PostToolUseFailure",
      can: ["replace", "context"],
      note: "only a failed command's output can be replaced",
    },
    before_compact: { native: "PreCompact", can: [] },
    after_compact: { native: "PostCompact", can: [] },
    subagent_start: { native: "SubagentStart", can: [] },
    subagent_stop: { native: "SubagentStop", can: ["block"] },
    stop: { native: "Stop", can: ["block"] },
    notification: { native: "Notification", can: [] },
  },
  ownEvents: ["PermissionDenied", "StopFailure", "StopCancelled"],
  tools,

  decode(raw, wired, machine) {
    const result = resultOf(raw);
    const failed = wired === "after_tool" && result?.failed === true;
    const event = failed ? "after_tool_failure" : wired;
    const payload = { ...withCommonKeys(raw), ...failed && { error: result.text } };
    const known = withMcp(tools, raw.tool_name, mcpPartsOf(raw.tool_name));
    const call = decodeCommon(payload, { event, machine, raw, tools: known });
    const isCut = event === "before_tool" && raw.toolInputTruncated === true;
    return {
      ...call,
      output: result?.text ?? call.output,
      startDirectory: directoryOf(raw.workspaceRoot, machine),
      incomplete: isCut ? CUT_INPUT : undefined,
      cannot: [
        // With --always-approve, Grok answers a hook's question by itself.
        ...raw.permissionMode === "bypassPermissions" ? ["ask" as const] : [],
        ...result?.withText ? [] : ["replace" as const],
        ...isWrapped(raw) ? ["rewrite" as const] : [],
      ],
      ignore: isFalseAlarm(raw, event),
    };
  },

  encode(verdict, call) {
    const { decision, reason, context } = verdict;
    // Grok drops the context of a call that is refused.
    if (decision === "block" && context) {
      return encodeCommon({ ...verdict, reason: `${reason}\n\n${context}`, context: "" }, call);
    }
    if (verdict.output === undefined && call.event !== "after_tool_failure") {
      return encodeCommon(verdict, call);
    }
    const result = resultOf(call.raw);
    const text = verdict.output === undefined ? undefined : replacementText(verdict.output);
    // A failed command comes as PostToolUse, and the answer must name the event that came.
    const event = result ? "after_tool" : call.event;
    const specific = { updatedToolOutput: text && result?.withText?.(text) };
    return encodeCommon(verdict, { ...call, event }, { specific });
  },

  setup(machine) {
    const root = machine.pathFrom("GROK_HOME") ?? `${machine.home}/.grok`;
    const disabled = `${root}/disabled-hooks`;
    const isDisabled = textOf(attempt(() => readText(disabled))).includes("global/nxthooks:");
    return {
      presence: {
        programs: ["grok"],
        files: ["config.toml", "agent_id", "sessions"].map((name) => `${root}/${name}`),
      },
      wiring: {
        ...GROUPS_UNDER_HOOKS,
        file: `${root}/hooks/nxthooks.json`,
        syntax: "json",
        windowsShell: "powershell",
      },
      warnings: isDisabled ? [`switched off in ${disabled}, which /hooks in Grok writes`] : [],
      consentFile: disabled,
      offSwitches: managedOnlySwitches(root),
      shellPayload: shellPayload("run_terminal_command"),
    };
  },
} satisfies Harness;
