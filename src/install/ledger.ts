// The ledger is shared with other Nxt tools. Records are only ever added, and other components'
// lines stay as they are.
import { canonicalJson, type JsonObject, objectOf, parseJson, textOf } from "../core/json.ts";
import { dirname, isAbsolute } from "../core/paths.ts";
import { VERSION } from "../core/version.ts";
import { attempt, readText, realPath, remove, stat, withLock } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { stagedCopies } from "../system/settings/edit.ts";
import { type Step, toStep } from "./steps.ts";

/** One place where we are wired, in the ledger's own words. */
export interface LedgerSlot {
  readonly harness: string;
  readonly form: "env-prefix" | "marker-file" | "comment-line";
  readonly file: string;
  readonly slot: string;
  readonly marker: string;
  readonly own_sha256: string;
  /** What the slot starts, two levels below the root. */
  readonly runtime: string;
  /** Of the settings without our entries. Empty for a file that is all ours. */
  readonly foreign_sha256_before?: string;
  readonly foreign_sha256_after?: string;
}

export interface Ledger {
  readonly file: string;
  readonly live: readonly LedgerSlot[];
  /** Every root on record. */
  readonly roots: readonly string[];
  readonly othersAreLive: boolean;
  /** Line numbers. */
  readonly unreadable: readonly number[];
}

const REQUIRED = ["op", "component", "version", "harness", "file", "slot"];

function keyOf({ file, slot }: { file?: unknown; slot?: unknown }): string {
  return JSON.stringify([file, slot]);
}

export function rootOf({ runtime }: { runtime?: unknown }): string {
  return dirname(dirname(textOf(runtime)));
}

export function readLedger(machine: Machine): Ledger {
  const file = `${machine.family("state")}/projections.jsonl`;
  const live = new Map<string, JsonObject>();
  const roots = new Set(
    (readText(`${machine.folder("config")}/installed-roots`) ?? "").split(/\r?\n/),
  );
  const unreadable: number[] = [];
  // A home that was copied, or that shares its state folder, must not unwire the other one.
  const isOtherHome = (home: string): boolean =>
    home !== "" && home !== machine.home && !!attempt(() => stat(home)) &&
    realPath(home) !== realPath(machine.home);
  const isOurs = ({ component, home }: JsonObject): boolean =>
    component === "hooks" && !isOtherHome(textOf(home));
  for (const [at, line] of (readText(file) ?? "").split("\n").entries()) {
    if (line.trim() === "") continue;
    const record = objectOf(parseJson(line));
    // Two components may have held one position in turn.
    const key = `${record.component} ${isOurs(record)} ${keyOf(record)}`;
    if (!REQUIRED.every((name) => typeof record[name] === "string")) unreadable.push(at + 1);
    else if (record.op === "unwire") live.delete(key);
    else if (record.op === "wire" || record.op === "repair") live.set(key, record);
    if (isOurs(record) && textOf(record.runtime)) roots.add(rootOf(record));
  }
  const ours = [...live.values()].filter(isOurs);
  return {
    file,
    live: ours as unknown as LedgerSlot[],
    roots: [...roots].filter((root) => isAbsolute(root) && !root.endsWith("/")),
    othersAreLive: ours.length < live.size,
    unreadable,
  };
}

/**
 * Brings the ledger in line with `slots`. Slots that are not `superseded` stay as they are
 * recorded.
 */
export function planLedger(
  machine: Machine,
  { slots, superseded }: { slots: readonly LedgerSlot[]; superseded(slot: LedgerSlot): boolean },
): Step[] {
  const { file, live } = readLedger(machine);
  const fingerprint = (slot: LedgerSlot): string => [keyOf(slot), slot.marker, slot.runtime].join();
  const recorded = new Set(live.map(fingerprint));
  const kept = new Set(slots.map(keyOf));
  const lines = [
    ...live.filter((slot) => superseded(slot) && !kept.has(keyOf(slot))).map((slot) =>
      line("unwire", slot, machine)
    ),
    ...slots.filter((slot) => !recorded.has(fingerprint(slot))).map((slot) =>
      line("wire", slot, machine)
    ),
  ];
  // Replaced whole, so that a full disk cannot leave half a line for every Nxt tool to trip over.
  function append(): void {
    const old = (readText(file) ?? "").replace(/[^\n]$/, "$&\n");
    toStep({ path: file, text: old + lines.join("") }).run();
  }
  if (lines.length === 0) return [];
  return [{ action: "write", path: file, run: () => locked(file, append) }];
}

/** Deletes the ledger, unless a slot of any component is live by then, or a line cannot be read. */
export function removeLedger(machine: Machine): Step {
  const { file } = readLedger(machine);
  const run = (): void =>
    locked(file, () => {
      const { live, othersAreLive, unreadable } = readLedger(machine);
      if (live.length > 0 || othersAreLive || unreadable.length > 0) return;
      [...stagedCopies(file), file, `${file}.nxt.lock`].forEach(remove);
    });
  return { action: "remove", path: file, run };
}

function locked<T>(file: string, action: () => T): T {
  return withLock(`${file}.nxt.lock`, action);
}

function line(op: "wire" | "unwire", slot: LedgerSlot, machine: Machine): string {
  const record = {
    foreign_sha256_after: "",
    foreign_sha256_before: "",
    ...slot,
    component: "hooks",
    home: machine.home,
    op,
    shape: machine.env("NXTOS_SHAPE") || "installed",
    ts: Date.now() / 1000,
    version: VERSION,
  };
  return `${canonicalJson(record)}\n`;
}
