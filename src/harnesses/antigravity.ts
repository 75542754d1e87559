import type { Call } from "../core/call.ts";
import type { EventName } from "../core/events.ts";
import { type JsonObject, listOf, objectOf, textOf } from "../core/json.ts";
import { dirname } from "../core/paths.ts";
import type { ToolSpec, ToolTable } from "../core/tools.ts";
import { decodeCommon, defined, directoryOf } from "./shared/common.ts";
import { type Harness, jsonReply, SILENCE } from "./harness.ts";
import { unpacked } from "./shared/unconfirmed.ts";

/** Text for a command that is already running. */
function typing(native: string): ToolSpec {
  return ({ Input }) => textOf(Input) ? { as: "Bash", keys: { command: "Input" } } : { as: native };
}

const tools: ToolTable = {
  run_command: { as: "Bash", keys: { command: "CommandLine" }, directory: "Cwd" },
  send_command_input: typing("send_command_input"),
  manage_task: typing("manage_task"),
  grep_search: { as: "Grep", keys: { pattern: "Query", path: "SearchPath" } },
  find_by_name: { as: "Glob", keys: { pattern: "Pattern", path: "SearchDirectory" } },
  view_file: { as: "Read", keys: { file_path: "AbsolutePath" } },
  read_file: { as: "Read", keys: { file_path: "Path" } },
  write_to_file: { as: "Write", keys: { file_path: "TargetFile", content: "CodeContent" } },
  replace_file_content: {
    as: "Edit",
    keys: {
      file_path: "TargetFile",
      old_string: "TargetContent",
      new_string: "ReplacementContent",
    },
  },
  multi_replace_file_content({ TargetFile, ReplacementChunks }) {
    const chunks = listOf(unpacked(ReplacementChunks)).map(objectOf);
    // Chunks that cannot be read still change the file.
    return (chunks.length > 0
      ? chunks
      : [{ TargetContent: "", ReplacementContent: textOf(ReplacementChunks) }])
      .map((chunk) => ({
        name: "Edit",
        input: {
          file_path: TargetFile,
          old_string: chunk.TargetContent,
          new_string: chunk.ReplacementContent,
        },
      }));
  },
  call_mcp_tool({ ServerName, ToolName, ...rest }) {
    const name = `mcp__${textOf(ServerName, "unknown")}__${textOf(ToolName, "unknown")}`;
    return [{ name, input: defined(objectOf(unpacked(rest.Arguments))) ?? rest }];
  },
};

/** Each top-level key of hooks.json is a bundle, and this one is ours. */
const BUNDLE = "nxthooks";

function ignoring(
  event: EventName,
  { invocationNum, terminationReason }: JsonObject,
): Call["ignore"] {
  // It comes before every model request, and is the only event that can carry context.
  if (event === "prompt_submit") return invocationNum ? "deliver-only" : undefined;
  return event === "stop" &&
      (terminationReason === "USER_CANCELED" || terminationReason === "ERROR") || undefined;
}

export default {
  id: "antigravity",
  title: "Antigravity",
  known: { how: "documentation" },
  timeoutSeconds: 600,
  events: {
    session_start: { native: "SessionStart", can: [], note: "not in early versions" },
    session_end: { gap: "no such event" },
    prompt_submit: {
      native: "PreInvocation",
      can: ["context"],
      note: "the prompt is empty before 1.4.6",
    },
    // A rewrite needs "allow", which may skip the user's approval.
    before_tool: {
      native: "PreToolUse",
      can: ["block", "ask"],
      note: "--dangerously-skip-permissions skips an ask",
    },
    permission_request: { gap: "no such event" },
    after_tool: { native: "PostToolUse", can: [], note: "hooks do not get the output" },
    after_tool_failure: { native: "PostToolUse", can: [], unproven: ["event"] },
    before_compact: { gap: "no such event" },
    after_compact: { gap: "no such event" },
    subagent_start: { gap: "no such event" },
    subagent_stop: { gap: "no such event" },
    stop: { native: "Stop", can: ["block"] },
    notification: { gap: "no such event" },
  },
  ownEvents: ["PostInvocation"],
  tools,

  decode(raw, wired, machine) {
    const { toolCall, error, ...rest } = raw;
    const { name, args } = objectOf(toolCall);
    const { Cwd, TargetFile } = objectOf(args);
    const event = wired === "after_tool" && textOf(error) ? "after_tool_failure" : wired;
    const workspace = directoryOf(listOf(raw.workspacePaths)[0], machine);
    const payload = {
      ...rest,
      ...defined({ error, transcript_path: raw.transcriptPath, tool_name: name, tool_input: args }),
      session_id: raw.conversationId,
      prompt: event === "prompt_submit" ? raw.lastUserInput : "",
      // Print mode may name no workspace, and our own process starts beside hooks.json.
      cwd: textOf(
        workspace,
        Cwd,
        textOf(TargetFile) && dirname(directoryOf(TargetFile, machine)),
        machine.home,
      ),
    };
    return {
      ...decodeCommon(payload, { event, machine, raw, tools }),
      projectFromCwd: workspace === "",
      ignore: ignoring(event, raw),
    };
  },

  // Before a tool, `{}`, an unknown key or a failing exit code is a denial. Only silence is no
  // objection.
  encode({ decision, reason, context }, { event }) {
    if (decision === "block") {
      return jsonReply({ decision: event === "stop" ? "continue" : "deny", reason });
    }
    // A plain "ask" only applies the user's own rules.
    if (decision === "ask") return jsonReply({ decision: "force_ask", reason });
    return context ? jsonReply({ injectSteps: [{ ephemeralMessage: context }] }) : SILENCE;
  },

  setup({ home }) {
    const root = `${home}/.gemini`;
    const file = `${root}/config/hooks.json`;
    return {
      presence: {
        programs: ["agy"],
        files: ["antigravity-cli", "antigravity", "antigravity-ide"].map((name) =>
          `${root}/${name}`
        ),
      },
      wiring: {
        kind: "stanzas",
        file,
        syntax: "json",
        windowsShell: "cmd",
        unquotedOnWindows: true,
        list: (native) => [BUNDLE, native],
        entry({ native, command, timeoutSeconds }) {
          const handler = { type: "command", command, timeout: timeoutSeconds };
          return native.endsWith("ToolUse") ? { matcher: "*", hooks: [handler] } : handler;
        },
      },
      offSwitches: [{ file, syntax: "json", key: [BUNDLE, "enabled"], offWhen: false }],
      blocksOnFailure: true,
      shellPayload: (CommandLine, Cwd) => ({
        workspacePaths: [Cwd],
        toolCall: { name: "run_command", args: { CommandLine, Cwd } },
      }),
    };
  },
} satisfies Harness;
