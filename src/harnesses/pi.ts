import type { ToolCall } from "../core/call.ts";
import type { EventName } from "../core/events.ts";
import { type JsonObject, listOf, lookUp, objectOf, textOf } from "../core/json.ts";
import type { Place } from "../core/paths.ts";
import { toolCall, type ToolTable } from "../core/tools.ts";
import { attempt } from "../system/files.ts";
import type { Harness } from "./harness.ts";
import { unchanged } from "./shared/common.ts";
import { decodePlugin, encodePlugin, shimFiles, textIn } from "./shared/plugin.ts";

const tools: ToolTable = {
  bash: { as: "Bash", keys: { command: "command" } },
  powershell: { as: "Bash", keys: { command: "command" } },
  read: { as: "Read", keys: { file_path: "path", offset: "offset", limit: "limit" } },
  write: { as: "Write", keys: { file_path: "path", content: "content" } },
  edit: ({ path, edits }) =>
    Array.isArray(edits)
      ? edits.map(objectOf).map(({ oldText, newText }) => ({
        name: "Edit",
        input: { file_path: path, old_string: oldText, new_string: newText },
      }))
      : { as: "Edit", keys: { file_path: "path", old_string: "oldText", new_string: "newText" } },
  grep: { as: "Grep" },
  find: { as: "Glob" },
  subagent: { as: "Agent", keys: { subagent_type: "agent", prompt: "task" } },
  ...unchanged("ls"),
};

/**
 * pi takes a file: URL for a path. A list of one edit is read as that edit, so that a hook can
 * rewrite it.
 */
function readCall(native: string, args: unknown, place: Place): ToolCall {
  const plain = { ...objectOf(args) };
  if (textOf(plain.path).startsWith("file://")) {
    const path = attempt(() => decodeURIComponent(new URL(textOf(plain.path)).pathname));
    plain.path = (place.os === "windows" ? path?.slice(1) : path) ?? plain.path;
  }
  const single = native === "edit" && listOf(plain.edits).length === 1;
  const { oldText, newText } = objectOf(listOf(plain.edits)[0]);
  const call = toolCall(native, single ? { path: plain.path, oldText, newText } : plain, {
    tools,
    place,
  });
  const { withInput } = call;
  const nested = ({ path, ...edit }: JsonObject): JsonObject => ({ path, edits: [edit] });
  return {
    ...call,
    args,
    withInput: withInput && ((input) => {
      const changed = objectOf(withInput(input).args);
      return readCall(native, single ? nested(changed) : changed, place);
    }),
  };
}

function factsOf(payload: JsonObject, event: EventName): JsonObject {
  const { reason, content } = payload;
  const text = textIn(content);
  const trigger = reason === "manual" ? "manual" : "auto";
  switch (event) {
    case "session_start":
      return {
        source: reason === "compact"
          ? reason
          : reason === "new"
          ? "clear"
          : payload.resumed
          ? "resume"
          : "startup",
      };
    case "session_end":
      return { reason: reason === "new" ? "clear" : reason === "resume" ? reason : "other" };
    case "prompt_submit":
      return { prompt: payload.text };
    case "after_tool":
      return { tool_response: content };
    case "after_tool_failure":
      return { error: text };
    case "before_compact":
      return { trigger, custom_instructions: payload.customInstructions };
    case "after_compact":
      return { trigger, compact_summary: payload.summary };
    case "stop":
      return { last_assistant_message: text };
    case "notification":
      return payload.type === "agent_settled"
        ? { notification_type: "idle_prompt", message: "pi is waiting for your input" }
        : { notification_type: "permission_prompt", message: payload.title };
    default:
      return {};
  }
}

/** `/reload` ends and starts the same session, and nobody waits for a headless one. */
function isFalseAlarm(
  { reason, outcome = "completed", has_ui, ...payload }: JsonObject,
  event: EventName,
): boolean {
  if (event === "stop") return outcome !== "completed" || payload.continue === true;
  return event === "notification" ? has_ui === false : reason === "reload";
}

export default {
  id: "pi",
  title: "pi",
  known: { how: "live", version: "1.11.0" },
  hasPreflight: true,
  timeoutSeconds: 600,
  tools,
  events: {
    session_start: { native: "session_start", can: ["context", "message"] },
    session_end: { native: "session_shutdown", can: [] },
    prompt_submit: { native: "input", can: ["block", "context", "message"] },
    before_tool: {
      native: "tool_call",
      can: ["block", "ask", "rewrite", "context", "halt", "message"],
    },
    permission_request: { gap: "pi never asks for permission" },
    after_tool: { native: "tool_result", can: ["replace", "context", "halt", "message"] },
    after_tool_failure: { native: "tool_result", can: ["replace", "context", "message"] },
    before_compact: { native: "session_before_compact", can: ["block"] },
    after_compact: { native: "session_compact", can: [] },
    subagent_start: { gap: "a subagent is a second pi process, with a session of its own" },
    subagent_stop: { gap: "a subagent is a second pi process, with a session of its own" },
    stop: { native: "agent_before_settle", can: ["block", "message"] },
    notification: { native: "agent_settled", can: [] },
  },

  decode(payload, event, machine) {
    const facts = {
      tool_name: payload.toolName,
      tool_input: payload.input,
      ...factsOf(payload, event),
    };
    const call = decodePlugin(payload, facts, { event, machine, tools });
    const { tool } = call;
    const place = { ...machine, cwd: call.cwd || machine.home };
    return {
      ...call,
      tool: tool && lookUp(tools, tool.native) ? readCall(tool.native, tool.args, place) : tool,
      output: call.output === undefined ? undefined : textIn(payload.content),
      cannot: payload.has_ui === false ? ["ask"] : [],
      ignore: isFalseAlarm(payload, event),
    };
  },

  encode: encodePlugin,

  setup(machine) {
    const root = machine.pathFrom("PI_CODING_AGENT_DIR") ?? `${machine.home}/.pi/agent`;
    return {
      presence: {
        programs: ["pi"],
        ambiguousWithout: root,
        files: ["settings.json", "auth.json", "models.json"].map((name) => `${root}/${name}`),
      },
      wiring: {
        kind: "folder",
        path: `${root}/extensions/nxthooks`,
        contents: shimFiles("pi", machine),
      },
      // The first is what `pi config` writes.
      offSwitches: ["", "./", `${root}/`].map((start) => ({
        file: `${root}/settings.json`,
        syntax: "json",
        key: ["extensions"],
        offWhen: `-${start}extensions/nxthooks/index.ts`,
      })),
      shellPayload: (command, cwd) => ({ cwd, toolName: "bash", input: { command } }),
    };
  },
} satisfies Harness;
