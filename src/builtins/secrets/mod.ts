// This file runs on nearly every tool call, so it only decides whether to load the scanner.
import type { Call, ToolUse } from "../../core/call.ts";
import { textOf } from "../../core/json.ts";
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
import { type Passage, passagesOf } from "./passages.ts";

const PRAGMA_CUES = [":allow", "allowlist"];
const FILE_WRITERS = new Set(["Write", "Edit", "NotebookEdit"]);
/** Longer output is more than the one value that a call asked for. */
const MAX_ANSWER_LENGTH = 2048;

export const run: Run<Settings> = (call, host) =>
  call.event === "before_tool" ? checkInput(call.tool?.uses ?? [], host) : checkOutput(call, host);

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
function isReceipt({ event, tool }: Call, { can }: Host<Settings>): boolean {
  return event === "after_tool" && !can.includes("replace") &&
    tool !== undefined && tool.uses.every(({ name }) => FILE_WRITERS.has(name));
}

/** The tool's result in its own shape, unless the harness shows the model only a part of that. */
function resultOf({ output = "", fields: { tool_response } }: Call): unknown {
  const isWhole = typeof tool_response === "object" && outputText(tool_response) === output;
  return isWhole ? tool_response : output;
}
