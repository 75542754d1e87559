import type { Call } from "../../core/call.ts";
import { type JsonObject, textOf } from "../../core/json.ts";
import { replacementText } from "../../core/output.ts";
import { splitPatch, type ToolTable } from "../../core/tools.ts";
import type { Verdict } from "../../core/verdict.ts";
import type { Harness } from "../harness.ts";
import {
  decodeCommon,
  encodeCommon,
  GROUPS_UNDER_HOOKS,
  shellPayload,
  unchanged,
} from "../shared/common.ts";
import { configFolder, managedFolder } from "./folders.ts";

const agent = { as: "Agent", keys: { prompt: "message" } };
const tools: ToolTable = {
  // It has this name on Windows too, where PowerShell runs it.
  Bash: { as: "Bash", dialect: "native" },
  apply_patch: ({ command }) => splitPatch(command),
  view_image: { as: "Read", keys: { file_path: "path" } },
  spawn_agent: agent,
  collaborationspawn_agent: agent,
  ...unchanged(`
    close_agent list_agent_models list_mcp_resources read_mcp_resource request_user_input
    send_input tool_search update_plan wait_agent web_search
  `),
};

function topKeys({ decision, reason, output }: Verdict, { event }: Call): JsonObject {
  // A block after a tool gives the model its reason in place of the output.
  if (output !== undefined) {
    return { decision: "block", reason: replacementText(output) };
  }
  if (event !== "before_compact" || decision !== "block") return {};
  return { decision: undefined, reason: undefined, continue: false, stopReason: reason };
}

export default {
  id: "codex",
  title: "Codex",
  known: { how: "live", version: "0.177.4" },
  timeoutSeconds: 600,
  events: {
    session_start: { native: "SessionStart", can: ["context", "halt", "message"] },
    session_end: {
      native: "SessionEnd",
      can: [],
      timeoutSeconds: 3,
      note: "not on leaving the terminal, whose session stays open in Codex's background server",
    },
    prompt_submit: { native: "UserPromptSubmit", can: ["block", "context", "halt", "message"] },
    before_tool: {
      native: "PreToolUse",
      can: ["block", "rewrite", "context", "message"],
      note: "text sent to a running process, and hosted tools, are not seen",
    },
    permission_request: { native: "PermissionRequest", can: ["block", "approve", "message"] },
    after_tool: { native: "PostToolUse", can: ["replace", "context", "message"] },
    after_tool_failure: { gap: "a failed command arrives as after_tool, without its exit code" },
    before_compact: { native: "PreCompact", can: ["block", "message"] },
    after_compact: { native: "PostCompact", can: ["message"] },
    subagent_start: { native: "SubagentStart", can: ["context"] },
    subagent_stop: { native: "SubagentStop", can: ["block"] },
    stop: { native: "Stop", can: ["block", "message"] },
    notification: { gap: "no such event" },
  },
  ownEvents: ["Interrupt"],
  tools,
  readsThroughShell: true,
  consent: () => import("./consent.ts"),
  policy: () => import("./policy.ts"),
  validateSettings: () => import("./validate_settings.ts"),
  dialect: () => import("./dialect.ts"),
  importer: () => import("./importer.ts"),
  transcripts: () => import("./transcripts.ts"),

  decode(payload, event, machine) {
    const call = decodeCommon(payload, { event, machine, tools });
    return {
      ...call,
      success: undefined,
      // Some models announce a subagent's task as a prompt.
      ignore: event === "prompt_submit" && textOf(payload.agent_id) !== "",
    };
  },

  // Codex discards a whole answer, a denial included, for one key that it does not expect.
  encode: (verdict, call) =>
    encodeCommon(verdict, call, {
      // "allow" is how a rewrite is marked. It skips no approval.
      specific: verdict.args === undefined ? {} : { permissionDecision: "allow" },
      top: topKeys(verdict, call),
    }),

  setup(machine) {
    const root = configFolder(machine);
    const file = `${root}/hooks.json`;
    return {
      presence: {
        programs: ["codex"],
        files: ["config.toml", "hooks.json", "auth.json"].map((name) => `${root}/${name}`),
      },
      wiring: {
        ...GROUPS_UNDER_HOOKS,
        file,
        syntax: "json",
        allowedKeys: ["hooks", "description"],
        windowsShell: "powershell",
      },
      offSwitches: [`${root}/config.toml`, ".codex/config.toml"].flatMap((file) =>
        ["hooks", "codex_hooks"].map((name) => ({
          file,
          syntax: "toml",
          key: ["features", name],
          offWhen: false,
        }))
      ),
      consentFile: `${root}/config.toml`,
      policyPaths: [managedFolder(machine)],
      shellPayload: shellPayload("Bash"),
    };
  },
} satisfies Harness;
