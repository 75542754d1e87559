import { type JsonObject, lookUp, textOf } from "../core/json.ts";
import { deletion, type Draft, type Renaming, type ToolTable } from "../core/tools.ts";
import type { Harness } from "./harness.ts";
import { move } from "./shared/move.ts";
import { decodePlugin, encodePlugin, shimFiles } from "./shared/plugin.ts";
import { readTool } from "./shared/unknown_tools.ts";

const READ = { as: "Read", keys: { file_path: "path" } };
const EDIT = {
  as: "Edit",
  keys: { file_path: "path", old_string: "old_str", new_string: "new_str" },
};
const WRITE = { as: "Write", keys: { file_path: "path", content: "content" } };

const actionOf = ({ action }: JsonObject): string => textOf(action).trim().toLowerCase();

const tools: ToolTable = {
  // Three of its four actions work on a file, with no shell.
  Bash(args): Renaming {
    switch (actionOf(args)) {
      case "view":
        return READ;
      case "create":
        return { as: "Write", keys: { file_path: "path", content: "file_text" } };
      case "str_replace":
        return EDIT;
      default:
        return { as: "Bash", keys: { command: "command" }, directory: "cwd" };
    }
  },
  Read: READ,
  Write: WRITE,
  Edit: (args) =>
    actionOf(args) === "insert"
      ? { ...EDIT, keys: { ...EDIT.keys, new_string: "insert_text" } }
      : EDIT,
  Glob: { as: "Glob", keys: { pattern: "pattern", path: "directory" } },
  Grep: ({ path_or_dir }) =>
    path_or_dir
      ? { as: "Grep", keys: { pattern: "pattern", path: "path_or_dir" }, directory: "directory" }
      : { as: "Grep", keys: { pattern: "pattern", path: "directory" } },
  // Files in a folder of the agent's own. Agentix has made the paths absolute.
  Memories({ command, path, new_path }): Renaming | Draft[] {
    const readings = {
      view: READ,
      create: WRITE,
      str_replace: EDIT,
      delete: [deletion(path)],
      rename: move(path, new_path),
    };
    return lookUp<Renaming | Draft[]>(readings, actionOf({ action: command })) ??
      { as: "Memories" };
  },
  Agent: { as: "Agent", keys: { subagent_type: "agent_name", prompt: "task" } },
};

export default {
  id: "agentix",
  title: "Agentix",
  known: { how: "live", version: "0.1.0" },
  timeoutSeconds: 600,
  tools,
  events: {
    session_start: {
      native: "UserPromptSubmit",
      can: ["message"],
      note: "comes with the first prompt",
    },
    session_end: { native: "exit", can: [], note: "comes when the process ends" },
    prompt_submit: { native: "UserPromptSubmit", can: ["message"] },
    before_tool: { native: "PreToolUse", can: ["block", "approve", "rewrite", "message"] },
    permission_request: { gap: "its event of that name reports a decision already made" },
    after_tool: { native: "PostToolUse", can: ["replace", "context", "message"] },
    after_tool_failure: {
      native: "PostToolUseFailure",
      can: ["replace", "context", "message"],
      note: "only a failed shell command's output can be replaced or added to",
    },
    before_compact: { native: "PreCompact", can: [] },
    after_compact: { gap: "no such event" },
    subagent_start: { native: "SubagentStart", can: [] },
    subagent_stop: { native: "SubagentStop", can: [] },
    stop: { native: "Stop", can: ["message"] },
    notification: { gap: "its event of that name only reports a refused call" },
  },

  decode(payload, wired, machine) {
    const { tool_result, final_text } = payload;
    const failed = wired === "after_tool" && payload.tool_name === "Bash" &&
      /^\[exit code -?\d+\]/.test(textOf(tool_result));
    const event = failed ? "after_tool_failure" : wired;
    const error = failed ? tool_result : payload.error ?? undefined;
    const facts = { tool_response: tool_result, error, last_assistant_message: final_text };
    const call = decodePlugin(payload, facts, { event, machine, tools });
    // Agentix has applied its `cwd` option by now. A path that is still relative starts where the
    // process is.
    const place = { ...machine, cwd: textOf(payload.process_cwd, call.cwd, machine.home) };
    const refused = event === "after_tool_failure" &&
      textOf(error).startsWith("[error] Permission denied for tool");
    const subagentTurn = (event === "prompt_submit" || event === "stop") &&
      payload.agent_id !== undefined;
    return {
      ...call,
      ...call.tool && readTool(call.tool.native, call.tool.args, { tools, place }),
      cannot: wired === "after_tool_failure" ? ["replace", "context"] : [],
      ignore: refused || subagentTurn,
    };
  },

  encode: encodePlugin,

  setup: (machine) => ({
    presence: {
      programs: [],
      files: ["AGENTIX.md", "settings.json"].map((name) => `${machine.home}/.agentix/${name}`),
    },
    wiring: {
      kind: "folder",
      path: "python/nxthooks_agentix",
      contents: shimFiles("agentix", machine),
    },
    shellPayload: (command, cwd) => ({
      cwd,
      tool_name: "Bash",
      tool_input: { action: "bash", command },
    }),
  }),
} satisfies Harness;
