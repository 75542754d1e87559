// Reads the journal for `log` and `stats`, with the filters that they share.
import { parseEvent } from "../core/events.ts";
import { objectOf, parseJson } from "../core/json.ts";
import { type JournalEntry, journalFolder, type JournalRun } from "../dispatch/journal.ts";
import { attempt, listDirectory, readBytes, stat, toText } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { currentProject } from "../system/project.ts";
import type { Command } from "./command.ts";
import { parseDuration } from "./duration.ts";

export interface Filters {
  harness?: string;
  event?: string;
  hook?: string;
  tool?: string;
  session?: string;
  since?: string;
  here?: boolean;
  blocked?: boolean;
  failed?: boolean;
  json?: boolean;
}

export function withFilters(command: Command): Command {
  return command
    .option("--harness <id>", "only this harness")
    .option("--event <event>", "only this event")
    .option("--hook <name>", "only events on which this hook or collection ran")
    .option("--tool <name>", "only this tool, such as Bash")
    .option("--session <id>", "only sessions whose id starts with this")
    .option("--since <duration>", "only the last 30m, 2h, 7d, ...")
    .option("--here", "only this project")
    .option("--blocked", "only blocks and asks, those of shadow and advise hooks too")
    .option("--failed", "only events on which something failed")
    .option("--json", "print JSON");
}

/** Whether `name` is that of the run's hook, or of its collection. */
export function isNamed({ hook }: JournalRun, name: string): boolean {
  return hook === name || hook.startsWith(`${name}/`);
}

/** What to say in place of an empty list of events. */
export function whyNoEvents(machine: Machine): string {
  const recorded = new JournalReader(machine, {}).read();
  if (recorded.length === 0) return "No events. `nxthooks verify` says whether a harness is wired.";
  const harnesses = [...new Set(recorded.map(({ harness }) => harness))].join(", ");
  return `No event passes these filters. The journal holds ${recorded.length}, from ${harnesses}.`;
}

export function isRefusal(verdict: string): boolean {
  return verdict === "block" || verdict === "ask";
}

/** A block or an ask that stopped nothing, because the hook's policy is shadow or advise. */
export function isWouldBeStop({ said, policy }: JournalRun): boolean {
  return isRefusal(said) && policy !== "enforce";
}

export function hasFailure({ runs, faults }: JournalEntry): boolean {
  return faults !== undefined || runs.some(({ failure }) => failure);
}

/**
 * Each `read` gives the entries that pass the filters and that no earlier one gave, oldest first.
 */
export class JournalReader {
  /** How far each file has been read, by its identity, which survives the rename of a full file. */
  readonly #offsets = new Map<string, number>();
  readonly #passes: (entry: JournalEntry) => boolean;

  constructor(
    readonly machine: Machine,
    { harness, event, hook, tool, session, since, here, blocked, failed }: Filters,
  ) {
    const earliest = since ? Date.now() - parseDuration(since) : 0;
    const project = here && currentProject(machine);
    const wanted = event && parseEvent(event);
    if (event && !wanted) {
      throw new Error(`unknown event "${event}". \`nxthooks --contract\` lists them`);
    }
    this.#passes = (entry) =>
      entry.at >= earliest && (!harness || entry.harness === harness) &&
      (!wanted || entry.event === wanted) &&
      (!hook || entry.runs.some((run) => isNamed(run, hook))) &&
      (!tool || entry.tool?.toLowerCase() === tool.toLowerCase()) &&
      (!session || entry.session.startsWith(session)) && (!project || entry.project === project) &&
      (!blocked || isRefusal(entry.verdict) || entry.runs.some(isWouldBeStop)) &&
      (!failed || hasFailure(entry));
  }

  read(): JournalEntry[] {
    const folder = journalFolder(this.machine);
    return listDirectory(folder).filter(({ name }) => name.endsWith(".jsonl"))
      .flatMap(({ name }) =>
        this.#newLines(`${folder}/${name}`).map(parseJson).filter(this.#isWanted)
      )
      .sort((a, b) => a.at - b.at);
  }

  /** A damaged line is passed over. */
  readonly #isWanted = (value: unknown): value is JournalEntry => {
    const { v, at, runs, faults = [], tool = "", harness, event, session, project, verdict } =
      objectOf(value);
    const sound = v === 1 && typeof at === "number" && Array.isArray(faults) &&
      Array.isArray(runs) &&
      [tool, harness, event, session, project, verdict, ...runs.map((run) => objectOf(run).hook)]
        .every((it) => typeof it === "string");
    return sound && attempt(() => this.#passes(value as JournalEntry)) === true;
  };

  #newLines(path: string): string[] {
    const info = stat(path);
    const identity = `${info?.ino ?? path} ${Number(info?.birthtime)}`;
    const offset = this.#offsets.get(identity) ?? 0;
    if (!info || info.size <= offset) return [];
    const bytes = readBytes(path) ?? new Uint8Array();
    this.#offsets.set(identity, bytes.length);
    return toText(bytes.subarray(offset)).split("\n").filter(Boolean);
  }
}
