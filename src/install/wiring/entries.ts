// Entries of ours in a settings file. We append and update in place, so that nobody else's entry
// moves.
import { canonicalJson, type JsonObject, objectOf, valueAt } from "../../core/json.ts";
import type { Stanza, Stanzas } from "../../harnesses/setup.ts";
import { findMarkedCommand } from "../../harnesses/shared/marker.ts";
import {
  extentOf,
  findHandlers,
  type Handler,
  isBelow,
  removeHandlers,
  withoutOurs,
} from "../../harnesses/shared/our_entries.ts";
import { attempt, readText } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import type { Edit } from "../../system/settings/edit.ts";
import { isEmpty, type KeyPath, Settings } from "../../system/settings/mod.ts";
import { editSharedFile, restoreSharedFile } from "../../system/settings/shared_file.ts";
import type { Installation } from "../installation.ts";
import type { LedgerSlot } from "../ledger.ts";
import {
  type Rewiring,
  type Slot,
  type SlotState,
  stateOfOther,
  type WiringTarget,
} from "./target.ts";

/** Keys that a harness only displays, and may drop when it rewrites its file. */
const LABEL_KEYS = ["name", "description", "statusMessage"];
const ANY_MARKER = /NXT=hooks\/|NXTHOOKS_MANAGED=1/;
const COMMENT_START = /\/\/|\/\*|#/;

/** Our entries in one file. */
export interface Entries {
  readonly harness: string;
  readonly wiring: Stanzas;
  readonly shim: string;
  /** The ones that belong in this file. */
  stanzas(): Promise<readonly Stanza[]>;
}

export function entriesTarget(entries: Entries, installation: Installation): WiringTarget {
  return {
    path: entries.wiring.file,
    wire: () => wire(entries, installation),
    unwire: () => unwire(entries.wiring, installation),
    print: () => print(entries),
  };
}

async function wire(entries: Entries, installation: Installation): Promise<Rewiring> {
  const { wiring } = entries;
  const stanzas = await entries.stanzas();
  if (stanzas.length === 0) return unwire(wiring, installation);
  const before = await Settings.read(wiring.file, wiring.syntax);
  refuseUnreadable(before, wiring);
  const { after, states } = await placeAll(before, stanzas, wiring);
  const { edits, hashes } = await planChange({ before, after }, installation);
  const slots = await Promise.all(stanzas.map(async (stanza, at): Promise<Slot> => {
    const record = { ...await recordOf(stanza, after, entries), ...hashes };
    return { stanza, record, state: states[at]! };
  }));
  return { edits, slots, settings: { before, after } };
}

async function unwire(wiring: Stanzas, installation: Installation): Promise<Rewiring> {
  const { file, syntax, required = {} } = wiring;
  // A file that we cannot parse is no obstacle, unless we are in it.
  const before = await Settings.read(file, syntax).catch((error) => {
    if (ANY_MARKER.test(attempt(() => readText(file)) ?? "")) throw error;
  });
  if (!before) return { edits: [], slots: [] };
  const after = withoutOurs(before);
  const onlyOurs = !COMMENT_START.test(after.text) &&
    Object.entries(after.value).every(([key, value]) => key in required || isEmpty(value));
  const leaving = { text: before.text, bare: after.text, onlyOurs };
  const edits = await restoreSharedFile(file, leaving, installation);
  return { edits, slots: [], settings: { before, after } };
}

async function print({ wiring, stanzas }: Entries): Promise<Rewiring> {
  const { file, syntax } = wiring;
  const wanted = await stanzas();
  if (wanted.length === 0) return { edits: [], slots: [] };
  const empty = await Settings.parse(file, "", syntax);
  const { text } = (await placeAll(empty, wanted, wiring)).after;
  // An approval may go by the position that our entries will have among the user's.
  const before = await Settings.read(file, syntax).catch(() => empty);
  const { after } = await placeAll(before, wanted, wiring);
  return { edits: [{ path: file, text }], slots: [], settings: { before, after } };
}

/** Entries in a file that the harness drops would look intact and guard nothing. */
function refuseUnreadable(
  { file, text, value }: Settings,
  { syntax, allowedKeys, acceptsByteOrderMark }: Stanzas,
): void {
  const stray = allowedKeys && Object.keys(value).find((key) => !allowedKeys.includes(key));
  if (stray) throw new Error(`${file}: the key "${stray}" makes the harness drop the whole file`);
  if (text.startsWith("\uFEFF") && syntax !== "yaml" && !acceptsByteOrderMark) {
    throw new Error(
      `${file}: line 1 starts with a byte order mark, for which the harness may drop the file`,
    );
  }
}

