// Alerts: what the user and the model hear, once an hour, about broken hooks and files.
import type { HookRun } from "../core/chain.ts";
import { distinct } from "../core/context.ts";
import { errorsOf } from "../directory/directory.ts";
import { dueNow, recordRuns } from "./failures.ts";
import type { Prepared } from "./prepare.ts";

const MAX_PROBLEMS = 5;

/** Notes the runs' failures and recoveries on disk, and gives the alerts that are due. */
export async function alertsFor(runs: readonly HookRun[], prepared: Prepared): Promise<string[]> {
  const { call: { event }, can, directory, otherProjects, enabled, state: { dry, machine } } =
    prepared;
  if (dry) return [];
  // An alert stays due until an event can carry it, since the session may never have another.
  const heard = event !== "session_end" && (can.includes("message") || can.includes("context"));
  const errors = [directory, ...otherProjects.map((it) => it.directory)].flatMap(errorsOf);
  const broken = distinct(errors.map(({ file, message }) => `[nxthooks] ${file}: ${message}`))
    .slice(0, MAX_PROBLEMS);
  const aboutFiles = heard ? dueNow(broken, machine) : [];
  // A problem may quote its file, and what a hook printed is stored whatever [secrets] says.
  const quotes = aboutFiles.length > 0 || runs.some(({ raw }) => raw.failure?.detail);
  const mask = quotes ? await (await import("../secrets/mask.ts")).maskerFor(machine) : String;
  const masked = aboutFiles.map((alert) => mask(alert));
  if (runs.length === 0 && event !== "session_start" && event !== "prompt_submit") return masked;
  const announcing = heard ? enabled.all.filter(({ policy }) => policy !== "shadow") : [];
  return [...masked, ...recordRuns(runs, machine, { mask, announcing })];
}
