// Harnesses add and rename tools every week. One that is in no table, or whose arguments have new
// names, gets the benefit of the doubt: guards see it as what its name or its arguments suggest.
import type { Call, ToolCall } from "../../core/call.ts";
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

/** The portable tools whose arguments guards go by, and the guess for a call that lacks one. */
const GUARDED_TOOLS: Readonly<Record<string, { needs: readonly string[]; guess: ToolSpec }>> = {
  Bash: { needs: ["command"], guess: likelyShell },
  Read: { needs: ["file_path"], guess: likelyRead },
  Write: { needs: ["file_path", "content"], guess: likelyWrite },
  Edit: { needs: ["file_path", "new_string"], guess: likelyEdit },
};

const PORTABLE_NAME =
  /^(Bash|Read|Write|Edit|NotebookEdit|Glob|Grep|WebFetch|WebSearch|TodoWrite|Agent)$/;

/** A prefix that groups a harness's own tools. */
const LOCAL_GROUP = /^(file_?system|fs|functions)\./i;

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

type Reading = Pick<Call, "tool" | "unknownTool">;

/** Reads a native call through a harness's table, or by a guess where the table does not fit it. */
export function readTool(
  native: string,
  args: unknown,
  { tools, place }: { tools: ToolTable; place: Place },
): Reading {
  if (native === "") return {};
  const readAs = (spec: ToolSpec): ToolCall =>
    toolCall(native, args, { tools: { [native]: spec }, place });
  if (lookUp(tools, native) || PORTABLE_NAME.test(native) || MCP_NAME.test(native)) {
    const tool = toolCall(native, args, { tools, place });
    return withRenamedArguments(tool, readAs) ?? { tool };
  }
  const name = native.replace(LOCAL_GROUP, "");
  const [, byName] = USUAL_NAMES.find(([usual]) => usual.test(name)) ?? [];
  const guess = byName ?? byArguments(objectOf(args)) ?? { as: native };
  return { tool: readAs(guess), unknownTool: native };
}

/** The guess for a known tool, where it finds more of what guards go by than the table does. */
function withRenamedArguments(
  tool: ToolCall,
  readAs: (spec: ToolSpec) => ToolCall,
): Reading | undefined {
  const guarded = !tool.split && lookUp(GUARDED_TOOLS, tool.uses[0]!.name);
  if (!guarded) return undefined;
  const found = ({ uses }: ToolCall): number =>
    guarded.needs.filter((key) => uses[0]!.input[key] !== undefined).length;
  if (found(tool) === guarded.needs.length || textIn(tool.args) === "") return undefined;
  const guessed = readAs(guarded.guess);
  if (found(guessed) <= found(tool)) return undefined;
  return { tool: guessed, unknownTool: `${tool.native} with other arguments` };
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
