// What a dispatch leaves behind once it has its answer.
import type { HookRun } from "../core/chain.ts";
import { distinct } from "../core/context.ts";
import type { Answer } from "../core/verdict.ts";
import { errorsOf } from "../directory/directory.ts";
import { appendToJournal, type JournalEntry, type JournalRun } from "./journal.ts";
import type { Outcome } from "./outcome.ts";
import type { Prepared } from "./prepare.ts";
import { forgetOldSessions } from "./session.ts";

const MAX_NAME_LENGTH = 200;
const MAX_MATCHED_LENGTH = 400;

export function record(prepared: Prepared, outcome: Outcome): void {
  const { caller, call } = prepared;
  if (call.event === "session_start" && !prepared.ignored) forgetOldSessions(caller.machine);
  if (call.ignore) return;
  appendToJournal(journalEntry(prepared, outcome), caller.native?.id ?? "manual", caller.machine);
}

export function whatItSaid(answer: Answer): JournalRun["said"] {
  const { decision, failure, input, output, context } = answer;
  if (decision === "block" || decision === "ask") return decision;
  if (failure) return "failed";
  if (input) return "rewrite";
  if (output !== undefined) return "replace";
  return decision ?? (context?.length ? "context" : "none");
}

function journalEntry(
  { caller, call, project, directory }: Prepared,
  { verdict, runs, fault }: Outcome,
): JournalEntry {
  const unloaded = errorsOf(directory).map(({ file }) => `${file} does not load`);
  const faults = distinct([fault, ...unloaded]);
  return {
    v: 1,
    at: Date.now(),
    harness: caller.id,
    event: call.event,
    session: call.sessionId.slice(0, MAX_NAME_LENGTH),
    project,
    tool: call.tool?.uses[0]?.name.slice(0, MAX_NAME_LENGTH),
    unknown_tool: call.unknownTool?.slice(0, MAX_NAME_LENGTH),
    unknown_caller: call.unknownCaller?.slice(0, MAX_NAME_LENGTH),
    verdict: verdict.decision ?? "none",
    ms: rounded(performance.now() - caller.started),
    runs: runs.map(journalRun),
    faults: faults.length > 0 ? faults : undefined,
  };
}

function journalRun({ hook, raw, ms }: HookRun): JournalRun {
  return {
    hook: hook.name,
    policy: hook.policy,
    said: whatItSaid(raw),
    ms: rounded(ms),
    failure: raw.failure?.cause,
    matched: raw.matched?.slice(0, MAX_MATCHED_LENGTH),
  };
}

export function rounded(ms: number): number {
  return Math.round(ms * 10) / 10;
}
