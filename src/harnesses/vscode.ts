// VS Code's own agent. It loads every file in ~/.copilot/hooks, as Copilot CLI does.
import { type JsonObject, listOf, objectOf, textOf } from "../core/json.ts";
import { splitPatch, type ToolSpec, type ToolTable } from "../core/tools.ts";
import { attempt, readText } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import type { Harness } from "./harness.ts";
import {
  decodeCommon,
  encodeCommon,
  GROUPS_UNDER_HOOKS,
  pickKeys,
  shellPayload,
  unchanged,
  withMcp,
} from "./shared/common.ts";
import { likelyShell, shellUse, textIn } from "./shared/unconfirmed.ts";

const read = { as: "Read", keys: { file_path: "filePath" } };

const replacements: ToolSpec = (args) =>
  listOf(args.replacements).map(objectOf).map(({ filePath, oldString, newString }) => ({
    name: "Edit",
    input: { file_path: filePath, old_string: oldString, new_string: newString },
  }));

const newTask: ToolSpec = ({ task }) => {
  const { command, args } = objectOf(task);
  return [shellUse([command, ...listOf(args)].map(textIn).join(" "))];
};

const tools: ToolTable = {
  run_in_terminal: { ...pickKeys("Bash", "command"), dialect: "native" },
  send_to_terminal: likelyShell,
  create_and_run_task: newTask,
  read_file: read,
  view_image: read,
  create_file: { as: "Write", keys: { file_path: "filePath", content: "content" } },
  replace_string_in_file: {
    as: "Edit",
    keys: { file_path: "filePath", old_string: "oldString", new_string: "newString" },
  },
  multi_replace_string_in_file: replacements,
  insert_edit_into_file: { as: "Edit", keys: { file_path: "filePath", new_string: "code" } },
  apply_patch: ({ input }) => splitPatch(input),
  edit_notebook_file: {
    as: "NotebookEdit",
    keys: { notebook_path: "filePath", cell_id: "cellId", new_source: "newCode" },
  },
  grep_search: { as: "Grep", keys: { pattern: "query", glob: "includePattern" } },
  file_search: { as: "Glob", keys: { pattern: "query" } },
  fetch_webpage: ({ urls, query }) =>
    listOf(urls).map((url) => ({ name: "WebFetch", input: { url, prompt: query } })),
  runSubagent: { as: "Agent" },
  ...unchanged(`
    copilot_getNotebookSummary create_directory execution_subagent explore_subagent
    get_changed_files get_errors get_task_output get_terminal_output get_vscode_api github_repo
    github_text_search kill_terminal list_dir manage_todo_list memory read_notebook_cell_output
    read_project_structure resolve_memory_file_uri runTests search_subagent
    search_workspace_symbols semantic_search skill switch_agent terminal_last_command
    terminal_selection test_search testFailure tool_search vscode_askQuestions
  `),
};

const EDITIONS = ["Code", "Code - Insiders"];
const HOOKS_FOLDER_OFF = /"~\/\.copilot\/hooks"\s*:\s*false/;

/** The folder of each edition's settings. */
function dataFolders({ os, home, pathFrom }: Machine): string[] {
  const base = {
    linux: pathFrom("XDG_CONFIG_HOME") ?? `${home}/.config`,
    darwin: `${home}/Library/Application Support`,
    windows: pathFrom("APPDATA") ?? `${home}/AppData/Roaming`,
  }[os];
  return EDITIONS.map((edition) => `${base}/${edition}`);
}

function withCommonKeys(raw: JsonObject): JsonObject {
  return raw.source === "new" ? { ...raw, source: "startup" } : raw;
}

export default {
  id: "vscode",
  title: "VS Code",
  known: { how: "documentation" },
  timeoutSeconds: 600,
  events: {
    session_start: { native: "SessionStart", can: ["context", "message"] },
    session_end: { gap: "no such event" },
    prompt_submit: { native: "UserPromptSubmit", can: ["block", "message"] },
    before_tool: {
      native: "PreToolUse",
      can: ["block", "ask", "approve", "rewrite", "context", "halt", "message"],
    },
    permission_request: { gap: "no such event" },
    after_tool: { native: "PostToolUse", can: ["context", "halt", "message"] },
    after_tool_failure: { gap: "no such event" },
    before_compact: { native: "PreCompact", can: [] },
    after_compact: { gap: "no such event" },
    subagent_start: { native: "SubagentStart", can: ["context"] },
    subagent_stop: { native: "SubagentStop", can: ["block"] },
    stop: { native: "Stop", can: ["block", "message"] },
    notification: { gap: "no such event" },
  },
  tools,

  decode(raw, event, machine) {
    // A server's name may hold underscores too, so hooks can also match the native name.
    const mcp = /^mcp_([^_]+)_(.+)$/s.exec(textOf(raw.tool_name))?.slice(1);
    const known = withMcp(tools, raw.tool_name, mcp);
    return decodeCommon(withCommonKeys(raw), { event, machine, raw, tools: known });
  },

  encode(verdict, call) {
    const { decision, reason } = verdict;
    if (decision !== "block") return encodeCommon(verdict, call);
    if (call.event === "stop") {
      return encodeCommon(verdict, call, { specific: { decision, reason } });
    }
    // Only a halt is documented to refuse a prompt.
    return encodeCommon(
      call.event === "prompt_submit" ? { ...verdict, halt: reason } : verdict,
      call,
    );
  },

  setup(machine) {
    const { home } = machine;
    const data = dataFolders(machine);
    const settings = data.map((folder) => `${folder}/User/settings.json`);
    const folders = [".vscode", ".vscode-insiders", ".vscode-server"];
    return {
      presence: {
        programs: ["code", "code-insiders"],
        files: [...data, ...folders.map((folder) => `${home}/${folder}`)],
      },
      wiring: {
        ...GROUPS_UNDER_HOOKS,
        file: `${home}/.copilot/hooks/nxthooks-vscode.json`,
        syntax: "json",
        windowsShell: "powershell",
        entry: ({ command, timeoutSeconds }) => ({
          type: "command",
          command,
          timeout: timeoutSeconds,
        }),
      },
      // Not an off switch, since a dispatch through Claude Code's entry must know of it too.
      warnings: settings
        .filter((file) => HOOKS_FOLDER_OFF.test(attempt(() => readText(file)) ?? ""))
        .map((file) => `switched off by chat.hookFilesLocations in ${file}`),
      offSwitches: [...settings, ".vscode/settings.json"]
        .map((file) => ({ file, syntax: "loose-json", key: ["chat.useHooks"], offWhen: false })),
      // Copilot CLI runs this entry too, and refuses a call when it fails.
      blocksOnFailure: true,
      shellPayload: shellPayload("run_in_terminal"),
    };
  },
} satisfies Harness;
