import { type JsonObject, listOf, objectOf, textOf } from "../core/json.ts";
import type { Draft, ToolSpec, ToolTable } from "../core/tools.ts";
import { clip } from "./clip.ts";
import { decodeCommon, defined, GROUPS_UNDER_HOOKS, PERMISSIONS } from "./common.ts";
import { type Harness, jsonReply, SILENCE } from "./harness.ts";
import { likelyEdit, likelyRead, likelyShell, likelyWrite, pathIn, textIn } from "./unconfirmed.ts";

function written(file: JsonObject): Draft {
  const [file_path, content] = [pathIn(file), file.content];
  return file.mode === "append"
    ? { name: "Edit", input: { file_path, old_string: "", new_string: content } }
    : { name: "Write", input: { file_path, content } };
}

const write: ToolSpec = (args) => {
  const batch = listOf(args.files).map((file) => ({ mode: args.mode, ...objectOf(file) }));
  if (batch.length === 0 && args.mode !== "append") return likelyWrite(args);
  return [...(pathIn(args) ? [args] : []), ...batch].map(written);
};

const edit: ToolSpec = (args) => {
  const hunks = listOf(args.hunks).map(objectOf);
  if (hunks.length === 0) return likelyEdit(args);
  return [...(args.new_string === undefined ? [] : [args]), ...hunks].map((hunk) => ({
    name: "Edit",
    input: {
      file_path: pathIn(args) || pathIn(hunk),
      old_string: textOf(hunk.old_string),
      new_string: hunk.new_string ?? textIn(hunk),
    },
  }));
};

const tools: ToolTable = { execute_shell: likelyShell, readfile: likelyRead, write_file: write, edit, edit_file: edit };

/** Neox reads 1 MiB of an answer, which holds a reason and context at most. */
const TEXT_BYTES = 500_000;

export default {
  id: "neox",
  title: "Neox",
  known: { how: "documentation" },
  timeoutSeconds: 600,
  events: {
    session_start: { native: "SessionStart", can: [], unproven: ["event"] },
    session_end: { native: "SessionEnd", can: [], unproven: ["event"] },
    prompt_submit: { native: "UserPromptSubmit", can: ["block", "context"] },
    before_tool: { native: "PreToolUse", can: ["block"], note: "tool events name no session" },
    permission_request: { native: "PermissionRequest", can: ["block", "approve"], unproven: ["event"] },
    after_tool: { native: "PostToolUse", can: [], note: "hooks get the first 8,000 characters of the output" },
    after_tool_failure: { native: "PostToolUseFailure", can: [], unproven: ["event"] },
    before_compact: { native: "PreCompact", can: ["block"] },
    after_compact: { native: "PostCompact", can: [] },
    subagent_start: { native: "SubagentStart", can: [] },
    subagent_stop: { native: "SubagentStop", can: [], unproven: ["event"] },
    // Listed as blocking, but Neox does not wait for the answer.
    stop: { native: "Stop", can: [] },
    notification: { native: "Notification", can: [], unproven: ["event"] },
  },
  ownEvents: [
    "PostToolBatch",
    "StopFailure",
    "PermissionDenied",
    "WorktreeCreate",
    "WorktreeRemove",
    "Elicitation",
    "ElicitationResult",
    "ConfigChange",
  ],
  tools,

  decode(raw, event, machine) {
    const { tool_args, tool_result, ...rest } = raw;
    const payload = {
      ...rest,
      ...defined({
        tool_response: event === "after_tool" ? tool_result : undefined,
        agent_type: event === "subagent_start" ? raw.name : undefined,
      }),
      cwd: raw.workspace,
      tool_input: tool_args,
    };
    // Tool events name no session, and what they leave waiting can only leave with a prompt.
    return { ...decodeCommon(payload, { event, machine, raw, tools }), keptByDirectory: event === "prompt_submit" };
  },

  // Every key is at the top: `hookSpecificOutput` is not read.
  encode({ decision, reason, context }, { event }) {
    const answer = defined({
      ...(event === "permission_request" ? { permissionDecision: decision && PERMISSIONS[decision] } : { decision }),
      reason: clip(reason, TEXT_BYTES),
      additionalContext: clip(context, TEXT_BYTES),
    });
    return answer ? jsonReply(answer) : SILENCE;
  },

  setup({ home }) {
    const root = `${home}/.neox`;
    return {
      presence: { programs: ["neox"], files: [`${root}/logs`, `${root}/config.json`, `${home}/.neox-open`] },
      // Not a script in hooks/, which a project's script would replace. A matcher of "*" would match nothing.
      wiring: { ...GROUPS_UNDER_HOOKS, file: `${root}/settings.json`, syntax: "json", windowsShell: "cmd" },
      shellPayload: (command, workspace) => ({ workspace, tool_name: "execute_shell", tool_args: { command } }),
    };
  },
} satisfies Harness;
