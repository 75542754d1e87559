import { isStop } from "../core/events.ts";
import { objectOf, textOf } from "../core/json.ts";
import { splitPatch, type ToolTable } from "../core/tools.ts";
import { attempt, stat } from "../system/files.ts";
import type { Harness } from "./harness.ts";
import {
  decodeCommon,
  encodeCommon,
  GROUPS_UNDER_HOOKS,
  pickKeys,
  shellPayload,
  unchanged,
  veto,
  withMcp,
} from "./shared/common.ts";

const tools: ToolTable = {
  Execute: pickKeys("Bash", "command"),
  Create: { as: "Write" },
  Edit: {
    as: "Edit",
    keys: {
      file_path: "file_path",
      old_string: "old_str",
      new_string: "new_str",
      replace_all: "change_all",
    },
  },
  ApplyPatch: ({ input }, whole) => splitPatch(input ?? whole),
  Glob: { as: "Glob", keys: { pattern: "patterns", path: "folder" } },
  FetchUrl: { as: "WebFetch" },
  Task: { as: "Agent" },
  ...unchanged("AskUser ExitSpecMode LS Skill"),
};

export default {
  id: "droid",
  title: "Factory Droid",
  known: { how: "live", version: "0.225.2" },
  timeoutSeconds: 600,
  events: {
    session_start: { native: "SessionStart", can: ["context"] },
    session_end: { native: "SessionEnd", can: [] },
    prompt_submit: {
      native: "UserPromptSubmit",
      can: ["block", "context"],
      note: "not for a prompt given to `droid exec` as an argument",
    },
    before_tool: {
      native: "PreToolUse",
      can: ["block", "approve", "rewrite"],
      note: "the terminal interface runs no hook in a folder that is not trusted",
    },
    permission_request: { gap: "no such event" },
    after_tool: { native: "PostToolUse", can: ["context"] },
    after_tool_failure: { gap: "a failed call fires no event" },
    before_compact: { native: "PreCompact", can: ["block"] },
    after_compact: { gap: "no such event" },
    subagent_start: { gap: "no such event" },
    subagent_stop: { native: "SubagentStop", can: [], unproven: ["event"] },
    stop: { native: "Stop", can: ["block"] },
    notification: { native: "Notification", can: [] },
  },
  tools,

  decode(raw, event, machine) {
    const mcp = /^(.+?)___(.+)$/s.exec(textOf(raw.tool_name))?.slice(1);
    const subagent = event === "subagent_stop" &&
      { agent_type: raw.task_name, last_assistant_message: raw.task_result };
    return {
      ...decodeCommon({ ...raw, ...subagent }, {
        event,
        machine,
        raw,
        tools: withMcp(tools, raw.tool_name, mcp),
      }),
      startDirectory: machine.pathFrom("FACTORY_PROJECT_DIR"),
    };
  },

  // New arguments are merged over the old, so none can be taken away.
  takesRewrite: ({ args }, { tool }) =>
    Object.keys(objectOf(tool?.args)).every((key) => key in objectOf(args)),

  encode(verdict, call) {
    // Another hook's "allow" hides a denial in JSON, but not one by exit code.
    return verdict.decision === "block" && !isStop(call.event)
      ? veto(verdict.reason)
      : encodeCommon(verdict, call);
  },

  setup(machine) {
    const root = `${machine.pathFrom("FACTORY_HOME_OVERRIDE") ?? machine.home}/.factory`;
    const settings = `${root}/settings.json`;
    const [current, older] = [`${root}/hooks.json`, `${root}/hooks/hooks.json`];
    const hooksFile = [current, older].find((file) => attempt(() => stat(file))) ?? current;
    return {
      presence: { programs: ["droid"], files: [settings, `${root}/host.json`, `${root}/sessions`] },
      // An event's list in the hooks file hides its list in the settings, so we never start one
      // there.
      wiring: {
        ...GROUPS_UNDER_HOOKS,
        file: settings,
        syntax: "json",
        windowsShell: "cmd",
        overriddenBy: { file: hooksFile, list: (native) => [native] },
      },
      offSwitches: [settings, hooksFile].map((file) => ({
        file,
        syntax: "json",
        key: ["hooksDisabled"],
        offWhen: true,
      })),
      shellPayload: shellPayload("Execute"),
    };
  },
} satisfies Harness;
