import type { JournalEntry } from "../dispatch/journal.ts";
import { examples, type Register } from "./command.ts";
import {
  type Filters,
  hasFailure,
  isNamed,
  isRefusal,
  isWouldBeStop,
  JournalReader,
  whyNoEvents,
  withFilters,
} from "./journal_reader.ts";
import { report, table } from "./terminal.ts";

const MAX_MATCHES_SHOWN = 10;

/** One run of a hook, or one call of a tool. */
interface Sample {
  readonly name: string;
  readonly ms: number;
  readonly blocked: boolean;
  readonly wouldStop: boolean;
  readonly failed: boolean;
}

interface Summary {
  readonly name: string;
  readonly calls: number;
  /** Blocks and asks. */
  readonly blocks: number;
  /** Blocks and asks that stopped nothing, because the policy is shadow or advise. */
  readonly would_stop: number;
  readonly failures: number;
  readonly median_ms: number;
  readonly p95_ms: number;
}

/** How often one hook objected to one kind of call. */
interface Match {
  readonly hook: string;
  readonly matched: string;
  readonly stops: number;
}

/** One summary for each name. Those that stop most come first, then the busiest. */
function summarise(samples: readonly Sample[]): Summary[] {
  const stops = ({ blocks, would_stop }: Summary): number => blocks + would_stop;
  return [...Map.groupBy(samples, ({ name }) => name)].map(([name, own]) => {
    const times = Float64Array.from(own.map(({ ms }) => ms)).sort();
    const quantile = (share: number): number => times[Math.ceil(share * times.length) - 1]!;
    return {
      name,
      calls: own.length,
      blocks: own.filter(({ blocked }) => blocked).length,
      would_stop: own.filter(({ wouldStop }) => wouldStop).length,
      failures: own.filter(({ failed }) => failed).length,
      median_ms: quantile(0.5),
      p95_ms: quantile(0.95),
    };
  }).sort((a, b) => stops(b) - stops(a) || b.calls - a.calls || (a.name < b.name ? -1 : 1));
}

function statsOf(
  entries: readonly JournalEntry[],
  onlyHook: string | undefined,
): { hooks: Summary[]; tools: Summary[]; matches: Match[] } {
  const runs = entries.flatMap(({ runs }) => runs).filter((run) =>
    !onlyHook || isNamed(run, onlyHook)
  );
  const hooks = summarise(runs.map((run) => ({
    name: run.hook,
    ms: run.ms,
    blocked: isRefusal(run.said) && run.policy === "enforce",
    wouldStop: isWouldBeStop(run),
    failed: run.failure !== undefined,
  })));
  const calls = entries.filter(({ event, tool }) => event === "before_tool" && tool);
  const tools = summarise(calls.map((entry) => ({
    name: entry.tool!,
    ms: entry.ms,
    blocked: isRefusal(entry.verdict),
    wouldStop: !isRefusal(entry.verdict) && entry.runs.some(isWouldBeStop),
    failed: hasFailure(entry),
  })));
  const stops = runs.filter(({ said, matched }) => isRefusal(said) && matched);
  const matches = [...Map.groupBy(stops, ({ hook, matched }) => `${hook}\n${matched}`).values()]
    .map((same) => ({ hook: same[0]!.hook, matched: same[0]!.matched!, stops: same.length }))
    .sort((a, b) => b.stops - a.stops);
  return { hooks, tools, matches };
}

function section(heading: readonly string[], rows: readonly string[][]): string[] {
  return rows.length === 0 ? [] : ["", ...table([heading, ...rows])];
}

function summarySection(subject: string, summaries: readonly Summary[]): string[] {
  return section(
    [subject, "CALLS", "STOPS", "WOULD STOP", "FAILURES", "MEDIAN", "P95"],
    summaries.map(({ name, calls, blocks, would_stop, failures, median_ms, p95_ms }) => [
      name,
      ...[calls, blocks, would_stop, failures].map(String),
      `${median_ms} ms`,
      `${p95_ms} ms`,
    ]),
  );
}

export const register: Register = (program, machine) => {
  const command = program.command("stats")
    .description("rank the hooks that stop most, and count and time calls by hook and by tool");
  withFilters(command)
    .addHelpText("after", examples("nxthooks stats", "nxthooks stats --here --since 7d"))
    .action((options: Filters) => {
      const entries = new JournalReader(machine, options).read();
      const stats = statsOf(entries, options.hook);
      const since = entries[0] ? new Date(entries[0].at).toISOString() : null;
      const commonest = stats.matches.slice(0, MAX_MATCHES_SHOWN)
        .map(({ hook, matched, stops }) => [`${stops}`, hook, matched]);
      report({ events: entries.length, since, ...stats }, options, () => [
        since ? `Events since ${since.slice(0, 10)}: ${entries.length}` : whyNoEvents(machine),
        ...summarySection("HOOK", stats.hooks),
        ...section(["TIMES", "HOOK", "MATCHED"], commonest),
        ...summarySection("TOOL", stats.tools),
        ...commonest.length > 0 ? ["", "To see each stop, run `nxthooks log --blocked`."] : [],
      ]);
    });
};
