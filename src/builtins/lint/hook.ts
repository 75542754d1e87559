import type { Call } from "../../core/call.ts";
import type { Answer } from "../../core/verdict.ts";
import type { Host } from "../builtin.ts";
import type { Settings } from "./declaration.ts";
import { LintMemory } from "./memory.ts";
import { findTargets, MAX_FILES } from "./targets.ts";
import type { Report } from "./turn.ts";

const LINTER_TIMEOUT_MS = 10_000;
/** Before a call, the agent waits and is told nothing. */
const BASELINE_TIMEOUT_MS = 3_000;

export async function lintCall(call: Call, host: Host<Settings>): Promise<Answer> {
  const memory = new LintMemory(host, call.sessionId);
  const notes = call.event === "stop"
    ? memory.endTurn().filter(({ waiting }) => waiting.length > 0)
    : [];
  const toolbox = { ...host, programs: new Map() };
  const targets = await findTargets(call, toolbox);
  if (notes.length + targets.length === 0) return {};

  const { afterChange, atTurnEnd, beforeChange, summarise } = await import("./turn.ts");
  const limit = call.event === "before_tool" ? BASELINE_TIMEOUT_MS : LINTER_TIMEOUT_MS;
  const turn = { ...toolbox, memory, timeoutMs: Math.min(limit, host.timeoutMs || limit) };
  const reports: (Report | void)[] = await Promise.all([
    ...notes.slice(0, MAX_FILES).map((note) => atTurnEnd(note, turn)),
    ...targets.map((target) =>
      call.event === "before_tool" ? beforeChange(target, turn) : afterChange(target, turn)
    ),
  ]);
  const context = summarise(reports.filter((report) => report !== undefined), host.project);
  return context.length > 0 ? { context } : {};
}