/** Makes these our only entries in the file, and says in what state each was found. */
async function placeAll(
  before: Settings,
  stanzas: readonly Stanza[],
  wiring: Stanzas,
): Promise<{ after: Settings; states: SlotState[] }> {
  const lacking = Object.entries(wiring.required ?? {})
    .filter(([key]) => before.get([key]) === undefined);
  let after = lacking.reduce((next, [key, value]) => next.set([key], value), before);
  const states: SlotState[] = [];
  for (const stanza of stanzas) {
    const state = await stateOf(stanza, after, wiring);
    states.push(state === "intact" && lacking.length > 0 ? "altered" : state);
    after = place(stanza, after, wiring);
  }
  const pathText = ({ path }: Handler): string => JSON.stringify(path);
  const placed = stanzas.flatMap((stanza) => handlersFor(stanza, after, wiring)).map(pathText);
  const unwanted = findHandlers(after.value).filter((it) => !placed.includes(pathText(it)));
  return { after: removeHandlers(after, unwanted), states };
}

type Document = Pick<Settings, "value">;

/** Our handlers for the stanza's event. */
function handlersFor({ native }: Stanza, { value }: Document, wiring: Stanzas): Handler[] {
  const { list, eventKey } = wiring;
  return findHandlers(value).filter(isBelow(list(native))).filter(({ path }) =>
    eventKey === undefined || valueAt(value, [...path, eventKey]) === native
  );
}

/** Our handler for the stanza's event that is just as we would write it. */
export function findIntact(
  stanza: Stanza,
  document: Document,
  wiring: Stanzas,
): Handler | undefined {
  const depth = wiring.list(stanza.native).length + 1;
  const wanted = essenceOf(wiring.entry(stanza));
  return handlersFor(stanza, document, wiring).find(({ path }) => {
    const item = objectOf(valueAt(document.value, path.slice(0, depth)));
    // The user may have put a handler of their own into our group.
    const alone = { ...item, hooks: [valueAt(document.value, path)] };
    return essenceOf(item) === wanted || essenceOf(alone) === wanted;
  });
}

function essenceOf(entry: JsonObject): string {
  const withoutLabels = (key: string, value: unknown) =>
    LABEL_KEYS.includes(key) ? undefined : value;
  return JSON.stringify(JSON.parse(canonicalJson(entry)), withoutLabels);
}

async function stateOf(stanza: Stanza, settings: Settings, wiring: Stanzas): Promise<SlotState> {
  const [first, ...others] = handlersFor(stanza, settings, wiring);
  if (!first) return "missing";
  if (findIntact(stanza, settings, wiring)) return others.length === 0 ? "intact" : "altered";
  const { marker } = findMarkedCommand(stanza.command)!;
  return await stateOfOther(findMarkedCommand(first.command)!, marker);
}

/** Makes the stanza our one entry for its event. */
function place(stanza: Stanza, settings: Settings, wiring: Stanzas): Settings {
  const list = wiring.list(stanza.native);
  const found = handlersFor(stanza, settings, wiring);
  const withOnly = (kept: Handler | undefined, next: Settings): Settings =>
    removeHandlers(next, found.filter(({ path }) => path.join() !== kept?.path.join()));
  const intact = findIntact(stanza, settings, wiring);
  if (intact) return withOnly(intact, settings);
  const alone = found.find((handler) => extentOf(handler, settings).length === list.length + 1);
  const entry = wiring.entry(stanza);
  if (alone) return withOnly(alone, settings.set(extentOf(alone, settings), entry));
  return withOnly(undefined, settings.append(list, entry));
}

/** The edits for a change, and the ledger's hashes of the file without our entries. */
async function planChange(
  { before, after }: { before: Settings; after: Settings },
  installation: Installation,
): Promise<{ edits: Edit[]; hashes: Partial<LedgerSlot> }> {
  if (after === before) return { edits: [], hashes: {} };
  const [bareBefore, bareAfter] = [withoutOurs(before), withoutOurs(after)];
  const change = {
    before: { text: before.text, bare: bareBefore.text },
    after: { text: after.text, bare: bareAfter.text },
  };
  const hashes = {
    foreign_sha256_before: await sha256(canonicalJson(bareBefore.value)),
    foreign_sha256_after: await sha256(canonicalJson(bareAfter.value)),
  };
  return { edits: await editSharedFile(before.file, change, installation), hashes };
}

/** The ledger's record of a stanza that stands in `document`. */
export async function recordOf(
  stanza: Stanza,
  document: Document,
  { harness, wiring, shim }: Omit<Entries, "stanzas">,
): Promise<LedgerSlot> {
  const { path } = handlersFor(stanza, document, wiring)[0]!;
  const { marker, payload } = findMarkedCommand(stanza.command)!;
  return {
    harness,
    form: "env-prefix",
    file: wiring.file,
    slot: jsonPointer(path),
    marker: `nxt:${marker}`,
    own_sha256: await sha256(payload),
    runtime: shim,
  };
}

function jsonPointer(path: KeyPath): string {
  return path.map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}
