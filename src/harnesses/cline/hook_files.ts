// Cline's editor extension loads no plugin, but runs one file for each event. The CLI runs those
// too.
import type { Ability } from "../../core/abilities.ts";
import { type JsonObject, listOf, objectOf, parseJson, textOf } from "../../core/json.ts";
import type { Verdict } from "../../core/verdict.ts";
import type { Machine } from "../../system/machine.ts";
import { jsonReply, type Reply } from "../harness.ts";
import type { StanzaFiles } from "../setup.ts";
import { defined } from "../shared/common.ts";

/** These hold a file's text, which may itself be JSON. */
const TEXT_KEYS: readonly string[] = ["new_text", "content", "diff", "input"];

export function isFromHookFile(payload: JsonObject): boolean {
  return "hookName" in payload;
}

/** The extension names an event as its file does, and the CLI in lower case. */
export function isFromCli({ hookName }: JsonObject): boolean {
  return /^[a-z]/.test(textOf(hookName));
}

export function hookFileCannot(event: string): Ability[] {
  // Before a tool, a block is a halt already.
  if (event === "before_tool") return ["rewrite", "halt"];
  return event.startsWith("after_tool") ? ["replace"] : ["context"];
}

/** A hook file gets each argument as a string, so a list comes as JSON. */
function argumentsOf(parameters: unknown): JsonObject {
  return Object.fromEntries(
    Object.entries(objectOf(parameters)).map(([key, value]) => {
      const parsed = TEXT_KEYS.includes(key) ? undefined : parseJson(textOf(value));
      const isPacked = key === "old_text" ? parsed === null : typeof parsed === "object";
      return [key, isPacked ? parsed : value];
    }).filter(([, value]) => value !== null),
  );
}

/** A hook file's payload under the keys that our plugin sends. */
export function asPluginPayload(raw: JsonObject): JsonObject {
  const { toolName, parameters, result, success } = objectOf(raw.preToolUse ?? raw.postToolUse);
  const exact = objectOf(raw.tool_call ?? raw.tool_result);
  return {
    session_id: textOf(objectOf(raw.sessionContext).rootSessionId, raw.taskId),
    cwd: listOf(raw.workspaceRoots)[0],
    prompt: objectOf(raw.userPromptSubmit).prompt,
    tool: toolName,
    tool_call_id: exact.id,
    args: exact.input ?? argumentsOf(parameters),
    result: raw.postToolUse && { output: exact.output ?? result, isError: success === false },
  };
}

export function encodeForHookFile({ decision, reason, context, halt }: Verdict): Reply {
  const refusal = decision === "block" ? reason : halt;
  return jsonReply({
    cancel: refusal !== undefined,
    ...defined({ errorMessage: refusal, contextModification: context }),
  });
}

export function hookFiles(folder: string, { os }: Machine): StanzaFiles {
  const [ending, firstLine] = os === "windows" ? [".ps1", ""] : ["", "#!/bin/sh\n"];
  return {
    kind: "stanza-files",
    windowsShell: "powershell",
    executable: true,
    file: (native) => `${folder}/Hooks/${native}${ending}`,
    text: ({ command }) =>
      `${firstLine}# Written by \`nxthooks install\`, which replaces it.\n${command}\n`,
  };
}
