// Judges past calls with today's hooks. It runs no call and writes nothing.
import type { Call } from "../core/call.ts";
import type { HookRun } from "../core/chain.ts";
import type { Hook } from "../core/hook.ts";
import { textOf } from "../core/json.ts";
import { memoize } from "../core/memoize.ts";
import { isInside } from "../core/paths.ts";
import { createDecider } from "../dispatch/dispatch.ts";
import type { PastCall } from "../harnesses/shared/transcripts.ts";
import { maskerFor } from "../secrets/mask.ts";
import { fingerprint } from "../system/hash.ts";
import type { Machine } from "../system/machine.ts";
import { findProject } from "../system/project.ts";
import { findTranscripts, readCalls } from "./past_calls.ts";
import { onTrial } from "./trial.ts";

const MAX_SAMPLE_LENGTH = 160;

export interface ReplayOptions {
  /** In milliseconds since the epoch. */
  readonly since: number;
  /** Only calls that were made in this project. */
  readonly project?: string;
  /** Only these hooks, of any kind. Without it, the user's rules and `safety`. */
  readonly names?: readonly string[];
  readonly maxSamples: number;
  onProgress(progress: { done: number; transcripts: number; calls: number }): void;
}

export interface Sample {
  readonly time: string;
  readonly harness: string;
  readonly cwd: string;
  /** Masked and shortened. */
  readonly call: string;
}

/** What one hook, or one rule of a built-in, would have done. */
export interface RuleReport {
  readonly hook: string;
  readonly rule?: string;
  stopped: number;
  blocks: number;
  asks: number;
  failures: number;
  readonly samples: Sample[];
}

export interface Replay {
  readonly transcripts: number;
  calls: number;
  /** Calls that any hook would have stopped. */
  stopped: number;
  unreadable_lines: number;
  /** Calls past a limit of ours. */
  unjudged: number;
  rules: RuleReport[];
}

function isReplayed(
  { name, tier, action, enabled, policy }: Hook,
  names?: readonly string[],
): boolean {
  if (names) return names.includes(name);
  if (!enabled || policy === "off") return false;
  if (tier === "builtin") return name === "safety";
  return action.kind === "rule" && Boolean(action.block ?? action.ask);
}

export async function replay(options: ReplayOptions, machine: Machine): Promise<Replay> {
  const transcripts = await findTranscripts(machine, options.since);
  const decide = createDecider(machine);
  const tally = new Tally(await maskerFor(machine), options.maxSamples);
  const chooseHooks = (hooks: readonly Hook[]): Hook[] => {
    const chosen = hooks.filter((hook) => isReplayed(hook, options.names)).map(onTrial);
    for (const { name, events } of chosen) if (events.includes("before_tool")) tally.add(name);
    return chosen;
  };
  const isNew = newCallFilter(options, machine);
  const counts = { calls: 0, stopped: 0, unreadable_lines: 0, unjudged: 0 };

  for (const [done, transcript] of transcripts.entries()) {
    const { harness } = transcript;
    const unreadable = await readCalls(transcript, async (past) => {
      if (!isNew(past)) return;
      const { cwd, session, startDirectory, tool, input } = past;
      const payload = {
        cwd,
        start_directory: startDirectory,
        session_id: session,
        tool_name: tool,
        tool_input: input,
      };
      const request = { harness, event: "before_tool", payload, plain: true, chooseHooks } as const;
      const { call, runs, fault } = await decide(request);
      counts.calls++;
      if (fault) counts.unjudged++;
      if (tally.count(runs, call, { time: past.time, harness })) counts.stopped++;
      options.onProgress({ done, transcripts: transcripts.length, calls: counts.calls });
    });
    counts.unreadable_lines += unreadable;
  }
  return { transcripts: transcripts.length, ...counts, rules: tally.reports() };
}

/** Passes each wanted call once. A resumed or forked session repeats its parent's calls. */
function newCallFilter(
  { since, project }: ReplayOptions,
  machine: Machine,
): (call: PastCall) => boolean {
  const seen = new Set<string>();
  const isHere = memoize((cwd: string) => !project || isInside(findProject(cwd, machine), project));
  return ({ id, time, cwd }) => {
    if (Date.parse(time) < since || !isHere(cwd)) return false;
    const key = fingerprint(`${id} ${time}`);
    if (id && seen.has(key)) return false;
    seen.add(key);
    return true;
  };
}

class Tally {
  readonly #reports = new Map<string, RuleReport>();

  constructor(
    private readonly mask: (text: string) => string,
    private readonly maxSamples: number,
  ) {}

  add(hook: string, rule?: string): RuleReport {
    const key = `${hook}\n${rule}`;
    const empty = { hook, rule, stopped: 0, blocks: 0, asks: 0, failures: 0, samples: [] };
    if (!this.#reports.has(key)) this.#reports.set(key, empty);
    return this.#reports.get(key)!;
  }

  /** Counts one call's runs, and gives whether any stopped it. */
  count(runs: readonly HookRun[], call: Call, source: Pick<Sample, "time" | "harness">): boolean {
    // After a rewrite a hook runs again, and its last answer is the one that counts.
    const lastRuns = new Map(runs.map((run) => [run.hook.name, run]));
    let stopped = false;
    for (const { hook, raw: { decision, failure, matched } } of lastRuns.values()) {
      if (failure) this.add(hook.name).failures++;
      if (decision !== "block" && decision !== "ask") continue;
      const rule = hook.tier === "builtin" ? /^([\w-]+): /.exec(matched ?? "")?.[1] : undefined;
      const report = this.add(hook.name, rule);
      report.stopped++;
      report[decision === "block" ? "blocks" : "asks"]++;
      if (report.samples.length < this.maxSamples) this.#sample(report, call, source);
      stopped = true;
    }
    return stopped;
  }

  #sample({ samples }: RuleReport, call: Call, source: Pick<Sample, "time" | "harness">): void {
    const text = this.mask(describe(call)).slice(0, MAX_SAMPLE_LENGTH).toWellFormed();
    if (samples.some((sample) => sample.call === text)) return;
    // A slice would keep the whole call's text in memory.
    samples.push({ ...source, cwd: call.cwd, call: structuredClone(text) });
  }

  /** Those that stop most first. A built-in whose rules are listed gets no empty row of its own. */
  reports(): RuleReport[] {
    const all = [...this.#reports.values()];
    const hasRules = (name: string): boolean => all.some(({ hook, rule }) => hook === name && rule);
    return all.filter(({ hook, stopped, failures }) => stopped + failures > 0 || !hasRules(hook))
      .sort((a, b) => b.stopped - a.stopped || a.hook.localeCompare(b.hook));
  }
}

/** A command's text, a file tool's paths, or any other tool's input. */
function describe({ tool }: Call): string {
  return (tool?.uses ?? []).map(({ name, input, files }) => {
    if (name === "Bash") return textOf(input.command);
    return `${name} ${files.map(({ path }) => path).join(" ") || JSON.stringify(input)}`;
  }).join(", ");
}
