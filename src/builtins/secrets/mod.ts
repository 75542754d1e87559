// This file runs on nearly every tool call, so it only decides whether the scanner is worth loading.
import type { Call, ToolUse } from "../../core/call.ts";
import type { Answer } from "../../core/verdict.ts";
import type { Host, Run } from "../builtin.ts";
import { MASK_MARK, mayHoldPassword, mayHoldToken } from "../../secrets/detect/prefilter.ts";
import type { Settings } from "./declaration.ts";
import { hasPatternFiles } from "../../secrets/patterns/presence.ts";
import { type Passage, passagesOf } from "./passages.ts";

const PRAGMA_CUES = [":allow", "allowlist"];

export const run: Run<Settings> = (call, host) =>
  call.event === "before_tool" ? checkInput(call.tool?.uses ?? [], host) : checkOutput(call, host);

async function checkInput(uses: readonly ToolUse[], host: Host<Settings>): Promise<Answer> {
  const passages = uses.flatMap(passagesOf);
  if (passages.length === 0 || !(passages.some(hasCue) || hasPatternFiles(host.machine))) return {};
  return (await import("./judge.ts")).judgeCall(uses, host);
}

async function checkOutput({ output = "" }: Call, host: Host<Settings>): Promise<Answer> {
  if (!host.can.includes("replace") || !host.settings.mask_output || output === "") return {};
  const packs = hasPatternFiles(host.machine);
  return packs || mayHoldToken(output)
    ? (await import("./output.ts")).maskOutput(output, host, packs)
    : {};
}

function hasCue({ field, text, role }: Passage): boolean {
  if (text.includes(MASK_MARK)) return true;
  if (role !== "new") return false;
  // A lone word takes its meaning from the name of its field, or from the line that an edit puts it in.
  const isWord = text.length >= 8 && text.length <= 128 && !text.includes(" ") &&
    (field === "new_string" || mayHoldPassword(`${field}: "${text}"`));
  return isWord || PRAGMA_CUES.some((cue) => text.includes(cue)) || mayHoldToken(text) ||
    mayHoldPassword(text);
}
