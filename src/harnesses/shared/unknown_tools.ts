// Harnesses add and rename tools every week. One that is in no table gets the benefit of the
// doubt: guards see it as what its name or its arguments suggest.
import type { Call } from "../../core/call.ts";
import { type JsonObject, lookUp, objectOf, textOf } from "../../core/json.ts";
import type { Place } from "../../core/paths.ts";
import { splitPatch, toolCall, type ToolSpec, type ToolTable } from "../../core/tools.ts";
import {
  CONTENT_KEYS,
  likelyDeletion,
  likelyEdit,
  likelyRead,
  likelyShell,
  likelyWrite,
  OLD_TEXT_KEYS,
  pathIn,
  textIn,
} from "./unconfirmed.ts";

/** The portable tools, each with the argument that guards go by. */
const PORTABLE_TOOLS: Readonly<Record<string, string>> = {
  Bash: "command",
  Read: "file_path",
  Write: "file_path",
  Edit: "file_path",
  NotebookEdit: "",
  Glob: "",
  Grep: "",
  WebFetch: "",
  WebSearch: "",
  TodoWrite: "",
  Agent: "",
};

/** How harnesses name the tools of an MCP server, whose commands and paths are not local ones. */
const MCP_NAME = /^mcp[_:.-]|__/i;

const SHELL_NAME =
  /^(run|exec|execute)?_?(bash|shell|powershell|terminal|command|cmd)_?(command|cmd|exec)?$/i;
const EDIT_NAME =
  /^(multi_?)?edit(_?file)?$|^(str|search)_?replace$|^(sed|update)_file$|^notebook_edit$/i;

const likelyPatch: ToolSpec = (_args, whole) => splitPatch(textIn(whole));

/** Whole names only, so that a name such as `github_delete_file` is not taken for a local tool. */
const USUAL_NAMES: readonly [RegExp, ToolSpec][] = [
  [SHELL_NAME, likelyShell],
  [/^exec(ute)?$/i, likelyShell],
  [/^(read|view)_?(file)?$/i, likelyRead],
  [/^(write|create|append)_?(to_)?file$|^write$/i, likelyWrite],
  [EDIT_NAME, likelyEdit],
  [/^(delete|remove)(_?file)?$/i, likelyDeletion],
  [/^(apply_?)?patch$/i, likelyPatch],
];

/** Reads a native call through a harness's table, or by a guess where the table lacks the tool. */
export function readTool(
  native: string,
  args: unknown,
  { tools, place }: { tools: ToolTable; place: Place },
): Pick<Call, "tool" | "unknownTool"> {
  if (native === "") return {};
  const given = objectOf(args);
  if (lookUp(tools, native) || isPortable(native, given) || MCP_NAME.test(native)) {
    return { tool: toolCall(native, args, { tools, place }) };
  }
  const [, byName] = USUAL_NAMES.find(([usual]) => usual.test(native)) ?? [];
  const guess = byName ?? byArguments(given) ?? { as: native };
  const tool = toolCall(native, args, { tools: { [native]: guess }, place });
  return { tool, unknownTool: native };
}

function isPortable(name: string, args: JsonObject): boolean {
  const key = lookUp(PORTABLE_TOOLS, name);
  if (key === undefined) return false;
  return key === "" || key in args || Object.keys(args).length === 0;
}

function byArguments(args: JsonObject): ToolSpec | undefined {
  const has = (keys: readonly string[]): boolean => keys.some((key) => args[key] !== undefined);
  const hasCommand = textIn([args.command, args.cmd, args.commands]) !== "";
  if (pathIn(args) === "" || !has([...CONTENT_KEYS, "edits", "diff"])) {
    if (hasCommand) return likelyShell;
    return textOf(args.patch, args.input).startsWith("*** Begin Patch") ? likelyPatch : undefined;
  }
  if (hasCommand) return commandAndWrite;
  return has([...OLD_TEXT_KEYS, "edits", "diff"]) ? likelyEdit : likelyWrite;
}

/** An editor's `command` is a word such as "create", but it could be a shell's, so both count. */
const commandAndWrite: ToolSpec = (args) => [
  {
    name: "Write",
    input: { file_path: pathIn(args), content: textIn(CONTENT_KEYS.map((key) => args[key])) },
  },
  { name: "Bash", input: { command: textIn([args.command, args.cmd, args.commands]) } },
];
