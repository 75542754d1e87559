import { type EventName, isStop } from "../../core/events.ts";
import { type JsonObject, listOf, parseJson, textOf } from "../../core/json.ts";
import { outputText } from "../../core/output.ts";
import type { ToolTable } from "../../core/tools.ts";
import { type Harness, jsonReply } from "../harness.ts";
import {
  decodeCommon,
  defined,
  directoryOf,
  GROUPS_UNDER_HOOKS,
  pickKeys,
  unchanged,
  withMcp,
} from "../shared/common.ts";
import { isWired } from "../shared/is_wired.ts";
import { likelyDeletion, unpacked } from "../shared/unconfirmed.ts";
import { loadAsCursor } from "./hooks_file.ts";

const tools: ToolTable = {
  Shell: (args) => ({
    ...pickKeys("Bash", "command"),
    directory: args.cwd ? "cwd" : "working_directory",
  }),
  Read: { as: "Read" },
  Write: { as: "Write" },
  Delete: likelyDeletion,
  Task: { as: "Agent" },
  Grep: {
    as: "Grep",
    keys: {
      pattern: "pattern",
      path: ["file_path", "path"],
      glob: "glob",
      output_mode: "output_mode",
    },
  },
  List: { as: "Glob", keys: { path: ["file_path", "path"] } },
  Fetch: { as: "WebFetch" },
  // It saves the resource only where it is given a path. The content is not known beforehand.
  FetchMcpResource: ({ download_path }) =>
    download_path ? [{ name: "Write", input: { file_path: download_path, content: "" } }] : [],
  // WriteShellStdin tells only the length of its text, so no hook can judge it.
  ...unchanged("ComputerUse ListMcpResources ReadLints RecordScreen WriteShellStdin"),
};

const events = {
  session_start: { native: "sessionStart", can: ["context"] },
  session_end: { native: "sessionEnd", can: [] },
  prompt_submit: {
    native: "beforeSubmitPrompt",
    can: ["block", "context"],
    note: "not in headless runs",
  },
  // Only the events that repeat this one for shell and MCP calls obey an ask.
  before_tool: {
    native: "preToolUse",
    can: ["block", "rewrite", "context"],
    note: "only a shell command can be rewritten",
  },
  permission_request: { gap: "no such event" },
  after_tool: {
    native: "postToolUse",
    can: ["replace", "context"],
    note: "only an MCP tool's output can be replaced",
  },
  after_tool_failure: { native: "postToolUseFailure", can: ["context"] },
  before_compact: { native: "preCompact", can: [] },
  after_compact: { gap: "no such event" },
  subagent_start: { native: "subagentStart", can: ["block"] },
  subagent_stop: { native: "subagentStop", can: ["block"] },
  stop: { native: "stop", can: ["block"], note: "not in headless runs" },
  notification: { gap: "no such event" },
} satisfies Harness["events"];

/** It repeats preToolUse for an MCP tool, and is the only event that names the tool's server. */
const BEFORE_MCP = "beforeMCPExecution";

const ownEvents = [
  "beforeShellExecution",
  "beforeReadFile",
  "afterShellExecution",
  "afterMCPExecution",
  "afterFileEdit",
  "afterAgentResponse",
  "afterAgentThought",
  "beforeTabFileRead",
  "afterTabFileEdit",
  "workspaceOpen",
];

function blockKeys(reason: string, event: EventName): JsonObject {
  if (event === "prompt_submit") return { continue: false, user_message: reason };
  if (isStop(event)) return { followup_message: reason };
  // The shell's gate reads the user's message only.
  return { permission: "deny", user_message: reason, agent_message: reason };
}

const cursor: Harness = {
  id: "cursor",
  title: "Cursor",
  known: { how: "documentation" },
  timeoutSeconds: 600,
  events,
  ownEvents,
  alsoWired: [BEFORE_MCP],
  tools,
  validateSettings: () => import("./validate_settings.ts"),

  decode(raw, wired, machine) {
    const namesServer = wired === `cursor:${BEFORE_MCP}`;
    const event = namesServer ? "before_tool" : wired;
    // Our own process starts in ~/.cursor, which must never pass for the project.
    const workspace = textOf(listOf(raw.workspace_roots)[0], machine.env("CURSOR_PROJECT_DIR"));
    const mcpTool = (namesServer ? /^(?:MCP:)?(.+)/s : /^MCP:(.+)/s).exec(textOf(raw.tool_name))
      ?.[1];
    const payload = {
      ...raw,
      ...defined({
        session_id: raw.conversation_id,
        tool_input: namesServer ? unpacked(raw.tool_input) : undefined,
        tool_response: parseJson(textOf(raw.tool_output)) ?? raw.tool_output,
        error: raw.error_message,
        agent_id: raw.subagent_id,
        agent_type: raw.subagent_type,
        last_assistant_message: raw.summary,
        stop_hook_active: isStop(event)
          ? typeof raw.loop_count === "number" && raw.loop_count > 0
          : undefined,
      }),
      cwd: textOf(raw.cwd, workspace, machine.home),
    };
    const server = textOf(raw.mcp_server_name, "unknown");
    const known = withMcp(tools, raw.tool_name, [server, mcpTool]);
    const judgedByServer = wired === "before_tool" && mcpTool !== undefined &&
      isWired(cursor, BEFORE_MCP, machine);
    const unfinished = event === "stop" && (raw.status === "aborted" || raw.status === "error");
    return {
      ...decodeCommon(payload, { event, machine, raw, tools: known }),
      startDirectory: directoryOf(workspace, machine) || undefined,
      // A rewritten Write would keep its old content.
      cannot: mcpTool
        ? ["rewrite"]
        : raw.tool_name === "Shell"
        ? ["replace"]
        : ["rewrite", "replace"],
      ignore: judgedByServer || unfinished,
    };
  },

  // Never silence: some builds take it for broken JSON, and block.
  encode: ({ decision, reason, args, output, context }, { event }) =>
    jsonReply({
      ...(decision === "block" && blockKeys(reason, event)),
      updated_input: args,
      updated_mcp_tool_output: output === undefined
        ? undefined
        : { content: [{ type: "text", text: outputText(output) }] },
      additional_context: context || undefined,
    }),

  setup({ home }) {
    const root = `${home}/.cursor`;
    const file = `${root}/hooks.json`;
    return {
      presence: {
        programs: ["cursor", "cursor-agent"],
        files: ["cli-config.json", "argv.json", "extensions"].map((name) => `${root}/${name}`),
      },
      wiring: {
        ...GROUPS_UNDER_HOOKS,
        file,
        syntax: "jsonc",
        load: loadAsCursor,
        required: { version: 1 },
        windowsShell: "powershell",
        pipedOnWindows: true,
        entry: ({ command, timeoutSeconds }) => ({ command, timeout: timeoutSeconds }),
      },
      shellPayload: (command, cwd) => ({
        workspace_roots: [cwd],
        tool_name: "Shell",
        tool_input: { command },
      }),
    };
  },
};

export default cursor;
