import type { ToolTable } from "../../core/tools.ts";
import { decodeCommon, encodeCommon, shellPayload, veto } from "../shared/common.ts";
import type { Harness } from "../harness.ts";
import { likelyEdit, likelyWrite } from "../shared/unconfirmed.ts";

const tools: ToolTable = { write_file: likelyWrite, edit_file: likelyEdit };

const UNDOCUMENTED = { gap: "not documented" };

export default {
  id: "nova",
  title: "Nova",
  known: { how: "documentation" },
  // There is a cap, of unknown size. This is the value in the vendor's example.
  timeoutSeconds: 10,
  events: {
    session_start: { native: "SessionStart", can: [], unproven: ["event"] },
    session_end: UNDOCUMENTED,
    prompt_submit: { native: "UserPromptSubmit", can: ["context"] },
    before_tool: {
      native: "PreToolUse",
      can: ["block"],
      note: "experimental: the names of most tools are a guess",
    },
    permission_request: UNDOCUMENTED,
    after_tool: { native: "PostToolUse", can: [] },
    after_tool_failure: UNDOCUMENTED,
    before_compact: UNDOCUMENTED,
    after_compact: UNDOCUMENTED,
    subagent_start: UNDOCUMENTED,
    subagent_stop: UNDOCUMENTED,
    stop: UNDOCUMENTED,
    notification: UNDOCUMENTED,
  },
  tools,
  dialect: () => import("./dialect.ts"),
  importer: () => import("./importer.ts"),

  decode: (payload, event, machine) => decodeCommon(payload, { event, machine, tools }),

  // Any exit code but 0 blocks, and nothing else does.
  encode: (verdict, call) =>
    verdict.decision === "block" ? veto(verdict.reason) : encodeCommon(verdict, call),

  setup({ home }) {
    const root = `${home}/.compass`;
    return {
      // Other programs are called nova, and others keep a .compass folder, so it takes both.
      presence: { programs: ["nova"], ambiguousWithout: root, files: [] },
      wiring: {
        kind: "stanza-files",
        windowsShell: "cmd",
        file: (native) => `${root}/hooks/${native}/nxthooks.yaml`,
        // Despite the extension: front matter, then a shell command.
        text: ({ command, timeoutSeconds }) =>
          `---\ndescription: Run nxthooks\nenabled: true\ntimeout: ${
            timeoutSeconds * 1000
          }\n---\n${command}\n`,
      },
      blocksOnFailure: true,
      shellPayload: shellPayload("bash"),
    };
  },
} satisfies Harness;
