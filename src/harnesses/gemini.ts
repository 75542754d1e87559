import { type JsonObject, objectOf, parseJson, textOf } from "../core/json.ts";
import { outputText } from "../core/output.ts";
import { dirname, isInside } from "../core/paths.ts";
import type { ToolSpec, ToolTable } from "../core/tools.ts";
import type { Verdict } from "../core/verdict.ts";
import { attempt, readText, realPath } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { type Harness, jsonReply } from "./harness.ts";
import {
  decodeCommon,
  defined,
  directoryOf,
  GROUPS_UNDER_HOOKS,
  outputWithContext,
  pickKeys,
  shellPayload,
  unchanged,
  withMcp,
} from "./shared/common.ts";
import { systemSettingsFile } from "./shared/system_settings.ts";

/** Gemini fetches each word of the prompt that is a URL. */
const fetching: ToolSpec = ({ url, prompt }) => {
  const urls = textOf(prompt).split(/\s+/).filter((word) => word.includes("://"));
  return url || urls.length === 0
    ? { as: "WebFetch" }
    : urls.map((url) => ({ name: "WebFetch", input: { url, prompt } }));
};

const tools: ToolTable = {
  run_shell_command: { ...pickKeys("Bash", "command"), directory: "dir_path" },
  read_file: pickKeys("Read", "file_path"),
  write_file: pickKeys("Write", "file_path", "content"),
  replace: {
    as: "Edit",
    keys: {
      file_path: "file_path",
      old_string: "old_string",
      new_string: "new_string",
      replace_all: "allow_multiple",
    },
  },
  grep_search: {
    as: "Grep",
    keys: { pattern: "pattern", path: "dir_path", glob: "include_pattern" },
  },
  glob: { as: "Glob", keys: { pattern: "pattern", path: "dir_path" } },
  web_fetch: fetching,
  invoke_agent: { as: "Agent", keys: { prompt: "prompt", subagent_type: "agent_name" } },
  ...unchanged(`
    activate_skill ask_user enter_plan_mode exit_plan_mode google_web_search
    list_background_processes list_directory read_background_output update_topic write_todos
  `),
};

/** Without a name, Gemini shows the whole command line beside each message. */
const NAME = "nxthooks";

/** A command's exit code is only a line of the report that follows its output. */
const FAILED_COMMAND =
  /\nExit Code: -?[1-9]\d*(\n(Signal|Background PIDs|Process Group PGID): .*)*(\n<\/\w+>)?$/;

/**
 * Headless, our own context from the session's start comes back at the head of the first prompt.
 */
const OWN_CONTEXT = /^<hook_context>.*?<\/hook_context>\s*/s;

function errorOf({ tool_name, tool_response }: JsonObject, output: string): string | undefined {
  const { error } = objectOf(tool_response);
  if (error) return textOf(objectOf(error).message, output);
  return tool_name === "run_shell_command" && FAILED_COMMAND.test(output.slice(-1000))
    ? output
    : undefined;
}

/**
 * Gemini shows a message in place of the reason for a block or a halt, so the message must hold
 * that too.
 */
function shownText({ message, reason, halt }: Verdict): string | undefined {
  return message ? [halt ?? reason, message].filter(Boolean).join("\n") : undefined;
}

const SYSTEM = {
  variable: "GEMINI_CLI_SYSTEM_SETTINGS_PATH",
  folder: "gemini-cli",
  macFolder: "GeminiCli",
};

/** In a folder that the user distrusts, no hook runs. The longest rule that covers it decides. */
function distrustOf(project: string, root: string, machine: Machine): string[] {
  if (machine.env("GEMINI_CLI_TRUST_WORKSPACE") === "true") return [];
  const file = machine.pathFrom("GEMINI_CLI_TRUSTED_FOLDERS_PATH") ?? `${root}/trustedFolders.json`;
  const rules = Object.entries(objectOf(parseJson(attempt(() => readText(file)))));
  const deciding = rules.sort(([a], [b]) => b.length - a.length).find(([path, level]) => {
    const named = directoryOf(path, machine);
    return isInside(realPath(project), realPath(level === "TRUST_PARENT" ? dirname(named) : named));
  });
  const isDistrusted = deciding?.[1] === "DO_NOT_TRUST";
  return isDistrusted ? [`it runs no hook in ${project}, which ${file} does not trust`] : [];
}

