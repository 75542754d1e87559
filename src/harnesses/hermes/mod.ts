import type { Ability } from "../../core/abilities.ts";
import type { EventName } from "../../core/events.ts";
import { isObject, type JsonObject, listOf, parseJson, textOf } from "../../core/json.ts";
import { outputText } from "../../core/output.ts";
import { deletion, type Draft, splitPatch, type ToolTable } from "../../core/tools.ts";
import type { Verdict } from "../../core/verdict.ts";
import { attempt, readText } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import type { Harness } from "../harness.ts";
import { unchanged } from "../shared/common.ts";
import { decodePlugin, encodePlugin, offByVariable, shimFiles, textIn } from "../shared/plugin.ts";

const tools: ToolTable = {
  terminal: {
    as: "Bash",
    keys: { command: "command", run_in_background: "background" },
    directory: "workdir",
  },
  // Text for a command that is already running.
  process: ({ action }) =>
    action === "write" || action === "submit"
      ? { as: "Bash", keys: { command: "data" } }
      : { as: "process" },
  read_file: { as: "Read", keys: { file_path: "path", offset: "offset", limit: "limit" } },
  write_file: { as: "Write", keys: { file_path: "path", content: "content" } },
  patch: ({ mode, patch }) =>
    mode === "patch" ? splitPatch(patch) : {
      as: "Edit",
      keys: {
        file_path: "path",
        old_string: "old_string",
        new_string: "new_string",
        replace_all: "replace_all",
      },
    },
  search_files: ({ target }) => ({
    as: target === "files" || target === "find" ? "Glob" : "Grep",
    keys: { pattern: "pattern", path: "path", glob: "file_glob" },
  }),
  web_extract: ({ urls }) => listOf(urls).map((url) => ({ name: "WebFetch", input: { url } })),
  web_search: { as: "WebSearch" },
  delegate_task: ({ tasks }) => tasks ? { as: "Agent" } : { as: "Agent", keys: { prompt: "goal" } },
  ...unchanged("clarify memory session_search skill_view skills_list todo"),
};

/** What `skill_manage` does to the files of the skill in `folder`. */
function skillChange(args: JsonObject, folder: string): Draft[] {
  const { action, old_string, new_string, content, file_content } = args;
  const [manual, file_path] = [
    `${folder}/SKILL.md`,
    `${folder}/${textOf(args.file_path, "SKILL.md")}`,
  ];
  switch (action) {
    case "create":
    case "edit":
      return [{ name: "Write", input: { file_path: manual, content } }];
    case "write_file":
      return [{ name: "Write", input: { file_path, content: file_content } }];
    case "patch":
      return [{ name: "Edit", input: { file_path, old_string, new_string } }];
    case "remove_file":
      return [deletion(file_path)];
    default:
      return action === "delete" ? [deletion(folder)] : [];
  }
}

function toolsFor({ skill_folder }: JsonObject): ToolTable {
  const folder = textOf(skill_folder);
  return folder ? { ...tools, skill_manage: (args) => skillChange(args, folder) } : tools;
}

/**
 * `hermes profile use` sends every later run to another root, unless the variable names a profile
 * already.
 */
function rootOf(machine: Machine): string {
  const local = machine.pathFrom("LOCALAPPDATA") ?? `${machine.home}/AppData/Local`;
  const root = machine.pathFrom("HERMES_HOME") ??
    (machine.os === "windows" ? `${local}/hermes` : `${machine.home}/.hermes`);
  const profile = attempt(() => readText(`${root}/active_profile`))?.trim() ?? "";
  return /^[a-z0-9][\w-]*$/.test(profile) && profile !== "default"
    ? `${root}/profiles/${profile}`
    : root;
}

/**
 * A result is most often a JSON object in a string. `key` is where it keeps its text, if it has one
 * such place.
 */
function readResult(result: unknown): { fields?: JsonObject; key?: string; text: string } {
  const fields = typeof result === "string" ? parseJson(result) : undefined;
  if (!isObject(fields)) return { text: outputText(result) };
  const keys = ["output", "content", "result", "error"].filter((name) =>
    typeof fields[name] === "string"
  );
  const key = keys.find((name) => fields[name] !== "") ?? keys[0];
  return { fields, key, text: textOf(key ? fields[key] : result) };
}

