// Codex keeps a "rollout" for each session. Known live, from 0.177.4, but for the shapes of MCP
// calls, of older releases' shell calls and of compressed files, which are from its issue tracker.
import { fileURLToPath } from "node:url";
import { type JsonObject, listOf, objectOf, parseJson, textOf } from "../../core/json.ts";
import { quoteForShell } from "../../core/quote.ts";
import { attempt } from "../../system/files.ts";
import type { PastCall, Transcripts } from "../shared/transcripts.ts";

/** `directory` is the call's own folder, which may be relative to the session's. */
type Use = Pick<PastCall, "tool" | "input"> & { readonly directory?: string };

const SHELL_TOOLS = ["exec_command", "shell", "shell_command", "local_shell"];
/** Most models call tools from a script. Hooks never see the script, only the calls in it. */
const SCRIPT_TOOLS = ["exec", "wait"];
const RUNS_TEXT = /^-(l?c|Command)$/;
const ABSOLUTE = /^([A-Za-z]:)?[\\/]/;

/** A command that is recorded as an argument list, most often a shell and its text. */
function commandText(command: unknown): string {
  if (typeof command === "string") return command;
  const words = listOf(command).map(String);
  return RUNS_TEXT.test(words.at(-2) ?? "") ? words.at(-1)! : words.map(quoteForShell).join(" ");
}

function shellUse(command: unknown, directory: unknown): Use {
  return { tool: "Bash", input: { command: commandText(command) }, directory: textOf(directory) };
}

/** A call that the model made directly. It is recorded whether or not it then ran. */
function directUse(item: JsonObject): Use | undefined {
  const name = textOf(item.name, item.action && "local_shell");
  if (!name || SCRIPT_TOOLS.includes(name)) return undefined;
  const input = objectOf(item.action ?? parseJson(textOf(item.arguments)));
  if (SHELL_TOOLS.includes(name)) return shellUse(input.cmd ?? input.command, input.workdir);
  if (name === "apply_patch") return { tool: name, input: { command: item.input ?? input.input } };
  const server = textOf(item.namespace).replace(/__$/, "");
  return { tool: server.startsWith("mcp__") ? `${server}__${name}` : name, input };
}

/** A call that a script made. It is recorded only once it has run. */
function scriptedUse(item: JsonObject): Use | undefined {
  if (item.type === "CommandExecution") {
    return shellUse(item.command, attempt(() => fileURLToPath(textOf(item.cwd))) ?? item.cwd);
  }
  if (item.type === "FileChange") {
    return { tool: "apply_patch", input: { command: patchOf(objectOf(item.changes)) } };
  }
  if (item.type !== "McpToolCall") return undefined;
  return { tool: `mcp__${item.server}__${item.tool}`, input: item.arguments };
}

function patchOf(changes: JsonObject): string {
  const parts = Object.entries(changes).map(([path, change]) => {
    const { type, content, unified_diff, move_path } = objectOf(change);
    if (type === "delete") return `*** Delete File: ${path}\n`;
    const added = textOf(content).replace(/\n$/, "").replace(/^/gm, "+");
    if (type === "add") return `*** Add File: ${path}\n${added}\n`;
    const move = move_path ? `*** Move to: ${move_path}\n` : "";
    return `*** Update File: ${path}\n${move}${textOf(unified_diff).replace(/\n?$/, "\n")}`;
  });
  return `*** Begin Patch\n${parts.join("")}*** End Patch\n`;
}

export default {
  folders(machine) {
    const root = machine.pathFrom("CODEX_HOME") ?? `${machine.home}/.codex`;
    return [`${root}/sessions`, `${root}/archived_sessions`];
  },
  markers: ['_call"', '"exec-', '"session_meta"', '"turn_context"'],
  open() {
    let session = "";
    let folder = "";
    return (line) => {
      const payload = objectOf(line.payload);
      if (line.type === "session_meta") session ||= textOf(payload.id);
      if (line.type === "session_meta" || line.type === "turn_context") {
        folder = textOf(payload.cwd, folder);
      }
      const item = objectOf(payload.item);
      const id = textOf(payload.call_id, item.id);
      const isDirect = line.type === "response_item" && textOf(payload.type).endsWith("_call");
      const isScripted = payload.type === "item_completed" && id.startsWith("exec-");
      const use = isDirect ? directUse(payload) : isScripted ? scriptedUse(item) : undefined;
      if (!use) return [];
      const { tool, input, directory = "" } = use;
      const cwd = ABSOLUTE.test(directory) ? directory : `${folder}/${directory}`;
      const time = textOf(line.timestamp);
      return [{ id, time, session, startDirectory: folder, cwd, tool, input }];
    };
  },
} satisfies Transcripts;
