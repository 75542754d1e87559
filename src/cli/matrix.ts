// What hooks can do on each harness, and how that is known. `verify` and the manual print the same lines.
import type { Ability, Gap, Support } from "../core/abilities.ts";
import { EVENTS, type PortableEvent } from "../core/events.ts";
import type { Evidence, Harness } from "../harnesses/harness.ts";
import { color, table } from "./terminal.ts";

const WIDTH = 100;

const LETTERS: Readonly<Record<Ability, string>> = {
  block: "B",
  ask: "A",
  approve: "Y",
  rewrite: "I",
  replace: "O",
  context: "C",
  halt: "H",
  message: "M",
};

const LEGEND = [
  "B block (on a stop: keep going)   A ask   Y approve   I rewrite input   O replace output",
  "C add context   H halt the turn   M message the user   . watch only   - unavailable",
  "Lower case, or ? for watch only: not shown by the live suite, or not confirmed by the documentation.",
];

const MANUAL_ROUTE = ["nxthooks scan --staged", "nxtlint --staged", "nxthooks dispatch"];

/** The events of a turn come first, with how they are known; the rest make a second table. */
const MAIN: readonly PortableEvent[] = ["session_start", "prompt_submit", "before_tool", "after_tool", "stop"];

export interface MatrixRow {
  readonly harness: string;
  readonly title: string;
  readonly known: Evidence;
  readonly events: Readonly<Record<PortableEvent, Support | Gap>>;
  /** What to run by hand or from a git hook, where the harness cannot block a tool. */
  readonly manualRoute?: readonly string[];
}

/** For `--json`. */
export function matrixData(harnesses: readonly Harness[]): MatrixRow[] {
  return harnesses.map(({ id, title, known, events }) => {
    const blocks = "can" in events.before_tool && events.before_tool.can.includes("block");
    return { harness: id, title, known, events, ...(!blocks && { manualRoute: MANUAL_ROUTE }) };
  });
}

export function matrixLines(harnesses: readonly Harness[]): string[] {
  if (harnesses.length === 0) return [];
  const rows = matrixData(harnesses);
  const others = EVENTS.filter((event) => !MAIN.includes(event));
  const cells = (row: MatrixRow, events: readonly PortableEvent[]) => events.map((event) => cell(row.events[event]));
  const notes = rows.flatMap(noteLines);
  return [
    ...table([["harness", ...MAIN, "known from"], ...rows.map((row) => [row.harness, ...cells(row, MAIN), how(row)])]),
    "",
    ...table([
      ["", ...others.map((event) => twoLines(event)[0])],
      ["harness", ...others.map((event) => twoLines(event)[1])],
      ...rows.map((row) => [row.harness, ...cells(row, others)]),
    ]).map((line, at) => at === 1 ? color.bold(line) : line),
    "",
    ...LEGEND,
    ...(notes.length > 0 ? ["", ...notes] : []),
  ];
}

function twoLines(event: PortableEvent): [string, string] {
  const cut = event.lastIndexOf("_") + 1;
  return [event.slice(0, cut), event.slice(cut)];
}

function how({ known }: MatrixRow): string {
  return known.how === "live" ? `live, ${known.version}` : "documentation only";
}

/** A gap needs a note only where there is more to say than that the event is missing. */
function noteOf(support: Support | Gap): string | undefined {
  if (!("gap" in support)) return support.note;
  return /^(no such event|not documented)$/.test(support.gap) ? undefined : support.gap;
}

function cell(support: Support | Gap): string {
  const star = noteOf(support) ? "*" : "";
  if ("gap" in support) return `-${star}`;
  const { can, unproven = [] } = support;
  const doubted = (claim: Ability | "event"): boolean => unproven.includes("event") || unproven.includes(claim);
  const letters = (Object.entries(LETTERS) as [Ability, string][])
    .filter(([ability]) => can.includes(ability))
    .map(([ability, letter]) => doubted(ability) ? letter.toLowerCase() : letter);
  return (letters.join("") || (doubted("event") ? "?" : ".")) + star;
}

/** Events with the same note share a line. */
function noteLines({ harness, events, manualRoute }: MatrixRow): string[] {
  const noted = Map.groupBy(EVENTS.filter((event) => noteOf(events[event])), (event) => noteOf(events[event]));
  return [
    ...[...noted].map(([note, shared]) => `* ${harness} ${shared.join(", ")}: ${note}`),
    ...(manualRoute ? [`! ${harness}: blocking is unavailable; by hand, run ${manualRoute.join(", ")}`] : []),
  ].flatMap(wrap);
}

function wrap(text: string): string[] {
  const lines = text.match(new RegExp(`\\S.{0,${WIDTH - 3}}(?= |$)|\\S+`, "g")) ?? [];
  return lines.map((line, at) => at === 0 ? line : `  ${line}`);
}
