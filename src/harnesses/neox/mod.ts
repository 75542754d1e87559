import { type JsonObject, listOf, objectOf, textOf } from "../../core/json.ts";
import type { Draft, ToolSpec, ToolTable } from "../../core/tools.ts";
import { clip } from "../shared/clip.ts";
import { decodeCommon, defined, GROUPS_UNDER_HOOKS, PERMISSIONS } from "../shared/common.ts";
import { type Harness, jsonReply, SILENCE } from "../harness.ts";
import { move } from "../shared/move.ts";
import {
  likelyDeletion,
  likelyEdit,
  likelyRead,
  likelyShell,
  likelyWrite,
  pathIn,
  textIn,
  unpacked,
} from "../shared/unconfirmed.ts";

function written(file: JsonObject): Draft {
  const [file_path, content] = [pathIn(file), file.content];
  return file.mode === "append"
    ? { name: "Edit", input: { file_path, old_string: "", new_string: content } }
    : { name: "Write", input: { file_path, content } };
}

const write: ToolSpec = (args) => {
  const batch = listOf(unpacked(args.files)).map((file) => ({
    mode: args.mode,
    ...objectOf(file),
  }));
  if (batch.length === 0 && args.mode !== "append") return likelyWrite(args);
  return [...(pathIn(args) ? [args] : []), ...batch].map(written);
};

function edits(file: JsonObject): Draft[] {
  const hunks = listOf(unpacked(file.hunks)).map(objectOf);
  return [...(file.new_string === undefined && hunks.length > 0 ? [] : [file]), ...hunks].map((
    hunk,
  ) => ({
    name: "Edit",
    input: {
      file_path: pathIn(file) || pathIn(hunk),
      old_string: textOf(hunk.old_string),
      new_string: hunk.new_string ?? textIn(hunk),
    },
  }));
}

const edit: ToolSpec = (args) => args.hunks ? edits(args) : likelyEdit(args);

const tools: ToolTable = {
  execute_shell: likelyShell,
  execute_bash: likelyShell,
  readfile: likelyRead,
  write_file: write,
  edit,
  edit_file: edit,
  edit_batch: (args) => listOf(unpacked(args.edits)).map(objectOf).flatMap(edits),
  delete_file: likelyDeletion,
  rename_file: ({ source_path, destination_path }) => move(source_path, destination_path),
};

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
    permission_request: {
      native: "PermissionRequest",
      can: ["block", "approve"],
      unproven: ["event"],
    },
    after_tool: {
      native: "PostToolUse",
      can: [],
      note: "hooks get the first 8,000 characters of the output",
    },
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
  dialect: () => import("./dialect.ts"),
  importer: () => import("./importer.ts"),

  decode(raw, event, machine) {
    const { tool_args, tool_result, ...rest } = raw;
    // Tools that the model has not loaded are reached through this one.
    const { name, args } = raw.tool_name === "call_tool" && textOf(objectOf(tool_args).name)
      ? objectOf(tool_args)
      : { name: raw.tool_name, args: tool_args };
    const payload = {
      ...rest,
      ...defined({
        tool_response: event === "after_tool" ? tool_result : undefined,
        agent_type: event === "subagent_start" ? raw.name : undefined,
      }),
      cwd: raw.workspace,
      tool_name: name,
      tool_input: unpacked(args) ?? args,
    };
    return {
      ...decodeCommon(payload, { event, machine, raw, tools }),
      // Some events name no session, and what any event leaves waiting must meet the next prompt.
      // session_end keeps its session id, so that a repeat can be dropped.
      sessionFromCwd: event !== "session_end",
    };
  },

  // Every key is at the top: `hookSpecificOutput` is not read.
  encode({ decision, reason, context }, { event }) {
    const answer = defined({
      ...(event === "permission_request"
        ? { permissionDecision: decision && PERMISSIONS[decision] }
        : { decision }),
      reason: clip(reason, TEXT_BYTES),
      additionalContext: clip(context, TEXT_BYTES),
    });
    return answer ? jsonReply(answer) : SILENCE;
  },

  setup({ home }) {
    const root = `${home}/.neox`;
    return {
      presence: {
        programs: ["neox"],
        files: [`${root}/logs`, `${root}/config.json`, `${home}/.neox-open`],
      },
      // Not a script in hooks/, which a project's script would replace. A matcher of "*" would
      // match nothing.
      wiring: {
        ...GROUPS_UNDER_HOOKS,
        file: `${root}/settings.json`,
        syntax: "json",
        windowsShell: "cmd",
      },
      shellPayload: (command, workspace) => ({
        workspace,
        tool_name: "execute_shell",
        tool_args: { command },
      }),
    };
  },
} satisfies Harness;
