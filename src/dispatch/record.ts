// What a dispatch leaves behind, and the alerts that come of it.
import type { Ability } from "../core/abilities.ts";
import { distinct } from "../core/context.ts";
import type { EventName } from "../core/events.ts";
import type { Hook } from "../core/hook.ts";
import type { Answer } from "../core/verdict.ts";
import type { Problem } from "../directory/directory.ts";
import type { Machine } from "../system/machine.ts";
import type { Caller } from "./caller.ts";
import { dueNow, recordRuns } from "./failures.ts";
import { appendToJournal, type JournalRun } from "./journal.ts";
import type { Run } from "./judge.ts";
import type { Outcome, Progress } from "./outcome.ts";

const MAX_PROBLEMS = 5;
const MAX_NAME_LENGTH = 200;

interface AlertInput {
  readonly event: EventName;
  readonly can: readonly Ability[];
  readonly runs: readonly Run[];
  readonly errors: readonly Problem[];
  readonly hooks: readonly Hook[];
}

/** Records the runs, and gives what the user and the model should now hear about broken hooks and files. */
export async function alertsFor(
  { event, can, runs, errors, hooks }: AlertInput,
  machine: Machine,
): Promise<string[]> {
  // An alert stays due until an event can carry it, since the session may never have another.
  const heard = event !== "session_end" && (can.includes("message") || can.includes("context"));
  const broken = errors.slice(0, MAX_PROBLEMS).map(({ file, message }) =>
    `[nxthooks] ${file}: ${message}`
  );
  const aboutFiles = heard ? dueNow(broken, machine) : [];
  if (runs.length === 0 && event !== "session_start" && event !== "prompt_submit") {
    return aboutFiles;
  }
  const printed = runs.some(({ answer }) => answer.failure?.detail);
  const mask = printed ? await (await import("../secrets/mask.ts")).maskerFor(machine) : String;
  return [...aboutFiles, ...recordRuns(runs, machine, { mask, announcing: heard ? hooks : [] })];
}

export function whatItSaid(
  { decision, failure, input, output, context }: Answer,
): JournalRun["said"] {
  if (decision === "block" || decision === "ask") return decision;
  if (failure) return "failed";
  return input
    ? "rewrite"
    : output !== undefined
    ? "replace"
    : decision ?? (context?.length ? "context" : "none");
}

export function writeJournal(
  { call, verdict, runs, fault }: Outcome,
  caller: Caller,
  progress: Progress,
): void {
  const faults = distinct([fault, ...progress.errors.map(({ file }) => `${file} does not load`)]);
  const entry = {
    v: 1,
    at: Date.now(),
    harness: caller.id,
    event: call.event,
    session: call.sessionId.slice(0, MAX_NAME_LENGTH),
    project: progress.project,
    tool: call.tool?.uses[0]?.name.slice(0, MAX_NAME_LENGTH),
    verdict: verdict.decision ?? "none",
    ms: rounded(performance.now() - caller.started),
    runs: runs.map(journalRun),
    faults: faults.length > 0 ? faults : undefined,
  } as const;
  appendToJournal(entry, caller.native?.id ?? "manual", caller.machine);
}

function journalRun({ hook, answer, ms }: Run): JournalRun {
  return {
    hook: hook.name,
    policy: hook.policy,
    said: whatItSaid(answer),
    ms: rounded(ms),
    failure: answer.failure?.cause,
  };
}

export function rounded(ms: number): number {
  return Math.round(ms * 10) / 10;
}
