import { type JsonObject, listOf, lookUp, objectOf, textOf } from "../core/json.ts";
import { splitPatch, type ToolTable } from "../core/tools.ts";
import type { Machine } from "../system/machine.ts";
import type { Harness } from "./harness.ts";
import type { Setup } from "./setup.ts";
import { unchanged } from "./shared/common.ts";
import { decodePlugin, encodePlugin, offByVariable, shimFiles, textIn } from "./shared/plugin.ts";

const TOOLS: ToolTable = {
  bash: { as: "Bash", keys: { command: "command", timeout: "timeout" }, directory: "workdir" },
  read: { as: "Read", keys: { file_path: "filePath", offset: "offset", limit: "limit" } },
  write: { as: "Write", keys: { file_path: "filePath", content: "content" } },
  edit: {
    as: "Edit",
    keys: {
      file_path: "filePath",
      old_string: "oldString",
      new_string: "newString",
      replace_all: "replaceAll",
    },
  },
  apply_patch: ({ patchText }) => splitPatch(patchText),
  glob: { as: "Glob" },
  grep: { as: "Grep", keys: { pattern: "pattern", path: "path", glob: "include" } },
  webfetch: { as: "WebFetch" },
  websearch: { as: "WebSearch" },
  todowrite: { as: "TodoWrite" },
  task: { as: "Agent" },
  ...unchanged("invalid question skill"),
};

/** An MCP tool is `<server>_<tool>`, which only the configured servers' names can split. */
function toolsFor({ tool, mcp_servers }: JsonObject, tools: ToolTable): ToolTable {
  const name = textOf(tool);
  const [server] = listOf(mcp_servers).map((each) => textOf(each).replace(/[^\w-]/g, "_"))
    .filter((each) => name.startsWith(`${each}_`)).sort((a, b) => b.length - a.length);
  return !server || lookUp(tools, name)
    ? tools
    : { [name]: { as: `mcp__${server}__${name.slice(server.length + 1)}` } };
}

function notification({ type, permission, questions }: JsonObject, title: string): JsonObject {
  return type === "permission"
    ? {
      notification_type: "permission_prompt",
      message: `${title} needs your permission: ${textOf(permission)}`,
    }
    : {
      notification_type: "elicitation_dialog",
      message: textOf(objectOf(listOf(questions)[0]).question),
    };
}

/** Also for a fork, which has a title and tools of its own. */
export function decoderFor(title: string, tools: ToolTable): Harness["decode"] {
  return (payload, wired, machine) => {
    const result = objectOf(payload.result);
    const { exit } = objectOf(result.metadata);
    const failed = wired === "after_tool" && payload.tool === "bash" && exit !== undefined &&
      exit !== 0;
    const output = payload.result === undefined
      ? undefined
      : textIn(result.content ?? result.output);
    const facts = {
      tool_response: payload.result,
      error: failed ? output : payload.error,
      last_assistant_message: payload.last_assistant_message,
      ...(wired === "notification" && notification(payload, title)),
    };
    const event = failed ? "after_tool_failure" : wired;
    const call = decodePlugin(payload, facts, { event, machine, tools: toolsFor(payload, tools) });
    return {
      ...call,
      output: output ?? call.output,
      cannot: wired === "after_tool_failure" ? ["replace"] : [],
      // OpenCode's stand-in for a tool that does not exist.
      ignore: payload.tool === "invalid",
    };
  };
}

/** A fork has its own name wherever OpenCode has "opencode". */
export function pluginSetup(name: "opencode" | "kilo", machine: Machine): Setup {
  const root = `${machine.pathFrom("XDG_CONFIG_HOME") ?? `${machine.home}/.config`}/${name}`;
  return {
    presence: {
      programs: [name],
      files: [`${name}.json`, `${name}.jsonc`, "config.json"].map((file) => `${root}/${file}`),
    },
    wiring: {
      kind: "file",
      path: `${root}/plugins/nxthooks.ts`,
      comment: { start: "//" },
      contents: shimFiles(name, machine),
    },
    warnings: offByVariable(`${name.toUpperCase()}_PURE`, machine),
    shellPayload: (command, cwd) => ({ cwd, tool: "bash", args: { command } }),
  };
}

export default {
  id: "opencode",
  title: "OpenCode",
  known: { how: "live", version: "1.19.5" },
  timeoutSeconds: 600,
  tools: TOOLS,
  events: {
    session_start: {
      native: "chat.message",
      can: ["context", "message"],
      note: "comes with the first prompt",
    },
    session_end: { native: "dispose", can: [] },
    prompt_submit: { native: "chat.message", can: ["block", "context", "message"] },
    before_tool: { native: "tool.execute.before", can: ["block", "rewrite", "halt", "message"] },
    permission_request: {
      native: "permission.asked",
      can: ["block", "approve"],
      note: "a headless run rejects by itself, without waiting for hooks",
    },
    after_tool: { native: "tool.execute.after", can: ["replace", "context", "halt", "message"] },
    after_tool_failure: {
      native: "message.part.updated",
      can: ["replace", "context", "message"],
      note: "only a failed shell command's output can be replaced",
    },
    before_compact: { native: "experimental.session.compacting", can: [] },
    after_compact: { native: "session.compacted", can: [] },
    subagent_start: { native: "chat.message", can: ["context"] },
    subagent_stop: { native: "tool.execute.after", can: ["block"] },
    stop: {
      native: "session.idle",
      can: ["block", "message"],
      note: "a headless run does not print the further turn",
    },
    notification: { native: "permission.asked", can: [] },
  },

  decode: decoderFor("OpenCode", TOOLS),
  encode: encodePlugin,
  setup: (machine) => pluginSetup("opencode", machine),
} satisfies Harness;
