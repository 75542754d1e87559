import { readExit } from "../../core/answer.ts";
import type { EventName } from "../../core/events.ts";
import { blockedBy, commonFields, type Dialect, toolIn } from "../shared/dialect.ts";

/** The names of its drop-in scripts. */
export const NEOX_SCRIPTS: Readonly<Record<string, EventName>> = {
  "pre-tool-call": "before_tool",
  "post-tool-call": "after_tool",
  "pre-session": "session_start",
  "post-session": "session_end",
};

/** On any other event Neox does not read the answer. */
const ANSWERED: readonly EventName[] = [
  "before_tool",
  "permission_request",
  "prompt_submit",
  "before_compact",
];

export default {
  toolNames: {
    Bash: ["execute_shell"],
    Read: ["readfile"],
    Write: ["write_file"],
    Edit: ["edit", "edit_file"],
  },
  eventNames: NEOX_SCRIPTS,
  startsIn: "project",
  projectVariable: "NEOX_WORKSPACE",
  usesCmd: true,
  // It ignores case. Its own tools' names need no flag for that, and so stay with the quick engine.
  matcher: (pattern) =>
    /^[a-z_|]+$/.test(pattern) && !pattern.includes("mcp__") ? pattern : `(?i:${pattern})`,
  defaults: () => ({ timeoutMs: 10_000 }),

  translate(envelope, hook) {
    const { name, input } = toolIn(this, envelope, hook);
    const { event, hook_event_name, project, session_id, tool_output } = envelope;
    const type = Object.keys(NEOX_SCRIPTS).find((script) => NEOX_SCRIPTS[script] === event) ?? "";
    return {
      payload: {
        timestamp: new Date().toISOString(),
        ...commonFields(envelope),
        hook_event: hook_event_name,
        hook_type: type || undefined,
        workspace: project,
        tool_name: name,
        tool_args: input,
        tool_result: event.startsWith("after_tool") ? tool_output : undefined,
      },
      variables: {
        NEOX_HOOK_EVENT: hook_event_name,
        NEOX_HOOK_TYPE: type,
        NEOX_TOOL_NAME: name,
        NEOX_WORKSPACE: project,
        NEOX_SESSION_ID: session_id,
      },
    };
  },

  read(exit, event, { action }) {
    const { decision, reason, context, failure } = readExit(exit, { contextLines: false });
    if (!ANSWERED.includes(event)) return { failure };
    if (exit.code === 2) return { decision: "block", reason: reason || blockedBy(exit).reason };
    // A drop-in script also blocks with 1, and then keeps its output to itself. A command from its
    // settings does not.
    if (exit.code === 1 && !exit.fault && action.kind === "source") return { decision: "block" };
    const counts = decision === "block" ||
      (decision === "approve" && event === "permission_request");
    return { decision: counts ? decision : undefined, reason, context, failure };
  },
} satisfies Dialect;
