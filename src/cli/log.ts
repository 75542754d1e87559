import { basename } from "../core/paths.ts";
import type { JournalEntry, JournalRun } from "../dispatch/journal.ts";
import { examples, type Register } from "./command.ts";
import {
  type Filters,
  hasFailure,
  isRefusal,
  isWouldBeStop,
  JournalReader,
  whyNoEvents,
  withFilters,
} from "./journal_reader.ts";
import { color, print, printable, printError, printJson, shortenHome } from "./terminal.ts";

interface Options extends Filters {
  lines: string;
  follow?: boolean;
}

const POLL_MS = 250;

function localTime(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(5, 19)
    .replace("T", " ");
}

function describeRun(run: JournalRun): string {
  const { hook, said, policy, failure, matched } = run;
  if (failure) return `${hook}: failed (${failure})`;
  if (said === "none") return hook;
  const verdict = isWouldBeStop(run) ? `would ${said} (${policy})` : said;
  return `${hook}: ${verdict}${matched ? ` [${matched}]` : ""}`;
}

function cellsOf({ at, harness, project, event, tool = "", verdict }: JournalEntry): string[] {
  return [
    localTime(at),
    harness,
    basename(project),
    event,
    tool,
    verdict === "none" ? "-" : verdict,
  ];
}

/** `widths` grows to fit each batch, so that columns stay aligned while the log is followed. */
function describe(entries: readonly JournalEntry[], widths: number[], home: string): string[] {
  for (const cells of entries.map(cellsOf)) {
    for (const [at, { length }] of cells.entries()) widths[at] = Math.max(widths[at] ?? 0, length);
  }
  return entries.map((entry) => {
    const { verdict, ms, runs, faults = [] } = entry;
    const said = [...runs.map(describeRun), ...faults.map((fault) => shortenHome(fault, home))];
    const cells = [
      ...cellsOf(entry).map((cell, at) => cell.padEnd(widths[at]!)),
      `${ms} ms`.padStart(10),
      said.join(", "),
    ];
    const line = printable(cells.join("  ").replaceAll("\n", " ").trimEnd());
    return isRefusal(verdict) ? color.red(line) : hasFailure(entry) ? color.yellow(line) : line;
  });
}

export const register: Register = (program, machine) => {
  withFilters(program.command("log").description("show recent events, and what each hook said"))
    .option("-n, --lines <count>", "how many of the latest to show; 0 for all", "50")
    .option("-f, --follow", "keep showing events as they happen")
    .addHelpText(
      "after",
      examples(
        "nxthooks log --follow",
        "nxthooks log --blocked --since 2h",
        "nxthooks log --hook secret-scan --json",
      ),
    )
    .action(async (options: Options) => {
      if (!/^\d+$/.test(options.lines)) throw new Error("--lines takes a whole number");
      const reader = new JournalReader(machine, options);
      const widths: number[] = [];
      function show(entries: readonly JournalEntry[]): void {
        if (options.json) { for (const entry of entries) printJson(entry); }
        else for (const line of describe(entries, widths, machine.home)) print(line);
      }
      const latest = reader.read().slice(-Number(options.lines));
      show(latest);
      if (latest.length === 0 && !options.follow && !options.json) {
        printError(whyNoEvents(machine));
      }
      while (options.follow) {
        await new Promise((resume) => setTimeout(resume, POLL_MS));
        show(reader.read());
      }
    });
};
