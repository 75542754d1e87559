// This file runs on nearly every tool call, so it only decides whether to load the scanner.
import type { Call, ToolUse } from "../../core/call.ts";
import { messageOf, textOf } from "../../core/json.ts";
import { combine } from "../../core/merge.ts";
import { outputText } from "../../core/output.ts";
import type { Answer } from "../../core/verdict.ts";
import {
  MASK_MARK,
  mayAnswerRequest,
  mayExpose,
  mayHoldPassword,
  mayHoldToken,
} from "../../secrets/detect/prefilter.ts";
import { hasPatternFiles } from "../../secrets/patterns/presence.ts";
import type { Settings } from "../../secrets/policy/settings.ts";
import { joinStrings } from "../../secrets/strings.ts";
import type { Host, Run } from "../builtin.ts";
import { changedTexts } from "./changed_texts.ts";
import { type Passage, passagesOf } from "./passages.ts";

const PRAGMA_CUES = [":allow", "allowlist"];
const FILE_WRITERS = new Set(["Write", "Edit", "NotebookEdit"]);
/** Longer output is more than the one value that a call asked for. */
const MAX_ANSWER_LENGTH = 2048;

export const run: Run<Settings> = async (call, host) => {
  if (call.event === "before_tool") return await checkInput(call.tool?.uses ?? [], host);
  const shown = await checkOutput(call, host);
  // The output must stay masked, whatever goes wrong with the files.
  const written = await checkChanges(call, host).catch((error): Answer => ({
    failure: { cause: `the changed files were not searched: ${messageOf(error)}` },
  }));
  return written.message || written.failure ? combine([shown, written]) : shown;
};

async function checkInput(uses: readonly ToolUse[], host: Host<Settings>): Promise<Answer> {
  const passages = uses.flatMap(passagesOf);
  if (passages.length === 0) return {};
  if (!passages.some(hasCue) && !hasPatternFiles(host.machine)) return {};
  return (await import("./judge.ts")).judgeCall(uses, host);
}

function hasCue({ field, text, role }: Passage): boolean {
  if (text.includes(MASK_MARK)) return true;
  if (role !== "new") return false;
  // A lone word takes its meaning from its field's name, or from the line that an edit puts it in.
  const isWord = text.length >= 8 && text.length <= 128 && !text.includes(" ") &&
    (field === "new_string" || mayHoldPassword(`${field}: "${text}"`));
  return isWord || PRAGMA_CUES.some((cue) => text.includes(cue)) || mayHoldToken(text) ||
    mayHoldPassword(text);
}

async function checkOutput(call: Call, host: Host<Settings>): Promise<Answer> {
  if (!host.settings.mask_output || isReceipt(call, host)) return {};
  const result = resultOf(call);
  const text = joinStrings(result);
  const input = call.tool?.uses[0]?.input;
  const mayBeAnswer = text.length <= MAX_ANSWER_LENGTH &&
    mayAnswerRequest(text, textOf(input?.command, input?.file_path));
  if (!mayBeAnswer && !mayExpose(text) && !hasPatternFiles(host.machine)) return {};
  return (await import("./output.ts")).hideInOutput({ call, result, text, mayBeAnswer }, host);
}

/** A write's result may hold the whole file, for hooks. The model is only told that it is done. */
function isReceipt(call: Call, { can }: Host<Settings>): boolean {
  return call.event === "after_tool" && !can.includes("replace") && isFileWrite(call);
}

function isFileWrite({ tool }: Call): boolean {
  return tool !== undefined && tool.uses.every(({ name }) => FILE_WRITERS.has(name));
}

/** The tool's result in its own shape, unless the harness shows the model only a part of that. */
function resultOf({ output = "", fields: { tool_response } }: Call): unknown {
  const isWhole = typeof tool_response === "object" && outputText(tool_response) === output;
  return isWhole ? tool_response : output;
}

/** A write or an edit showed its text, and was judged before it ran. */
async function checkChanges(call: Call, host: Host<Settings>): Promise<Answer> {
  if (!call.changed?.length || isFileWrite(call)) return {};
  const texts = await changedTexts(call, { all: hasPatternFiles(host.machine) });
  return texts.length > 0 ? (await import("./written.ts")).reportWritten(texts, call, host) : {};
}