export default {
  id: "gemini",
  title: "Gemini CLI",
  known: { how: "live", version: "0.72.0" },
  timeoutSeconds: 600,
  events: {
    session_start: { native: "SessionStart", can: ["context", "message"] },
    session_end: { native: "SessionEnd", can: [] },
    prompt_submit: { native: "BeforeAgent", can: ["block", "context", "message"] },
    // An ask would hang a headless run, and no payload says whether a run is one.
    before_tool: {
      native: "BeforeTool",
      can: ["block", "rewrite", "halt", "message"],
      note: "no hook runs in a folder that is not trusted",
    },
    permission_request: { gap: "no such event" },
    after_tool: { native: "AfterTool", can: ["replace", "context", "halt", "message"] },
    after_tool_failure: { native: "AfterTool", can: ["replace", "context", "message"] },
    before_compact: { native: "PreCompress", can: [], note: "manual compaction only" },
    after_compact: { gap: "no such event" },
    subagent_start: { gap: "no such event" },
    subagent_stop: { gap: "no such event" },
    stop: { native: "AfterAgent", can: ["block", "message"] },
    notification: { native: "Notification", can: [] },
  },
  ownEvents: ["BeforeModel", "AfterModel", "BeforeToolSelection"],
  tools,

  decode(raw, wired, machine) {
    const output = raw.tool_response
      ? outputText(objectOf(raw.tool_response).llmContent)
      : undefined;
    const error = wired === "after_tool" ? errorOf(raw, output ?? "") : undefined;
    const event = error === undefined ? wired : "after_tool_failure";
    const { server_name, tool_name } = objectOf(raw.mcp_context);
    const payload = {
      ...raw,
      ...defined({ error, last_assistant_message: raw.prompt_response }),
      ...(raw.notification_type === "ToolPermission" && { notification_type: "permission_prompt" }),
      prompt: textOf(raw.prompt).replace(OWN_CONTEXT, ""),
    };
    return {
      ...decodeCommon(payload, {
        event,
        machine,
        raw,
        tools: withMcp(tools, raw.tool_name, [server_name, tool_name]),
      }),
      startDirectory: machine.pathFrom("GEMINI_PROJECT_DIR"),
      output: error ?? output,
      // "auto" comes before every model request, whether or not anything is compacted.
      ignore: event === "before_compact" && raw.trigger !== "manual",
    };
  },

  // Never silence: Gemini then reads stderr as the answer.
  encode: (verdict) =>
    jsonReply({
      ...(verdict.decision === "block" && { decision: "block", reason: verdict.reason }),
      // A denial after a tool gives the model its reason in place of the output.
      ...(verdict.output !== undefined && { decision: "deny", reason: outputWithContext(verdict) }),
      ...(verdict.halt !== undefined && { continue: false, stopReason: verdict.halt }),
      systemMessage: shownText(verdict),
      hookSpecificOutput: defined({
        tool_input: verdict.args,
        additionalContext: verdict.output === undefined ? verdict.context : undefined,
      }),
    }),

  setup(machine) {
    const root = `${machine.pathFrom("GEMINI_CLI_HOME") ?? machine.home}/.gemini`;
    const settings = { file: `${root}/settings.json`, syntax: "jsonc" } as const;
    return {
      // The folder itself proves nothing: Antigravity lives in it too.
      presence: {
        programs: ["gemini"],
        files: [settings.file, `${root}/installation_id`, `${root}/projects.json`],
      },
      wiring: {
        ...GROUPS_UNDER_HOOKS,
        ...settings,
        windowsShell: "powershell",
        entry: ({ command, timeoutSeconds }) => ({
          hooks: [{ type: "command", name: NAME, command, timeout: timeoutSeconds * 1000 }],
        }),
      },
      offSwitches: [settings.file, ".gemini/settings.json", systemSettingsFile(SYSTEM, machine)]
        .flatMap((file) => [
          { ...settings, file, key: ["hooksConfig", "enabled"], offWhen: false },
          { ...settings, file, key: ["hooksConfig", "disabled"], offWhen: NAME },
        ]),
      warningsIn: (project) => distrustOf(project, root, machine),
      blocksOnFailure: true,
      shellPayload: shellPayload("run_shell_command"),
    };
  },
} satisfies Harness;
