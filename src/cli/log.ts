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
import { color, print, printable, printError, printJson } from "./terminal.ts";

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

function describe(entry: JournalEntry): string {
  const { at, harness, project, event, tool = "", verdict, ms, runs, faults = [] } = entry;
  const what = [
    localTime(at),
    harness.padEnd(11),
    basename(project).padEnd(12),
    event.padEnd(14),
    tool.padEnd(6),
  ];
  const result = [
    (verdict === "none" ? "-" : verdict).padEnd(7),
    `${ms} ms`.padStart(9),
    [...runs.map(describeRun), ...faults].join(", "),
  ];
  const line = printable([...what, ...result].join("  ").replaceAll("\n", " ").trimEnd());
  return isRefusal(verdict) ? color.red(line) : hasFailure(entry) ? color.yellow(line) : line;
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
      const show = (entry: JournalEntry): void =>
        options.json ? printJson(entry) : print(describe(entry));
      const latest = reader.read().slice(-Number(options.lines));
      latest.forEach(show);
      if (latest.length === 0 && !options.follow && !options.json) {
        printError(whyNoEvents(machine));
      }
      while (options.follow) {
        await new Promise((resume) => setTimeout(resume, POLL_MS));
        reader.read().forEach(show);
      }
    });
};
