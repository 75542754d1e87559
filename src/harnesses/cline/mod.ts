import { type JsonObject, listOf, objectOf, parseJson, textOf } from "../../core/json.ts";
import { outputText } from "../../core/output.ts";
import { attempt, readText } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import type { Harness } from "../harness.ts";
import { mcpPartsOf, withMcp } from "../shared/common.ts";
import { decodePlugin, encodePlugin, shimFiles, textIn } from "../shared/plugin.ts";
import { hookFolders } from "./hook_folders.ts";
import {
  asPluginPayload,
  encodeForHookFile,
  hookFileCannot,
  hookFiles,
  isFromCli,
  isFromHookFile,
} from "./hook_files.ts";
import { tools, unsplit } from "./tools.ts";

const EXTENSION = "saoudrizwan.claude-dev";

interface Places {
  readonly data: string;
  readonly plugin: string;
  /** It lists the plugins that the user has disabled. */
  readonly settings: string;
}

function placesOf({ home, pathFrom }: Machine): Places {
  const root = pathFrom("CLINE_DIR") ?? `${home}/.cline`;
  const data = pathFrom("CLINE_DATA_DIR") ?? `${root}/data`;
  const settings = `${data}/settings/global-settings.json`;
  return { data, plugin: `${root}/plugins/nxthooks.ts`, settings };
}

/** Whether the CLI has our plugin, which then hears each event in place of the hook files. */
function hasPlugin(machine: Machine): boolean {
  const { plugin, settings } = placesOf(machine);
  const { disabledPlugins } = objectOf(parseJson(attempt(() => readText(settings))));
  return textOf(attempt(() => readText(plugin))).startsWith("// nxt:hooks/") &&
    !listOf(disabledPlugins).some((path) => textOf(path).includes("nxthooks"));
}

/** A tool's output is text, or one record for each command or file, with a result or an error. */
function readResult({ output, isError }: JsonObject): { text: string; failed: boolean } {
  const parts = [output].flat();
  const textOfPart = (part: unknown): string => {
    const { query, result, error } = objectOf(part);
    return query === undefined ? outputText(part) : textIn(result) || textOf(error);
  };
  return {
    text: parts.map(textOfPart).join("\n"),
    failed: isError === true || parts.some((part) => objectOf(part).success === false),
  };
}

const NO_EVENT = { gap: "no such event" };

export default {
  id: "cline",
  title: "Cline",
  known: { how: "live", version: "3.0.76" },
  // The extension's limit. The plugin spreads a long wait over several of Cline's 3 s.
  timeoutSeconds: 30,
  events: {
    session_start: { native: "TaskStart", can: ["context"] },
    session_end: { native: "SessionShutdown", can: [] },
    prompt_submit: {
      native: "UserPromptSubmit",
      can: ["block", "context"],
      note: "the CLI does not show why a prompt was blocked",
    },
    before_tool: {
      native: "PreToolUse",
      // With auto-approve on, which is the default, Cline answers a plugin's question by itself.
      can: ["block", "rewrite", "context", "halt"],
      note: "in the editor a block ends the run, and there is no rewrite",
    },
    permission_request: NO_EVENT,
    after_tool: {
      native: "PostToolUse",
      can: ["replace", "context", "halt"],
      note: "in the editor no output can be replaced",
    },
    after_tool_failure: {
      native: "PostToolUse",
      can: ["replace", "context", "halt"],
      note: "in the editor no output can be replaced",
    },
    before_compact: NO_EVENT,
    after_compact: NO_EVENT,
    subagent_start: { native: "TaskStart", can: ["context"], note: "only in the CLI" },
    subagent_stop: { native: "TaskComplete", can: [], note: "only in the CLI" },
    stop: { native: "TaskComplete", can: [] },
    notification: NO_EVENT,
  },
  tools,

  decode(raw, wired, machine) {
    const fromFile = isFromHookFile(raw);
    const payload = fromFile ? asPluginPayload(raw) : raw;
    const result = payload.result ? readResult(objectOf(payload.result)) : undefined;
    const event = wired === "after_tool" && result?.failed ? "after_tool_failure" : wired;
    const facts = {
      tool_response: objectOf(payload.result).output,
      error: result?.failed ? result.text : undefined,
      last_assistant_message: payload.last_assistant_message,
    };
    const known = withMcp(tools, payload.tool, mcpPartsOf(payload.tool));
    const call = decodePlugin(payload, facts, { event, machine, tools: known });
    // A headless run ends only through this tool, so a hook that blocked it would trap the run.
    const isExit = payload.tool === "submit_and_exit";
    // Cline gives up on a plugin that is slow to load. By a tool call, we know whether it has.
    const mayBeRepeat = isFromCli(raw) && hasPlugin(machine);
    const isBackup = mayBeRepeat && call.tool !== undefined;
    return {
      ...call,
      raw,
      tool: call.tool && unsplit(call.tool),
      output: result?.text,
      cannot: fromFile ? hookFileCannot(event) : [],
      isBackup,
      ignore: isExit || (mayBeRepeat && !isBackup),
    };
  },

  encode: (verdict, { raw }) =>
    isFromHookFile(raw) ? encodeForHookFile(verdict) : encodePlugin(verdict),

  setup(machine) {
    const { data, plugin, settings } = placesOf(machine);
    const folders = hookFolders(machine);
    const extensions = attempt(() => machine.namesIn(`${machine.home}/.vscode/extensions`)) ?? [];
    const installed = extensions.filter((name) => name.startsWith(EXTENSION))
      .map((name) => `${machine.home}/.vscode/extensions/${name}`);
    return {
      presence: {
        programs: ["cline"],
        files: [data, ...folders, ...installed],
      },
      wiring: {
        kind: "file",
        path: plugin,
        comment: { start: "//" },
        contents: shimFiles("cline", machine),
      },
      hookFiles: folders.map((folder) => hookFiles(folder, machine)),
      offSwitches: [
        { file: settings, syntax: "json", key: ["disabledPlugins"], offWhen: plugin },
        { file: `${data}/globalState.json`, syntax: "json", key: ["hooksEnabled"], offWhen: false },
      ],
      shellPayload: (command, cwd) => ({
        cwd,
        tool: "run_commands",
        args: { commands: [command] },
      }),
    };
  },
} satisfies Harness;