/** Hermes reads its results back, so one that is JSON stays JSON. */
function newResult({ output, context }: Verdict, result: unknown): string {
  const old = readResult(result);
  const text = output === undefined ? old.text : outputText(output);
  const fields = old.key ? { ...old.fields, [old.key]: text } : readResult(text).fields;
  if (!fields) return [text, context].filter(Boolean).join("\n\n");
  return JSON.stringify({ ...fields, hook_context: context || undefined });
}

function limitsOf(payload: JsonObject, event: EventName): Ability[] {
  if (event === "stop") return "changed_paths" in payload ? [] : ["block"];
  if (event === "before_tool") return payload.has_ui === false ? ["ask"] : [];
  // A result with an image cannot be put back as text, and that of a call with no id goes to a
  // script.
  if (isObject(payload.result)) return ["replace", "context"];
  return payload.tool_call_id === "" ? ["context"] : [];
}

export default {
  id: "hermes",
  title: "Hermes",
  known: { how: "live", version: "0.19.0" },
  timeoutSeconds: 600,
  tools,
  events: {
    session_start: {
      native: "pre_llm_call",
      can: ["context", "message"],
      note: "comes with the first prompt",
    },
    session_end: { native: "on_session_finalize", can: [] },
    prompt_submit: { native: "pre_llm_call", can: ["context", "message"] },
    before_tool: { native: "pre_tool_call", can: ["block", "ask", "rewrite", "message"] },
    permission_request: { native: "pre_approval_request", can: [] },
    after_tool: { native: "tool_execution", can: ["replace", "context", "message"] },
    after_tool_failure: { native: "tool_execution", can: ["replace", "context", "message"] },
    before_compact: { gap: "no such event" },
    after_compact: { gap: "no such event" },
    subagent_start: { native: "subagent_start", can: ["context"] },
    subagent_stop: { native: "subagent_stop", can: [] },
    stop: {
      native: "pre_verify",
      can: ["block", "message"],
      note: "only a turn that edited a file can be kept going, 3 times by default",
    },
    notification: { gap: "no such event" },
  },
  consent: () => import("./consent.ts"),

  decode(payload, wired, machine) {
    const result = payload.result === undefined ? undefined : readResult(payload.result);
    const failed = wired === "after_tool" &&
      Boolean(result?.fields?.error || result?.fields?.exit_code);
    const event = failed ? "after_tool_failure" : wired;
    const facts = {
      prompt: event === "prompt_submit" ? textIn(payload.user_message) : undefined,
      tool_response: result?.fields ?? payload.result,
      error: failed ? result?.text : undefined,
      last_assistant_message: payload.final_response ?? payload.assistant_response ??
        payload.child_summary,
      ...(event === "permission_request" &&
        { tool_name: "terminal", tool_input: { command: payload.command } }),
    };
    return {
      ...decodePlugin(payload, facts, { event, machine, tools: toolsFor(payload) }),
      output: result?.text,
      cannot: limitsOf(payload, event),
      // A second model decides these, and the user is not asked.
      ignore: payload.surface === "smart",
    };
  },

  encode(verdict, { raw }) {
    const changesResult = raw.result !== undefined &&
      (verdict.output !== undefined || verdict.context !== "");
    return encodePlugin(
      changesResult ? { ...verdict, context: "", output: newResult(verdict, raw.result) } : verdict,
    );
  },

  setup(machine) {
    const root = rootOf(machine);
    return {
      presence: {
        programs: ["hermes"],
        files: ["config.yaml", ".env", "state.db"].map((name) => `${root}/${name}`),
      },
      wiring: {
        kind: "folder",
        path: `${root}/plugins/nxthooks`,
        contents: shimFiles("hermes", machine),
      },
      warnings: offByVariable("HERMES_SAFE_MODE", machine),
      consentFile: `${root}/config.yaml`,
      shellPayload: (command, cwd) => ({ cwd, tool_name: "terminal", args: { command } }),
    };
  },
} satisfies Harness;
