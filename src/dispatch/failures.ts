// The failure record, in the format of the Python NxtHooks, and the hourly alerts.
import type { HookRun } from "../core/chain.ts";
import { isGate } from "../core/events.ts";
import type { Hook } from "../core/hook.ts";
import { isObject, lookUp } from "../core/json.ts";
import { blocksOnFailure, describeFailure } from "../core/merge.ts";
import { fingerprint } from "../system/hash.ts";
import type { Machine } from "../system/machine.ts";
import { readStore, updateStore } from "../system/store.ts";

/** Times are seconds since the epoch. */
export interface FailureRecord {
  count: number;
  first_at: number;
  last_at: number;
  announced_at?: number;
  last_ok_at?: number;
  last_error: string;
  last_verdict: "allow" | "block";
  policy: string;
  fail: string;
  ran: boolean;
}

type Records = Record<string, FailureRecord>;

const HOUR = 3600;
const MAX_ERROR_LENGTH = 300;

function recordFile(machine: Machine): string {
  return `${machine.folder("state")}/hook-failures.json`;
}

/** By hook name. */
export function readFailures(machine: Machine): Records {
  return Object.fromEntries(
    Object.entries(readStore(recordFile(machine))).filter(([, record]) => isObject(record)),
  ) as Records;
}

export function isUnrecovered({ last_at, last_ok_at = 0 }: FailureRecord): boolean {
  return last_ok_at <= last_at;
}

function isDue(announcedAt: unknown, now: number): boolean {
  return !(Math.abs(now - Number(announcedAt)) < HOUR);
}

interface Recording {
  /** Hides credentials in what a hook printed. */
  mask(text: string): string;
  /** The hooks whose alerts can be given now. */
  readonly announcing: readonly Hook[];
}

/** Notes failures and recoveries, and gives the alerts that are due, earlier ones too. */
export function recordRuns(
  runs: readonly HookRun[],
  machine: Machine,
  { mask, announcing }: Recording,
): string[] {
  const known = readFailures(machine);
  const recovers = (name: string): boolean =>
    Object.hasOwn(known, name) && isUnrecovered(known[name]!);
  const news = runs.filter(({ hook, raw }) => raw.failure || recovers(hook.name));
  const owed = (records: Partial<Records>): Hook[] =>
    announcing.filter(({ name }) => isOwed(lookUp(records, name)));
  if (news.length === 0 && owed(known).length === 0) return [];
  return updateStore<Records, string[]>(recordFile(machine), (records) => {
    const now = Date.now() / 1000;
    for (const { hook, raw: { failure } } of news) {
      const before = lookUp(records, hook.name);
      if (!failure && isObject(before)) before.last_ok_at = now;
      if (!failure) continue;
      records[hook.name] = {
        count: (Number(before?.count) || 0) + 1,
        first_at: before?.first_at ?? now,
        last_at: now,
        announced_at: before?.announced_at,
        last_ok_at: before?.last_ok_at,
        last_error: describeFailure({ ...failure, detail: mask(failure.detail ?? "") }).slice(
          0,
          MAX_ERROR_LENGTH,
        ),
        last_verdict: blocksOnFailure(hook, failure.hitLimit) ? "block" : "allow",
        policy: hook.policy,
        fail: hook.fail,
        ran: !failure.unavailable,
      };
    }
    const due = owed(records);
    for (const { name } of due) records[name]!.announced_at = now;
    return due.map((hook) => alertFor(hook, records[hook.name]!));
  }).result;
}

/** Whether the last failure has had no alert, and none came in the hour before it. */
function isOwed(record: FailureRecord | undefined): boolean {
  if (typeof record?.last_at !== "number") return false;
  const sinceAlert = record.last_at - Number(record.announced_at);
  // An alert in the future was given by a clock that has since been set back.
  return !(sinceAlert < HOUR) || Number(record.announced_at) > Date.now() / 1000 + HOUR;
}

function alertFor(
  { name, events, policy }: Hook,
  { count, last_error, last_verdict }: FailureRecord,
): string {
  const guards = policy === "enforce" && events.some(isGate);
  const effect = last_verdict === "block"
    ? "Calls are blocked while it fails. "
    : "It guards nothing while it fails. ";
  const times = `${count} time${count === 1 ? "" : "s"}`;
  return `[nxthooks] '${name}' has failed ${times} (${last_error}). ${
    guards ? effect : ""
  }Run \`nxthooks doctor\`.`;
}

/** Those of the texts that have not been said in the last hour. */
export function dueNow(texts: readonly string[], machine: Machine): string[] {
  const file = `${machine.folder("state")}/announced.json`;
  const now = Date.now() / 1000;
  const due = (said: Partial<Record<string, unknown>>): string[] =>
    texts.filter((text) => isDue(said[fingerprint(text)], now));
  if (texts.length === 0 || due(readStore(file)).length === 0) return [];
  return updateStore<Record<string, number>, string[]>(file, (said) => {
    const saying = due(said);
    for (const key of Object.keys(said)) if (isDue(said[key], now)) delete said[key];
    for (const text of saying) said[fingerprint(text)] = now;
    return saying;
  }).result;
}
