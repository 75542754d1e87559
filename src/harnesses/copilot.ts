import {
  isObject,
  type JsonObject,
  objectOf,
  parseJson,
  textOf,
  wellFormedJson,
} from "../core/json.ts";
import { outputText } from "../core/output.ts";
import { type Draft, splitPatch, type ToolSpec, type ToolTable } from "../core/tools.ts";
import type { Verdict } from "../core/verdict.ts";
import { attempt, readText } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import {
  decodeCommon,
  defined,
  GROUPS_UNDER_HOOKS,
  PERMISSIONS,
  pickKeys,
  unchanged,
  withMcp,
} from "./shared/common.ts";
import { type Harness, SILENCE } from "./harness.ts";

/** A permission request describes every change of a file as a unified diff. */
function fromDiff(file_path: unknown, diff: string): Draft {
  const start = diff.indexOf("\n@@");
  const lines = diff.slice(start + 1).split("\n");
  const side = (marks: RegExp): string[] =>
    lines.filter((line) => marks.test(line)).map((line) => line.slice(1));
  return diff.slice(0, start).includes("\ncreate file mode")
    ? {
      name: "Write",
      input: { file_path, content: side(/^\+/).map((line) => `${line}\n`).join("") },
    }
    : {
      name: "Edit",
      input: {
        file_path,
        old_string: side(/^[- ]/).join("\n"),
        new_string: side(/^[+ ]/).join("\n"),
      },
    };
}

const edit: ToolSpec = (args, whole) => {
  if (typeof whole === "string") return splitPatch(whole);
  if (typeof args.diff === "string") return [fromDiff(args.file_path, args.diff)];
  // str_replace_editor reads and creates too.
  if (args.command === "view") return Read;
  if (args.command === "create") return Write;
  return { as: "Edit", keys: { file_path: "path", old_string: "old_str", new_string: "new_str" } };
};

const search = (as: string): ToolSpec => ({ pattern, paths }) =>
  Array.isArray(paths) && paths.length > 0
    ? paths.map((path) => ({ name: as, input: { pattern, path } }))
    : { as, keys: { pattern: "pattern", path: ["paths", "path"] } };

const Bash = pickKeys("Bash", "command");
const Read = { as: "Read", keys: { file_path: "path" } };
const Write = { as: "Write", keys: { file_path: "path", content: "file_text" } };
const Agent = {
  as: "Agent",
  keys: { prompt: "prompt", description: "description", subagent_type: "agent_type" },
};

const tools: ToolTable = {
  bash: Bash,
  powershell: Bash,
  local_shell: Bash,
  view: Read,
  create: Write,
  edit,
  str_replace: edit,
  str_replace_editor: edit,
  apply_patch: (args, whole) => splitPatch(args.input ?? whole),
  grep: search("Grep"),
  rg: search("Grep"),
  glob: search("Glob"),
  web_fetch: { as: "WebFetch" },
  task: Agent,
  // Through Claude Code's wiring the names are Claude Code's, but the arguments are still
  // Copilot's.
  ...{ Bash, Read, Write, Agent, Edit: edit, Grep: search("Grep"), Glob: search("Glob") },
  ...unchanged(`
    ask_user fetch_copilot_cli_documentation list_agents list_bash read_agent read_bash
    report_intent session_store_sql skill sql stop_bash write_agent
  `),
};

const FAILED_COMMAND = /completed with exit code -?[1-9]\d*>$/;

function rootOf(machine: Machine): string {
  return machine.pathFrom("COPILOT_HOME") ?? `${machine.home}/.copilot`;
}

/**
 * An MCP tool is `<server>-<tool>`, where either may hold hyphens, or `<server>/<tool>` in a
 * permission request.
 */
function mcpParts(name: string, machine: Machine): string[] | undefined {
  if (name.includes("/")) {
    return [name.slice(0, name.lastIndexOf("/")), name.slice(name.lastIndexOf("/") + 1)];
  }
  if (!name.includes("-")) return undefined;
  const configured = [
    `${rootOf(machine)}/mcp-config.json`,
    `${machine.pathFrom("COPILOT_PROJECT_DIR")}/.mcp.json`,
  ]
    .flatMap((file) =>
      Object.keys(objectOf(objectOf(parseJson(attempt(() => readText(file)))).mcpServers))
    );
  const server =
    configured.sort((a, b) => b.length - a.length).find((each) => name.startsWith(`${each}-`)) ??
      name.slice(0, name.lastIndexOf("-"));
  return [server, name.slice(server.length + 1)];
}

