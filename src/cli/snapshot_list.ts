// `nxthooks snapshots`: the list.
import {
  type Catalog,
  factsOf,
  leftOutOf,
  type Listed,
  SHORT_ID,
  worthListing,
} from "../builtins/snapshots/catalog.ts";
import { isStep } from "../builtins/snapshots/checkout.ts";
import { isWhollyUndone, turnsOf } from "../workspace/changes/steps.ts";
import { ago, jsonOf, jsonOfChange, jsonOfGit, kindOf, oneLine } from "./snapshot_words.ts";
import { counted, print, printJson, shortened, shortenHome, table } from "./terminal.ts";

interface Row extends Listed {
  /** Its number within its session. */
  readonly turn?: number;
  readonly undone: boolean;
  readonly partial?: string;
  readonly leftOut: { path: string; reason: string }[];
}

const MAX_CALL_LENGTH = 50;
const MAX_SESSION_LENGTH = 13;
const MAX_LEFT_OUT = 10;

export async function listSnapshots(
  catalog: Catalog,
  { limit, json }: { limit: number; json?: boolean },
): Promise<void> {
  const rows = await rowsOf(catalog, limit);
  const { project, machine } = catalog.history.store;
  if (json) {
    const snapshots = rows.map(({ snapshot, changes, git, turn, undone, partial, leftOut }) => ({
      ...jsonOf(snapshot),
      turn: turn ?? null,
      files: changes.map(jsonOfChange),
      git: git.map(jsonOfGit),
      undone,
      partial: partial ?? null,
      left_out: leftOut,
    }));
    return printJson({ project, snapshots });
  }
  if (rows.length === 0) {
    return print(`No snapshots of ${oneLine(shortenHome(project, machine.home))} yet.`);
  }
  const hasTurn = rows.some(({ turn, undone }) => turn !== undefined && !undone);
  print(
    ...tableOf(rows),
    ...hasTurn ? ["", "To take back the last turn: nxthooks undo --turn"] : [],
    ...gapsOf(rows),
  );
}

async function rowsOf(catalog: Catalog, limit: number): Promise<Row[]> {
  const { history } = catalog;
  const { turnOf } = turnsOf(history.lines);
  const rows: Row[] = [];
  for await (const listed of worthListing(catalog)) {
    const step = isStep(listed.snapshot) ? listed.snapshot : undefined;
    rows.push({
      ...listed,
      turn: step && turnOf.get(step.start.id),
      undone: step !== undefined && isWhollyUndone(step),
      partial: step?.start.partial,
      leftOut: step ? await leftOutOf(history, step) : [],
    });
    if (rows.length === limit) break;
  }
  return rows;
}

/** An empty line stands between turns. */
function tableOf(rows: readonly Row[]): string[] {
  const [heading = "", ...lines] = table([
    ["SNAPSHOT", "WHEN", "HARNESS", "SESSION", "TURN", "BEFORE", "CHANGED"],
    ...rows.map((row) => {
      const { id, time, kind, harness, session, call } = factsOf(row.snapshot);
      return [
        id.slice(0, SHORT_ID),
        ago(time),
        kind === "python" ? "(Python)" : harness,
        session.slice(0, MAX_SESSION_LENGTH),
        `${row.turn ?? ""}`,
        shortened(call, MAX_CALL_LENGTH),
        changedCell(row),
      ];
    }),
  ]);
  const groups = rows.map(({ snapshot, turn }) => `${factsOf(snapshot).session} ${turn}`);
  return [
    heading,
    ...lines.flatMap((line, at) => at > 0 && groups[at] !== groups[at - 1] ? ["", line] : [line]),
  ];
}

function changedCell({ changes, git, undone, partial }: Row): string {
  const files = changes.length > 1
    ? [counted(changes.length, "file")]
    : changes.map(({ key }) => key);
  const gitParts = new Set(git.map((change) => change.kind === "head" ? "HEAD" : kindOf(change)));
  const changed = [...files, ...gitParts].join(", ");
  return [changed, undone && "(undone)", partial && "(partial)"].filter(Boolean).join(" ") || "-";
}

function gapsOf(rows: readonly Row[]): string[] {
  const lines: string[] = [];
  const partial = rows.find((row) => row.partial)?.partial;
  if (partial) {
    lines.push("", `A partial snapshot holds only the files that its call named: ${partial}.`);
  }
  const { leftOut } = rows[0]!;
  if (leftOut.length > 0) lines.push("", "Left out of the latest snapshot:");
  lines.push(...leftOut.slice(0, MAX_LEFT_OUT).map(({ path, reason }) => `  ${path}: ${reason}`));
  if (leftOut.length > MAX_LEFT_OUT) {
    lines.push(`  and ${leftOut.length - MAX_LEFT_OUT} more, which --json lists`);
  }
  return lines.map(oneLine);
}
