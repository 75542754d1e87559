import { textOf } from "../core/json.ts";
import { replacementText } from "../core/output.ts";
import type { ToolTable } from "../core/tools.ts";
import { clip } from "./shared/clip.ts";
import {
  decodeCommon,
  defined,
  GROUPS_UNDER_HOOKS,
  shellPayload,
  unchanged,
  withMcp,
} from "./shared/common.ts";
import { type Harness, jsonReply, SILENCE } from "./harness.ts";
import { likelyDeletion, likelyEdit, likelyRead, likelyWrite } from "./shared/unconfirmed.ts";

const tools: ToolTable = {
  shell: { as: "Bash", keys: { command: "cmd" } },
  read: likelyRead,
  write: likelyWrite,
  edit: likelyEdit,
  remove: likelyDeletion,
  ...unchanged("exit todo_action"),
};

/** Pool ends a run and tracks its work through these. A hook that blocked them would trap it. */
const OWN_TOOLS: readonly unknown[] = ["exit", "todo_action"];

/** For context, and for a new output. */
const TEXT_BYTES = 32 * 1024;

export default {
  id: "pool",
  title: "Pool",
  known: { how: "documentation" },
  timeoutSeconds: 600,
  events: {
    session_start: { native: "SessionStart", can: ["context"] },
    session_end: { gap: "no such event" },
    prompt_submit: { native: "UserPromptSubmit", can: ["block", "context"] },
    // Pool can rewrite a call and keep a turn going, but no source confirms the answer for either.
    before_tool: { native: "PreToolUse", can: ["block"] },
    permission_request: { gap: "no such event" },
    after_tool: { native: "PostToolUse", can: ["replace"] },
    after_tool_failure: { gap: "no such event" },
    // It takes context here, but no source says that the model then sees it, so that waits for a
    // prompt.
    before_compact: { native: "PreCompact", can: [] },
    after_compact: { gap: "no such event" },
    subagent_start: { gap: "no such event" },
    subagent_stop: { gap: "no such event" },
    stop: { native: "Stop", can: [] },
    notification: { gap: "no such event" },
  },
  tools,

  decode(raw, event, machine) {
    const payload = {
      ...raw,
      ...defined({
        tool_use_id: raw.tool_call_id,
        tool_response: raw.tool_output,
        transcript_path: raw.trajectory_path,
      }),
    };
    const mcp = /^(?:mcp__)?(.+?)__(.+)$/s.exec(textOf(raw.tool_name))?.slice(1);
    return {
      ...decodeCommon(payload, {
        event,
        machine,
        raw,
        tools: withMcp(tools, raw.tool_name, mcp),
      }),
      ignore: OWN_TOOLS.includes(raw.tool_name),
    };
  },

  // Claude Code's spelling of these keys does nothing.
  encode({ decision, reason, context, output }, { event }) {
    const denial = decision === "block" && event === "before_tool";
    const answer = defined({
      ...(decision === "block" && !denial && { decision, reason }),
      hook_specific_output: defined({
        ...(denial && { permission_decision: "deny", permission_decision_reason: reason }),
        additional_context: clip(context, TEXT_BYTES),
        updated_tool_output: output === undefined
          ? undefined
          : clip(replacementText(output), TEXT_BYTES),
      }),
    });
    return answer ? jsonReply(answer) : SILENCE;
  },

  setup({ home }) {
    const root = `${home}/.config/poolside`;
    const file = `${root}/settings.yaml`;
    return {
      presence: {
        programs: ["pool"],
        ambiguousWithout: root,
        files: [file, `${root}/credentials.json`],
      },
      wiring: {
        ...GROUPS_UNDER_HOOKS,
        file,
        syntax: "yaml",
        windowsShell: "cmd",
        // Every event needs a matcher, though only those of tools use it.
        entry: ({ command, timeoutSeconds }) => ({
          name: "nxthooks",
          matcher: "*",
          command,
          timeout: timeoutSeconds,
        }),
      },
      shellPayload: shellPayload("shell", "cmd"),
    };
  },
} satisfies Harness;