/** Either of Copilot's two dialects, under Claude Code's keys. */
function withCommonKeys(raw: JsonObject): JsonObject {
  const either = (camel: string, snake: string): unknown => raw[camel] ?? raw[snake];
  const [session, agent_id] = [either("sessionId", "session_id"), either("agentId", "agent_id")];
  const args = raw.toolArgs ?? either("toolInput", "tool_input");
  const parsed = typeof args === "string" ? parseJson(args) : undefined;
  const result = objectOf(either("toolResult", "tool_result"));
  const { toolName: _name, toolArgs: _args, toolInput: _input, toolResult: _result, ...rest } = raw;
  return {
    ...rest,
    ...defined({
      // Inside a subagent, its own id stands where the session's should.
      session_id: agent_id && session === agent_id
        ? either("parentAgentId", "parent_agent_id")
        : session,
      agent_id,
      agent_type: raw.agentType,
      transcript_path: raw.transcriptPath,
      custom_instructions: raw.customInstructions,
      last_assistant_message: raw.response,
      source: raw.source === "new" ? "startup" : undefined,
      tool_name: raw.toolName,
      tool_input: isObject(parsed) ? parsed : args,
      tool_response: result.textResultForLlm ?? result.text_result_for_llm,
    }),
  };
}

function decisionKeys({ decision, reason, args }: Verdict, event: string): JsonObject {
  const permission = decision && PERMISSIONS[decision];
  if (event === "before_tool") {
    return { permissionDecision: permission, permissionDecisionReason: reason, modifiedArgs: args };
  }
  return event === "permission_request"
    ? { behavior: permission, message: reason }
    : { decision, reason };
}

export default {
  id: "copilot",
  title: "Copilot CLI",
  known: { how: "live", version: "1.0.102" },
  timeoutSeconds: 600,
  events: {
    session_start: { native: "sessionStart", can: ["context"] },
    session_end: { native: "sessionEnd", can: [] },
    prompt_submit: { native: "userPromptSubmitted", can: ["block", "context", "message"] },
    before_tool: { native: "preToolUse", can: ["block", "ask", "approve", "rewrite", "context"] },
    permission_request: {
      native: "permissionRequest",
      can: ["block", "approve"],
      note: "also for calls that are approved already",
    },
    after_tool: { native: "postToolUse", can: ["replace", "context"] },
    after_tool_failure: {
      native: "postToolUseFailure",
      can: ["replace", "context"],
      note: "only a failed command's output can be replaced",
    },
    before_compact: { native: "preCompact", can: [] },
    after_compact: { gap: "no such event" },
    subagent_start: { native: "subagentStart", can: ["context"] },
    subagent_stop: { native: "subagentStop", can: ["block"] },
    stop: { native: "agentStop", can: ["block", "message"] },
    notification: { native: "notification", can: [] },
  },
  ownEvents: ["errorOccurred"],
  tools,

  decode(raw, wired, machine) {
    const payload = withCommonKeys(raw);
    const [name, output] = [textOf(payload.tool_name), textOf(payload.tool_response)];
    const failed = wired === "after_tool" && tools[name] === Bash &&
      FAILED_COMMAND.test(output.slice(-100));
    const event = failed ? "after_tool_failure" : wired;
    const known = withMcp(tools, name, mcpParts(name, machine));
    return {
      ...decodeCommon(failed ? { ...payload, error: output } : payload, {
        event,
        machine,
        raw,
        tools: known,
      }),
      startDirectory: machine.pathFrom("COPILOT_PROJECT_DIR"),
      cannot: wired === "after_tool_failure" ? ["replace"] : [],
      // A subagent's task is announced as a prompt, and its end as a stop.
      ignore: (event === "prompt_submit" || event === "stop") && textOf(payload.agent_id) !== "",
    };
  },

  // "allow" overrides the user's deny rules, and an exit code loses its reason.
  encode(verdict, { event }) {
    const progress = verdict.message && { type: "progress", message: verdict.message };
    const answer = defined({
      ...decisionKeys(verdict, event),
      additionalContext: verdict.context,
      modifiedResult: verdict.output === undefined
        ? undefined
        : { resultType: "success", textResultForLlm: outputText(verdict.output) || "(no output)" },
    });
    return {
      ...SILENCE,
      stdout: [progress, answer].filter(Boolean).map((line) => `${wellFormedJson(line)}\n`).join(
        "",
      ),
    };
  },

  setup(machine) {
    const root = rootOf(machine);
    const shell = machine.os === "windows" ? "powershell" : "bash";
    return {
      presence: {
        programs: ["copilot"],
        files: [`${root}/config.json`, `${root}/session-store.db`],
      },
      wiring: {
        ...GROUPS_UNDER_HOOKS,
        file: `${root}/hooks/nxthooks.json`,
        syntax: "json",
        required: { version: 1 },
        windowsShell: "powershell",
        entry: ({ command, timeoutSeconds }) => ({
          type: "command",
          [shell]: command,
          timeoutSec: timeoutSeconds,
        }),
      },
      offSwitches: [
        `${root}/settings.json`,
        `${root}/hooks/nxthooks.json`,
        ".github/copilot/settings.json",
      ]
        .map((file) => ({ file, syntax: "jsonc", key: ["disableAllHooks"], offWhen: true })),
      blocksOnFailure: true,
      shellPayload: (command, cwd) => ({ cwd, toolName: "bash", toolArgs: { command } }),
    };
  },
} satisfies Harness;
