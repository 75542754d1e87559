import { objectOf, textOf } from "../core/json.ts";
import { outputText } from "../core/output.ts";
import type { ToolTable } from "../core/tools.ts";
import type { Harness } from "./harness.ts";
import {
  decodeCommon,
  encodeCommon,
  GROUPS_UNDER_HOOKS,
  outputWithContext,
  pickKeys,
  shellPayload,
  unchanged,
} from "./shared/common.ts";
import { systemSettingsFile } from "./shared/system_settings.ts";

const shell = { ...pickKeys("Bash", "command"), directory: "directory" };
const tools: ToolTable = {
  run_shell_command: shell,
  monitor: shell,
  read_file: { as: "Read" },
  write_file: { as: "Write" },
  edit: { as: "Edit" },
  notebook_edit: { as: "NotebookEdit" },
  grep_search: { as: "Grep" },
  glob: { as: "Glob" },
  web_fetch: { as: "WebFetch" },
  agent: { as: "Agent" },
  ...unchanged(`
    ask_user_question exit_plan_mode get_goal list_agents list_directory skill todo_write
    tool_search update_goal
  `),
};

const SYSTEM = {
  variable: "QWEN_CODE_SYSTEM_SETTINGS_PATH",
  folder: "qwen-code",
  macFolder: "QwenCode",
};

export default {
  id: "qwen",
  title: "Qwen Code",
  known: { how: "live", version: "0.24.4" },
  timeoutSeconds: 600,
  events: {
    session_start: { native: "SessionStart", can: ["context"] },
    session_end: { native: "SessionEnd", can: [], note: "not in headless runs" },
    prompt_submit: { native: "UserPromptSubmit", can: ["block", "context"] },
    before_tool: {
      native: "PreToolUse",
      can: ["block", "ask"],
      note: "comes after the user's approval",
    },
    permission_request: { native: "PermissionRequest", can: ["block", "approve"] },
    after_tool: {
      native: "PostToolUse",
      can: ["replace", "context"],
      note: "a failed call's output cannot be replaced; the user hears of a credential in it",
    },
    after_tool_failure: { native: "PostToolUseFailure", can: ["context"] },
    before_compact: { native: "PreCompact", can: [] },
    after_compact: { native: "PostCompact", can: [] },
    // Context here reaches only an agent whose own prompt asks for it.
    subagent_start: { native: "SubagentStart", can: [] },
    subagent_stop: { native: "SubagentStop", can: ["block"] },
    stop: { native: "Stop", can: ["block", "message"] },
    notification: { native: "Notification", can: [] },
  },
  ownEvents: [
    "StopFailure",
    "PostToolBatch",
    "UserPromptExpansion",
    "PermissionDenied",
    "MessageDisplay",
    "SessionDelete",
    "TodoCreated",
    "TodoCompleted",
    "InstructionsLoaded",
  ],
  tools,

  decode(payload, event, machine) {
    // Every tool result is announced as an empty prompt, and every headless start as a sign-in.
    const falseAlarm = (event === "prompt_submit" && !textOf(payload.prompt)) ||
      (event === "notification" && payload.notification_type === "auth_success");
    return {
      ...decodeCommon(payload, { event, machine, tools }),
      ...(event === "after_tool" &&
        { output: outputText(objectOf(payload.tool_response).llmContent) }),
      startDirectory: machine.pathFrom("QWEN_PROJECT_DIR"),
      ignore: falseAlarm,
    };
  },

  // After a tool, `continue: false` ends nothing: its reason takes the place of the output.
  encode: (verdict, call) =>
    verdict.output === undefined ? encodeCommon(verdict, call) : encodeCommon(verdict, call, {
      top: {
        continue: false,
        stopReason: outputWithContext(verdict),
        hookSpecificOutput: undefined,
      },
    }),

  setup(machine) {
    const root = machine.pathFrom("QWEN_HOME") ?? `${machine.home}/.qwen`;
    const settings = { file: `${root}/settings.json`, syntax: "jsonc" } as const;
    // Left alone, the shell on Windows depends on where Qwen was started.
    const chosen = machine.os === "windows" && { shell: "powershell" };
    return {
      presence: {
        programs: ["qwen"],
        files: [settings.file, `${root}/installation_id`, `${root}/output-language.md`],
      },
      wiring: {
        ...GROUPS_UNDER_HOOKS,
        ...settings,
        acceptsByteOrderMark: true,
        windowsShell: "powershell",
        // Older releases read any timeout as milliseconds, and newer ones any from 1000 up.
        entry: ({ command, timeoutSeconds }) => ({
          hooks: [{ type: "command", command, timeout: timeoutSeconds * 1000, ...chosen }],
        }),
      },
      offSwitches: [settings.file, ".qwen/settings.json", systemSettingsFile(SYSTEM, machine)]
        .map((file) => ({ ...settings, file, key: ["disableAllHooks"], offWhen: true })),
      shellPayload: shellPayload("run_shell_command"),
    };
  },
} satisfies Harness;
