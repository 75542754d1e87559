// Beside the usual shell call, write and edit, harnesses have other ways to run a command or touch
// a file.
import assert from "node:assert/strict";
import { relative } from "../../src/core/paths.ts";
import { MACHINE, subject } from "../support/harnesses/mod.ts";
import { type Json, PROJECT } from "../support/harnesses/model.ts";

const PATCH = "*** Begin Patch\n*** Add File: a\n+text\n*** End Patch";
const MOVE = ["Edit delete a", "Edit write b"];

/**
 * Each row is a tool, its arguments, and each use that hooks see: its name, then its command or its
 * files.
 */
const CALLS: Record<string, [tool: string, args: unknown, uses: string[]][]> = {
  cursor: [
    ["ApplyPatch", PATCH, ["Write write a"]],
    ["ApplyPatch", { description: "Add a", patch: PATCH }, ["Write write a"]],
    ["StrReplace", { path: "a", old_string: "1", new_string: "2" }, ["Edit edit a"]],
  ],
  antigravity: [
    ["send_command_input", { CommandId: "1", Input: "git push\n" }, ["Bash git push\n"]],
    ["manage_task", { Action: "send_input", Input: "git push\n" }, ["Bash git push\n"]],
    ["manage_task", { Action: "list" }, ["manage_task"]],
    ["grep_search", { Query: "KEY", SearchPath: "a" }, ["Grep read a"]],
    ["write_file", { TargetFile: "a", CodeContent: "text" }, ["Write write a"]],
    ["delete_file", { TargetFile: "a" }, ["Edit delete a"]],
  ],
  neox: [
    ["execute_bash", { code: "git push" }, ["Bash git push"]],
    ["edit_batch", {
      edits: [{ file_path: "a", new_string: "1" }, {
        file_path: "b",
        hunks: [{ new_string: "2" }],
      }],
    }, [
      "Edit edit a",
      "Edit edit b",
    ]],
    ["write_file", { files: '[{"file_path":"a","content":"text"}]' }, ["Write write a"]],
    ["delete_file", { path: "a" }, ["Edit delete a"]],
    ["rename_file", { source_path: "a", destination_path: "b" }, MOVE],
    ["call_tool", { name: "delete_file", args: { path: "a" } }, ["Edit delete a"]],
  ],
  grok: [
    ["monitor", { command: "git push" }, ["Bash git push"]],
    ["github__get", { tool_name: "github__get", tool_input: { path: "a" } }, ["mcp__github__get"]],
  ],
  vibe: [
    ["process.start", { command: "git push" }, ["Bash git push"]],
    ["process.write", { processId: "1", text: "git push" }, ["Bash git push"]],
    ["file_system.search_replace", { file_path: "a", content: [{ new_str: "1" }, {}] }, [
      "Edit edit a",
      "Edit edit a",
    ]],
    ["mcp_github.delete_file", { path: "a" }, ["mcp__github__delete_file"]],
  ],
  kilo: [
    ["background_process", { action: "start", command: "git push" }, ["Bash git push"]],
    ["background_process", { action: "list" }, ["background_process"]],
  ],
  cline: [
    ["run_commands", { commands: ["ls", "git push"] }, ["Bash ls", "Bash git push"]],
    ["run_commands", { commands: "git push" }, ["Bash git push"]],
    ["run_commands", { cmd: "git push" }, ["Bash git push"]],
    ["run_commands", [{ command: "rm", args: ["a b"] }], ["Bash rm 'a b'"]],
    ["run_commands", "git push", ["Bash git push"]],
    ["read_files", { files: ["a", { filePath: "b" }] }, ["Read read a", "Read read b"]],
    ["read_files", { file_paths: "a" }, ["Read read a"]],
    ["editor", { path: "a", new_text: "1", insert_line: 2 }, ["Edit edit a"]],
    ["editor", { path: "a", new_text: "1", old_text: null }, ["Write write a"]],
    ["apply_patch", PATCH, ["Write write a"]],
  ],
  vscode: [
    ["send_to_terminal", { id: "1", command: "git push" }, ["Bash git push"]],
    ["create_and_run_task", { task: { command: "git", args: ["push"] } }, ["Bash git push"]],
    ["insert_edit_into_file", { filePath: "a", code: "1" }, ["Edit edit a"]],
    ["multi_replace_string_in_file", { replacements: [{ filePath: "a" }, { filePath: "b" }] }, [
      "Edit edit a",
      "Edit edit b",
    ]],
    ["apply_patch", { input: PATCH }, ["Write write a"]],
    ["edit_notebook_file", { filePath: "a", newCode: "1" }, ["NotebookEdit edit a"]],
    ["memory", { command: "create", path: "/memories/a", file_text: "1" }, ["memory"]],
  ],
  muse: [["apply_patch", { input: PATCH }, ["Write write a"]]],
  pool: [["github__delete_file", { path: "a" }, ["mcp__github__delete_file"]]],
  nova: [
    ["bash", { command: "git push" }, ["Bash git push"]],
    ["execute_command", { command: "git push" }, ["Bash git push"]],
    ["run_terminal_cmd", { cmd: "git push" }, ["Bash git push"]],
    ["read_file", { path: "a" }, ["Read read a"]],
    ["github_delete_file", { path: "a" }, ["github_delete_file"]],
    ["command_status", { id: "1" }, ["command_status"]],
  ],
  hermes: [
    ["process", { action: "submit", session_id: "p1", data: "git push" }, ["Bash git push"]],
    ["process", { action: "poll", session_id: "p1" }, ["process"]],
    ["search_files", { target: "find", pattern: "*" }, ["Glob"]],
    ["web_extract", { urls: ["one", "two"] }, ["WebFetch", "WebFetch"]],
    ["skill_manage", { action: "create", content: "text" }, ["Write write skill/SKILL.md"]],
    ["skill_manage", { action: "patch", file_path: "a", new_string: "2" }, ["Edit edit skill/a"]],
    ["skill_manage", { action: "remove_file", file_path: "a" }, ["Edit delete skill/a"]],
    ["skill_manage", { action: "delete" }, ["Edit delete skill"]],
  ],
  agentix: [
    ["Grep", { pattern: "KEY", directory: "sub", path_or_dir: "a" }, ["Grep read sub/a"]],
    ["Memories", { command: " Create", path: "a", content: "text" }, ["Write write a"]],
    ["Memories", { command: "rename", path: "a", new_path: "b" }, MOVE],
  ],
};

function payloadFor(id: string, tool_name: string, tool_input: unknown): Json {
  const usual = { ...subject(id).model.shell("ls"), skill_folder: `${PROJECT}/skill` };
  if (id === "antigravity") return { ...usual, toolCall: { name: tool_name, args: tool_input } };
  const key = ["tool_input", "tool_args", "args"].find((each) => each in usual)!;
  return { ...usual, tool_name, [key]: tool_input };
}

for (const [id, calls] of Object.entries(CALLS)) {
  Deno.test(`${id}: its other tools reach the guards of commands and files`, () => {
    for (const [tool, args, expected] of calls) {
      const { uses } = subject(id).harness.decode(
        payloadFor(id, tool, args),
        "before_tool",
        MACHINE,
      ).tool!;
      const seen = uses.map(({ name, input, files }) =>
        [
          name,
          ...name === "Bash"
            ? [input.command]
            : files.flatMap(({ action, path }) => [action, relative(PROJECT, path)]),
        ]
          .join(" ")
      );
      assert.deepEqual(seen, expected, tool);
    }
  });
}
