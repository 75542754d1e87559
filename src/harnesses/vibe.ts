import { type JsonObject, objectOf, textOf } from "../core/json.ts";
import { outputText, replacementText } from "../core/output.ts";
import type { ToolSpec, ToolTable } from "../core/tools.ts";
import { type Harness, jsonReply, SILENCE } from "./harness.ts";
import {
  decodeCommon,
  defined,
  pickKeys,
  shellPayload,
  unchanged,
  withMcp,
} from "./shared/common.ts";

/** An edit of one block comes with Claude Code's keys, and one of several as a list. */
const searchReplace: ToolSpec = ({ file_path, content }) =>
  Array.isArray(content)
    ? content.map(objectOf).map(({ old_str, new_str }) => ({
      name: "Edit",
      input: { file_path, old_string: old_str, new_string: new_str },
    }))
    : { as: "Edit" };

// Hooks get other names than the model uses.
const tools: ToolTable = {
  "file_system.bash": pickKeys("Bash", "command"),
  "process.start": { ...pickKeys("Bash", "command"), directory: "cwd", dialect: "bash" },
  // Text for a command that is already running.
  "process.write": ({ text }) =>
    text === undefined ? { as: "process.write" } : { as: "Bash", keys: { command: "text" } },
  "file_system.read_file": { as: "Read" },
  "file_system.write_file": { as: "Write" },
  "file_system.search_replace": searchReplace,
  "subagent.spawn": { as: "Agent", keys: { prompt: "message", subagent_type: "agentType" } },
  ...unchanged(`
    process.list process.output process.stop self.sleep self.wait skill.read subagent.interrupt
    subagent.list subagent.send_message subagent.stop subagent.wait vibe.todo
    vibe.unified_harness_scratchpad
  `),
};

const NO_EVENT = { gap: "no such event" };

function hasFailed({ tool_status, tool_output }: JsonObject): boolean {
  return tool_status === "failure" || Boolean(objectOf(tool_output).returncode);
}

/** The text of a command's output comes among its other fields. */
function textOfResult({ tool_output, tool_output_text }: JsonObject): string {
  return "stdout" in objectOf(tool_output) ? outputText(tool_output) : textOf(tool_output_text);
}

function entryName(native: string): string {
  return `nxthooks-${native}`;
}

export default {
  id: "vibe",
  title: "Mistral Vibe",
  known: { how: "live", version: "3.0.2" },
  timeoutSeconds: 600,
  events: {
    session_start: NO_EVENT,
    session_end: NO_EVENT,
    prompt_submit: NO_EVENT,
    // A message beside a tool shows for a moment at most, so messages wait for the stop.
    before_tool: { native: "pre_tool", can: ["block", "rewrite"] },
    permission_request: NO_EVENT,
    after_tool: { native: "post_tool", can: ["replace", "context"] },
    after_tool_failure: { native: "post_tool", can: ["replace", "context"] },
    before_compact: NO_EVENT,
    after_compact: NO_EVENT,
    subagent_start: NO_EVENT,
    subagent_stop: NO_EVENT,
    stop: { native: "post_agent", can: ["block", "message"], note: "goes on three times at most" },
    notification: NO_EVENT,
  },
  tools,

  decode(raw, wired, machine) {
    const failed = wired === "after_tool" && hasFailed(raw);
    const event = failed ? "after_tool_failure" : wired;
    const output = "tool_status" in raw ? textOfResult(raw) : undefined;
    const parent = textOf(raw.parent_session_id);
    const { tool_output, tool_output_text: _text, ...rest } = raw;
    const payload = {
      ...rest,
      ...parent && { session_id: parent, agent_id: raw.session_id },
      ...defined({
        tool_use_id: raw.tool_call_id,
        tool_response: tool_output ?? undefined,
        error: failed ? output : undefined,
      }),
    };
    const mcp = /^mcp_(.+?)\.(.+)$/s.exec(textOf(raw.tool_name))?.slice(1);
    return {
      ...decodeCommon(payload, { event, machine, raw, tools: withMcp(tools, raw.tool_name, mcp) }),
      output,
      // The end of a subagent's turn is not the end of the user's.
      ignore: event === "stop" && parent !== "",
    };
  },

  // After a tool, a denial's reason takes the place of the output. No exit code blocks.
  encode({ decision, reason, args, output, context, message }) {
    const refusal = decision === "block" ? reason : undefined;
    const denial = output === undefined ? refusal : replacementText(output);
    const answer = defined({
      ...denial !== undefined && { decision: "deny", reason: denial },
      system_message: message,
      hook_specific_output: defined({ tool_input: args, additional_context: context }),
    });
    return answer ? jsonReply(answer) : SILENCE;
  },

  setup(machine) {
    const root = machine.pathFrom("VIBE_HOME") ?? `${machine.home}/.vibe`;
    const signs = ["config.toml", "trusted_folders.toml", "vibehistory"];
    return {
      presence: {
        programs: ["vibe"],
        files: signs.map((name) => `${root}/${name}`),
      },
      wiring: {
        kind: "stanzas",
        file: `${root}/hooks.toml`,
        syntax: "toml",
        acceptsByteOrderMark: true,
        windowsShell: "bash",
        list: () => ["hooks"],
        eventKey: "type",
        entry: ({ native, command, timeoutSeconds }) => ({
          name: entryName(native),
          type: native,
          command,
          timeout: timeoutSeconds,
        }),
      },
      // A project's entry replaces the user's entry of the same name.
      offSwitches: ["pre_tool", "post_tool", "post_agent"].map((native) => ({
        file: ".vibe/hooks.toml",
        syntax: "toml",
        key: ["hooks"],
        offWhen: { name: entryName(native) },
      })),
      shellPayload: shellPayload("file_system.bash"),
    };
  },
} satisfies Harness;
