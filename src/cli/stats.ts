import { examples, type Register } from "./command.ts";
import {
  type Filters,
  hasFailure,
  isRefusal,
  JournalReader,
  withFilters,
} from "./journal_reader.ts";
import { report, table } from "./terminal.ts";

interface Summary {
  readonly name: string;
  readonly calls: number;
  readonly blocks: number;
  readonly failures: number;
  readonly median_ms: number;
  readonly p95_ms: number;
}

class Tally {
  readonly #byName = new Map<string, { times: number[]; blocks: number; failures: number }>();

  add(name: string, ms: number, { blocked, failed }: { blocked: boolean; failed: boolean }): void {
    const counts = this.#byName.get(name) ?? { times: [], blocks: 0, failures: 0 };
    this.#byName.set(name, counts);
    counts.times.push(ms);
    counts.blocks += Number(blocked);
    counts.failures += Number(failed);
  }

  /** The busiest first. */
  summaries(): Summary[] {
    return [...this.#byName].map(([name, { times, blocks, failures }]) => {
      const sorted = Float64Array.from(times).sort();
      const quantile = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1]!;
      return {
        name,
        calls: times.length,
        blocks,
        failures,
        median_ms: quantile(0.5),
        p95_ms: quantile(0.95),
      };
    }).sort((a, b) => b.calls - a.calls || (a.name < b.name ? -1 : 1));
  }
}

function summaryTable(heading: string, summaries: readonly Summary[]): string[] {
  const rows = summaries.map((
    { name, calls, blocks, failures, median_ms, p95_ms },
  ) => [name, `${calls}`, `${blocks}`, `${failures}`, `${median_ms} ms`, `${p95_ms} ms`]);
  return rows.length === 0
    ? []
    : ["", ...table([[heading, "CALLS", "BLOCKS", "FAILURES", "MEDIAN", "P95"], ...rows])];
}

export const register: Register = (program, machine) => {
  withFilters(
    program.command("stats").description(
      "count calls, blocks and failures, and time them, by hook and by tool",
    ),
  )
    .addHelpText("after", examples("nxthooks stats", "nxthooks stats --here --since 7d"))
    .action((options: Filters) => {
      const entries = new JournalReader(machine, options).read();
      const [byHook, byTool] = [new Tally(), new Tally()];
      for (const entry of entries) {
        for (const { hook, ms, said, policy, failure } of entry.runs) {
          if (options.hook && hook !== options.hook) continue;
          byHook.add(hook, ms, {
            blocked: isRefusal(said) && policy === "enforce",
            failed: failure !== undefined,
          });
        }
        if (entry.event !== "before_tool" || !entry.tool) continue;
        byTool.add(entry.tool, entry.ms, {
          blocked: isRefusal(entry.verdict),
          failed: hasFailure(entry),
        });
      }
      const [hooks, tools] = [byHook.summaries(), byTool.summaries()];
      const since = entries[0] && new Date(entries[0].at).toISOString();
      report({ events: entries.length, since: since ?? null, hooks, tools }, options, () => [
        since ? `Events since ${since.slice(0, 10)}: ${entries.length}` : "No events.",
        ...summaryTable("HOOK", hooks),
        ...summaryTable("TOOL", tools),
      ]);
    });
};
