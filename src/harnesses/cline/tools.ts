// Cline's tools. Its shell and its reader take lists, and accept several spellings of each.
import type { ToolCall } from "../../core/call.ts";
import { isObject, type JsonObject, listOf, objectOf } from "../../core/json.ts";
import { splitPatch, type ToolSpec, type ToolTable } from "../../core/tools.ts";
import { pickKeys, unchanged } from "../shared/common.ts";
import { commandOfWords, pathIn, shellUse, textIn } from "../shared/unconfirmed.ts";

/** The items under the first of `keys` that is there, or else the arguments themselves. */
function itemsOf(whole: unknown, keys: readonly string[]): unknown[] {
  const key = keys.find((each) => each in objectOf(whole));
  return [key === undefined ? whole : objectOf(whole)[key]].flat();
}

function commandOf(item: unknown): string {
  if (!isObject(item)) return textIn(item);
  return commandOfWords([item.command ?? item.cmd, ...listOf(item.args)]);
}

const runCommands: ToolSpec = (_args, whole) =>
  itemsOf(whole, ["commands"]).map((item) => ({ ...shellUse(commandOf(item)), dialect: "native" }));

const readFiles: ToolSpec = (_args, whole) =>
  itemsOf(whole, ["files", "file_paths", "paths"]).map((item) => ({
    name: "Read",
    input: { file_path: isObject(item) ? pathIn(item) : item },
  }));

const write = { as: "Write", keys: { file_path: "path", content: "new_text" } };
const edit = {
  as: "Edit",
  keys: { file_path: "path", old_string: "old_text", new_string: "new_text" },
};

const editor: ToolSpec = ({ old_text = null, insert_line = null }) =>
  old_text === null && insert_line === null ? write : edit;

export const tools: ToolTable = {
  run_commands: runCommands,
  read_files: readFiles,
  editor,
  apply_patch: ({ input }, whole) => splitPatch(input ?? whole),
  search_codebase: (_args, whole) =>
    itemsOf(whole, ["queries"]).map((pattern) => ({ name: "Grep", input: { pattern } })),
  fetch_web_content: ({ requests }) =>
    listOf(requests).map((request) => ({ name: "WebFetch", input: objectOf(request) })),
  spawn_agent: { as: "Agent", keys: { prompt: "task" } },
  // Older releases of the extension have these.
  execute_command: { ...pickKeys("Bash", "command"), dialect: "native" },
  read_file: { as: "Read", keys: { file_path: "path" } },
  write_to_file: { as: "Write", keys: { file_path: "path", content: "content" } },
  replace_in_file: { as: "Edit", keys: { file_path: "path", new_string: "diff" } },
  ...unchanged(`
    ask_question skills submit_and_exit team_attach_outcome_fragment team_await_runs team_broadcast
    team_cancel_run team_cleanup team_create_outcome team_finalize_outcome team_list_outcomes
    team_list_runs team_mission_log team_read_mailbox team_review_outcome_fragment team_run_task
    team_send_message team_shutdown_teammate team_spawn_teammate team_status team_task ux_verifier
  `),
};

/** Native arguments for a list of one item, from that item's portable input. */
const SINGLE_ITEM: Readonly<Record<string, (input: JsonObject, args: unknown) => JsonObject>> = {
  run_commands: ({ command }) => ({ commands: [command] }),
  read_files: ({ file_path }, args) => ({
    files: [{ ...objectOf(itemsOf(args, ["files"])[0]), path: file_path }],
  }),
};

/** A list of one command or file is read as that one, so that a hook can rewrite it. */
export function unsplit(call: ToolCall): ToolCall {
  if (!Object.hasOwn(SINGLE_ITEM, call.native) || call.uses.length !== 1) return call;
  const toNative = SINGLE_ITEM[call.native]!;
  return {
    ...call,
    split: false,
    withInput: (input) => unsplit(call.withInput(toNative(input, call.args))),
  };
}
