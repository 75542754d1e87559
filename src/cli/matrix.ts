// What hooks can do on each harness, and how that is known. `verify` prints these lines.
import type { Ability, Gap, Support } from "../core/abilities.ts";
import type { PortableEvent } from "../core/events.ts";
import type { Evidence, Harness } from "../harnesses/harness.ts";
import { table } from "./terminal.ts";

const MAX_WIDTH = 80;
const GUTTER = 2;

/** What a guard needs most comes first. */
export const COLUMNS: readonly PortableEvent[] = [
  "before_tool",
  "after_tool",
  "after_tool_failure",
  "prompt_submit",
  "stop",
  "session_start",
  "permission_request",
  "subagent_start",
  "subagent_stop",
  "before_compact",
  "after_compact",
  "session_end",
  "notification",
];

export const ABILITIES: readonly Ability[] = [
  "block",
  "ask",
  "approve",
  "rewrite",
  "replace",
  "context",
  "halt",
  "message",
];

const LEGEND = [
  "rewrite  the tool's input   block    on a stop: keep the turn going",
  "replace  the tool's output  halt     end the turn",
  "context  to the model       watch    hooks run, but cannot answer",
  "message  to the user        -        unavailable",
  "*        see its note       ?        not shown live, or left open by the sources",
];

const MANUAL_ROUTE = ["nxthooks scan --staged", "nxtlint --staged", "nxthooks dispatch"];

export interface MatrixRow {
  readonly harness: string;
  readonly title: string;
  readonly known: Evidence;
  readonly events: Harness["events"];
  /** What to run by hand or from a git hook, where the harness cannot block a tool. */
  readonly manualRoute?: readonly string[];
}

/** A heading, then one cell for each harness. */
type Column = readonly string[];

/** The matrix as data, for `--json`. */
export function matrixData(harnesses: readonly Harness[]): MatrixRow[] {
  return harnesses.map(({ id, title, known, events }) => {
    const blocks = "can" in events.before_tool && events.before_tool.can.includes("block");
    return { harness: id, title, known, events, ...(!blocks && { manualRoute: MANUAL_ROUTE }) };
  });
}

export function matrixLines(harnesses: readonly Harness[]): string[] {
  if (harnesses.length === 0) return [];
  const rows = matrixData(harnesses);
  const names = ["harness", ...rows.map((row) => row.harness)];
  const evidence = rows.map(({ known }) =>
    known.how === "live" ? `live, ${known.version}` : "documentation"
  );
  const columns = [
    ["known from", ...evidence],
    ...COLUMNS.map((event) => eventColumn(event, rows)),
  ];
  const notes = rows.flatMap((row) =>
    noteLines(row, Math.max(...names.map(({ length }) => length)) + GUTTER)
  );
  return [
    ...panels(names, columns).flatMap((panel) => [
      ...table(names.map((_, row) => panel.map((column) => column[row] ?? ""))),
      "",
    ]),
    ...LEGEND,
    ...(notes.length > 0 ? ["", ...notes] : []),
  ];
}

/** Shares the columns out among as few tables as fit the width. Each starts with the names. */
function panels(names: Column, columns: readonly Column[]): Column[][] {
  const width = (panel: readonly Column[]): number =>
    panel.reduce(
      (sum, column) => sum + GUTTER + Math.max(...column.map((cell) => cell.length)),
      -GUTTER,
    );
  const filled: Column[][] = [];
  for (const column of columns) {
    const last = filled.at(-1);
    if (last && width([...last, column]) <= MAX_WIDTH) last.push(column);
    else filled.push([names, column]);
  }
  return filled;
}

/** Each ability keeps its own place in the column, so that one that is missing shows as a hole. */
function eventColumn(event: PortableEvent, rows: readonly MatrixRow[]): Column {
  const supports = rows.map((row) => row.events[event]);
  const slots = ABILITIES
    .map((ability) => ({
      ability,
      width: Math.max(...supports.map((support) => word(support, ability).length)),
    }))
    .filter(({ width }) => width > 0);
  const cells = supports.map((support) => {
    const words = slots.map(({ ability, width }) => word(support, ability).padEnd(width)).join(" ")
      .trimEnd();
    const text = "gap" in support
      ? "-"
      : words || (support.unproven?.includes("event") ? "watch?" : "watch");
    // A note is about the event, so its mark stands apart from the abilities.
    return `${noteOf(support) ? "*" : " "}${text}`;
  });
  return [` ${event}`, ...cells];
}

function word(support: Support | Gap, ability: Ability): string {
  if ("gap" in support || !support.can.includes(ability)) return "";
  return isUnproven(support, ability) ? `${ability}?` : ability;
}

export function isUnproven({ unproven = [] }: Support, claim: Ability | "event"): boolean {
  return unproven.includes(claim) || unproven.includes("event");
}

/** A gap needs a note only where there is more to say than that the event is missing. */
export function noteOf(support: Support | Gap): string | undefined {
  if (!("gap" in support)) return support.note;
  return /^(no such event|not documented)$/.test(support.gap) ? undefined : support.gap;
}

/** Events with the same note share a line. */
function noteLines({ harness, events, manualRoute }: MatrixRow, indent: number): string[] {
  const noted = Map.groupBy(
    COLUMNS.filter((event) => noteOf(events[event])),
    (event) => noteOf(events[event]),
  );
  return [
    ...(manualRoute ? [`blocking is unavailable; by hand, run ${manualRoute.join(", ")}`] : []),
    ...[...noted].map(([note, shared]) => `${shared.join(", ")}: ${note}`),
  ].flatMap((note) => wrap(note, MAX_WIDTH - indent)).map((line, at) =>
    (at === 0 ? harness : "").padEnd(indent) + line
  );
}

function wrap(text: string, width: number): string[] {
  const lines = text.match(new RegExp(`\\S.{0,${width - 3}}(?= |$)|\\S+`, "g")) ?? [];
  return lines.map((line, at) => at === 0 ? line : `  ${line}`);
}
