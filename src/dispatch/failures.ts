// The failure record, in the format of the Python NxtHooks, and the hourly alerts.
import { isObject, lookUp } from "../core/json.ts";
import { describeFailure } from "../core/merge.ts";
import { fingerprint } from "../system/hash.ts";
import type { Machine } from "../system/machine.ts";
import { readStore, updateStore } from "../system/store.ts";
import type { Run } from "./judge.ts";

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
const ERROR_LENGTH = 300;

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

/** Notes failures and recoveries, and gives the alerts that are due. `mask` hides credentials in what a hook printed. */
export function recordRuns(runs: readonly Run[], machine: Machine, mask: (text: string) => string): string[] {
  const known = readFailures(machine);
  const recovers = (name: string): boolean => Object.hasOwn(known, name) && isUnrecovered(known[name]!);
  const news = runs.filter(({ hook, answer }) => answer.failure || recovers(hook.name));
  if (news.length === 0) return [];
  return updateStore<Records, string[]>(recordFile(machine), (records) => {
    const now = Date.now() / 1000;
    return news.flatMap(({ hook, answer: { failure } }) => {
      const before = lookUp(records, hook.name);
      if (!failure) {
        if (isObject(before)) before.last_ok_at = now;
        return [];
      }
      const due = isDue(before?.announced_at, now);
      const record = records[hook.name] = {
        count: (Number(before?.count) || 0) + 1,
        first_at: before?.first_at ?? now,
        last_at: now,
        announced_at: due ? now : before?.announced_at,
        last_ok_at: before?.last_ok_at,
        last_error: describeFailure({ ...failure, detail: mask(failure.detail ?? "") }).slice(0, ERROR_LENGTH),
        last_verdict: hook.policy === "enforce" && (hook.fail === "closed" || failure.cut) ? "block" : "allow",
        policy: hook.policy,
        fail: hook.fail,
        ran: !failure.unavailable,
      };
      return due ? [alertFor(hook.name, record)] : [];
    });
  }).result;
}

function alertFor(name: string, { count, last_error, last_verdict, policy }: FailureRecord): string {
  const effect = last_verdict === "block"
    ? "Calls are blocked while it fails. "
    : policy === "enforce"
    ? "It guards nothing while it fails. "
    : "";
  return `[nxthooks] '${name}' has failed ${count} time${
    count === 1 ? "" : "s"
  } (${last_error}). ${effect}Run \`nxthooks doctor\`.`;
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
