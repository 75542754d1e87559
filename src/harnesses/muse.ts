import { listOf, objectOf } from "../core/json.ts";
import type { ToolTable } from "../core/tools.ts";
import type { Verdict } from "../core/verdict.ts";
import { clip, jsonSize } from "./shared/clip.ts";
import {
  decodeCommon,
  defined,
  encodeCommon,
  GROUPS_UNDER_HOOKS,
  pickKeys,
  shellPayload,
} from "./shared/common.ts";
import { hooksIn, invalidHandlerWarnings } from "./shared/handlers.ts";
import type { Harness } from "./harness.ts";
import { likelyEdit, likelyRead, likelyShell, likelyWrite } from "./shared/unconfirmed.ts";

const tools: ToolTable = {
  bash: { ...pickKeys("Bash", "command"), directory: "workdir" },
  // Text for a shell that is already running.
  bash_input: likelyShell,
  read_file: likelyRead,
  write_file: likelyWrite,
  edit_file: likelyEdit,
};

/**
 * Muse kills a hook that prints over 16 KiB, and goes on without its answer. This leaves room for
 * the keys.
 */
const TEXT_BYTES = 16_000;

function withinLimit(verdict: Verdict): Verdict {
  const reason = clip(
    verdict.reason,
    TEXT_BYTES - Math.min(jsonSize(verdict.context), TEXT_BYTES / 2),
  );
  return {
    ...verdict,
    reason,
    context: clip(verdict.context, TEXT_BYTES - jsonSize(verdict.args ?? reason)),
  };
}

/** For each of these faults in the user's own hooks, Muse drops the whole file. */
function voidingEntries(file: string): string[] {
  const strayKeys = Object.entries(hooksIn(file)).flatMap(([event, groups]) =>
    listOf(groups).flatMap((group) => Object.keys(objectOf(group))).filter((key) =>
      key !== "matcher" && key !== "hooks"
    )
      .map((key) =>
        `no hook in ${file} runs, because a group on ${event} has the key ${JSON.stringify(key)}`
      )
  );
  return [
    ...strayKeys,
    ...invalidHandlerWarnings(file, ({ timeout = 0 }) => !Number.isInteger(timeout)),
  ];
}

export default {
  id: "muse",
  title: "Muse Code",
  known: { how: "documentation" },
  timeoutSeconds: 600,
  events: {
    session_start: { native: "SessionStart", can: ["context"] },
    session_end: { native: "SessionEnd", can: [] },
    prompt_submit: { native: "UserPromptSubmit", can: ["block", "context"] },
    before_tool: {
      native: "PreToolUse",
      can: ["block", "ask", "rewrite", "context"],
      note: "a call over 256 KiB skips every hook",
    },
    permission_request: { native: "PermissionRequest", can: ["block", "approve"] },
    after_tool: { native: "PostToolUse", can: ["context"] },
    after_tool_failure: { native: "PostToolUseFailure", can: [] },
    before_compact: { native: "PreCompact", can: [] },
    after_compact: { native: "PostCompact", can: [] },
    subagent_start: { native: "SubagentStart", can: ["context"] },
    subagent_stop: { native: "SubagentStop", can: ["block"] },
    stop: { native: "Stop", can: ["block"] },
    notification: { native: "Notification", can: [] },
  },
  ownEvents: [
    "PreLLMCall",
    "PostLLMCall",
    "PostToolBatch",
    "StopFailure",
    "ToolUseStart",
    "SessionFork",
    "Interrupt",
  ],
  tools,

  decode: (raw, event, machine) =>
    decodeCommon({ ...raw, ...defined({ agent_id: raw.subagent_id }) }, {
      event,
      machine,
      raw,
      tools,
    }),

  // A rewrite is marked with "allow", so it cannot also ask; and it cannot be cut.
  takesRewrite: ({ decision, args }) => decision !== "ask" && jsonSize(args) < TEXT_BYTES - 100,

  // One key that Muse does not expect discards the whole answer.
  encode(whole, call) {
    const verdict = withinLimit(whole);
    // "allow" skips no approval here.
    return encodeCommon(verdict, call, {
      specific: verdict.args === undefined ? {} : { permissionDecision: "allow" },
    });
  },

  setup(machine) {
    const root = `${machine.pathFrom("XDG_CONFIG_HOME") ?? `${machine.home}/.config`}/muse`;
    const file = `${root}/settings.json`;
    return {
      presence: { programs: ["muse"], files: [file, `${root}/trust.json`, `${root}/auth.json`] },
      // Muse does not start without its schema_version.
      wiring: {
        ...GROUPS_UNDER_HOOKS,
        file,
        syntax: "json",
        required: { schema_version: 1 },
        windowsShell: "cmd",
      },
      warnings: voidingEntries(file),
      shellPayload: shellPayload("bash"),
    };
  },
} satisfies Harness;
