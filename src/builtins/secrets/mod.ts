// This file runs on nearly every tool call, so it only decides whether the scanner is worth loading.
import type { Call, ToolUse } from "../../core/call.ts";
import type { Answer } from "../../core/verdict.ts";
import { attempt, stat } from "../../system/files.ts";
import type { Host, Run } from "../builtin.ts";
import { MASK_MARK, mayHoldPassword, mayHoldToken } from "./cues.ts";
import type { Settings } from "./declaration.ts";
import { type Passage, passagesOf } from "./passages.ts";

export const run: Run<Settings> = (call, host) =>
  call.event === "before_tool" ? checkInput(call.tool?.uses ?? [], host) : checkOutput(call, host);

async function checkInput(uses: readonly ToolUse[], host: Host<Settings>): Promise<Answer> {
  const passages = uses.flatMap(passagesOf);
  if (passages.length === 0 || !(passages.some(hasCue) || hasOwnPatterns(host))) return {};
  return (await import("./judge.ts")).judgeCall(uses, host);
}

async function checkOutput({ output = "" }: Call, host: Host<Settings>): Promise<Answer> {
  if (!host.can.includes("replace") || !host.settings.mask_output || !mayHoldToken(output)) return {};
  return (await import("./output.ts")).maskOutput(output, host);
}

function hasCue({ field, text, role }: Passage): boolean {
  return text.includes(MASK_MARK) ||
    (role === "new" && (mayHoldToken(text) || mayHoldPassword(text) || mayHoldPassword(`${field}:`)));
}

function hasOwnPatterns({ machine }: Host<Settings>): boolean {
  return Boolean(machine.env("NXTGREP_CONFIG") || attempt(() => stat(machine.folder("config", "grep"))));
}
