import { loadWithPackages } from "../directory/packages.ts";
import { type Replay, replay, type ReplayOptions, type RuleReport } from "../replay/replay.ts";
import { writeAll } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { currentProject } from "../system/project.ts";
import { examples, type Register } from "./command.ts";
import { describeProblem, noticesFor } from "./directory_notes.ts";
import { parseDuration } from "./duration.ts";
import { hooksNamed } from "./named_hooks.ts";
import { color, counted, printable, printError, report, shortened, table } from "./terminal.ts";

interface Options {
  since?: string;
  here?: boolean;
  hook?: string[];
  samples: string;
  json?: boolean;
}

const CLEAR_LINE = "\r\x1b[K";

/** One line that is rewritten in a terminal, and a new line now and then in a log. */
function progressPrinter(): ReplayOptions["onProgress"] {
  const inTerminal = Deno.stderr.isTerminal();
  const intervalMs = inTerminal ? 100 : 2000;
  let next = performance.now() + intervalMs;
  return ({ done, transcripts, calls }) => {
    if (performance.now() < next) return;
    next = performance.now() + intervalMs;
    const text = `Transcript ${done + 1} of ${transcripts}, ${counted(calls, "call")} so far`;
    writeAll(Deno.stderr, inTerminal ? CLEAR_LINE + text : `${text}\n`);
  };
}

function nameOf({ hook, rule }: RuleReport): string {
  return rule ? `${hook}: ${rule}` : hook;
}

function sampleLines(rule: RuleReport): string[] {
  const lines = rule.samples.map(({ time, call }) =>
    printable(`  ${time.slice(0, 10)}  ${shortened(call.replace(/\s+/g, " "), 86)}`)
  );
  return lines.length > 0 ? ["", color.bold(printable(nameOf(rule))), ...lines] : [];
}

function render(found: Replay, { since, here }: Options): string[] {
  const { calls, transcripts, stopped, rules, unreadable_lines, unjudged } = found;
  const leftOut = [
    ...unreadable_lines > 0 ? [`Skipped ${counted(unreadable_lines, "unreadable line")}.`] : [],
    ...unjudged > 0 ? [`Could not judge ${counted(unjudged, "call")}.`] : [],
  ];
  if (calls === 0) {
    const next = since || here
      ? "Try again without --since and --here."
      : "Work with an agent for a while, then run this again.";
    return [`No calls in ${counted(transcripts, "transcript")}.`, ...leftOut, next];
  }
  const rows = rules.map((rule) => [
    nameOf(rule),
    ...[rule.stopped, rule.blocks, rule.asks, rule.failures].map(String),
  ]);
  return [
    ...table([["RULE", "STOPS", "BLOCKS", "ASKS", "FAILURES"], ...rows]),
    ...rules.flatMap(sampleLines),
    "",
    `${stopped} of ${counted(calls, "call")} in ${counted(transcripts, "transcript")} would ` +
    "have been stopped. No call was run.",
    ...leftOut,
    stopped > 0
      ? "To see why, run `nxthooks try bash '<command>'`."
      : "To write a rule of your own, run `nxthooks new <name>`.",
  ];
}

async function run(options: Options, machine: Machine): Promise<void> {
  if (!/^\d+$/.test(options.samples)) throw new Error("--samples takes a whole number");
  const project = currentProject(machine);
  const directory = await loadWithPackages(machine, project);
  const named = options.hook && hooksNamed(options.hook, directory);
  if (named && !named.some(({ events }) => events.includes("before_tool"))) {
    throw new Error(`only before_tool is replayed, and ${named[0]!.name} does not listen to it`);
  }
  for (const problem of directory.problems) printError(describeProblem(problem, machine.home));
  noticesFor(directory, project).forEach(printError);

  // Each look at a file that is not there throws, and its stack would cost more than the look.
  Error.stackTraceLimit = 0;
  const found = await replay({
    since: options.since ? Date.now() - parseDuration(options.since) : 0,
    project: options.here ? project : undefined,
    names: named?.map(({ name }) => name),
    maxSamples: Number(options.samples),
    onProgress: progressPrinter(),
  }, machine);
  if (Deno.stderr.isTerminal()) writeAll(Deno.stderr, CLEAR_LINE);
  report(found, options, () => render(found, options));
}

export const register: Register = (program, machine) => {
  program.command("replay")
    .description("show which of your agents' past calls your rules and safety would have stopped")
    .option("--since <duration>", "only the last 12h, 30d, ...")
    .option("--here", "only calls in this project")
    .option("--hook <name...>", "only these hooks, which may be scripts or switched off")
    .option("--samples <count>", "how many calls to show for each rule", "3")
    .option("--json", "print JSON")
    .addHelpText(
      "after",
      examples("nxthooks replay --since 30d", "nxthooks replay --here --hook careful"),
    )
    .action((options: Options) => run(options, machine));
};
