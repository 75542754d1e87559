// Entries of ours in a settings file. We append and update in place, so that nobody else's entry moves.
import { canonicalJson, type JsonObject } from "../../core/json.ts";
import type { Stanza, Stanzas } from "../../harnesses/setup.ts";
import { attempt, readText } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import type { Installation } from "../installation.ts";
import { findMarkedCommand } from "../../harnesses/shared/marker.ts";
import {
  extentOf,
  findHandlers,
  type Handler,
  isBelow,
  removeHandlers,
  withoutOurs,
} from "../../harnesses/shared/our_entries.ts";
import { editSharedFile, restoreSharedFile } from "../../system/settings/shared_file.ts";
import { isEmpty, type KeyPath, Settings } from "../../system/settings/mod.ts";
import { type Slot, type SlotState, stateOfOther, type WiringTarget } from "./outlet.ts";

/** A harness that rewrites its file may reorder keys, and drop those that it only displays. */
function isSame(found: unknown, wanted: unknown): boolean {
  const essence = (value: unknown): string =>
    JSON.stringify(JSON.parse(canonicalJson(value)), (key, inner) => {
      return ["name", "description", "statusMessage"].includes(key) ? undefined : inner;
    });
  return essence(found) === essence(wanted);
}

/** Our handlers for one native event. */
function handlersFor(native: string, settings: Settings, { list, eventKey }: Stanzas): Handler[] {
  return findHandlers(settings.value).filter(isBelow(list(native))).filter(({ path }) =>
    eventKey === undefined || settings.get([...path, eventKey]) === native
  );
}

/** Makes the stanza our one entry for its event. */
async function place(
  settings: Settings,
  stanza: Stanza,
  wiring: Stanzas,
): Promise<{ settings: Settings; state: SlotState }> {
  const [list, entry] = [wiring.list(stanza.native), wiring.entry(stanza)];
  const found = handlersFor(stanza.native, settings, wiring);
  const wanted = findHandlers([entry])[0]!;
  const itemOf = ({ path }: Handler): KeyPath => path.slice(0, list.length + 1);
  const isAlone = (handler: Handler): boolean =>
    extentOf(handler, settings).length === list.length + 1;
  // The user may have put a handler of their own into our group.
  const isRight = (handler: Handler): boolean =>
    isSame(
      { ...settings.get(itemOf(handler)) as JsonObject, hooks: [settings.get(handler.path)] },
      entry,
    );
  const intact = found.find((handler) =>
    isSame(settings.get(itemOf(handler)), entry) || isRight(handler)
  );
  const kept = intact ?? found.find(isAlone);
  let next = intact
    ? settings
    : kept
    ? settings.set(itemOf(kept), entry)
    : settings.append(list, entry);
  next = removeHandlers(next, found.filter((handler) => handler !== kept));
  if (!found[0]) return { settings: next, state: "missing" };
  if (intact) return { settings: next, state: found.length === 1 ? "intact" : "altered" };
  const state = await stateOfOther(
    findMarkedCommand(found[0].command)!,
    findMarkedCommand(wanted.command)!.marker,
  );
  return { settings: next, state };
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
      `${file}: line 1 starts with a byte order mark, for which the harness may drop the whole file`,
    );
  }
}

interface Entries {
  readonly harness: string;
  readonly wiring: Stanzas;
  readonly shim: string;
  /** The ones that belong in this file. */
  stanzas(): Promise<readonly Stanza[]>;
}

export function entriesOutlet(
  { harness, wiring, shim, stanzas }: Entries,
  installation: Installation,
): WiringTarget {
  const { file, syntax, required = {} } = wiring;

  async function slotOf(
    stanza: Stanza,
    state: SlotState,
    { after, foreign }: Outcome,
  ): Promise<Slot> {
    const { path } = handlersFor(stanza.native, after, wiring)[0]!;
    const { marker, payload } = findMarkedCommand(stanza.command)!;
    const slot = path.map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`)
      .join("");
    const own = { marker: `nxt:${marker}`, own_sha256: await sha256(payload), runtime: shim };
    return {
      state,
      stanza,
      record: { harness, form: "env-prefix", file, slot, ...own, ...foreign },
    };
  }

  async function wire() {
    const wanted = await stanzas();
    if (wanted.length === 0) return unwire();
    const before = await Settings.read(file, syntax);
    refuseUnreadable(before, wiring);
    const lacking = Object.entries(required).filter(([key]) => before.get([key]) === undefined);
    let after = lacking.reduce((next, [key, value]) => next.set([key], value), before);
    const states: SlotState[] = [];
    for (const stanza of wanted) {
      const placed = await place(after, stanza, wiring);
      after = placed.settings;
      states.push(placed.state === "intact" && lacking.length > 0 ? "altered" : placed.state);
    }
    const inPlace = wanted.flatMap(({ native }) => handlersFor(native, after, wiring));
    const isWanted = ({ path }: Handler): boolean =>
      inPlace.some((handler) => handler.path.join("/") === path.join("/"));
    after = removeHandlers(
      after,
      findHandlers(after.value).filter((handler) => !isWanted(handler)),
    );
    const { edits, foreign } = after === before
      ? { edits: [], foreign: {} }
      : await rewrite(before, after);
    const slots = await Promise.all(
      wanted.map((stanza, at) => slotOf(stanza, states[at]!, { after, foreign })),
    );
    return { edits, slots, settings: { before, after } };
  }

  async function rewrite(before: Settings, after: Settings) {
    const [old, fresh] = [withoutOurs(before), withoutOurs(after)];
    const visits = {
      before: { text: before.text, bare: old.text },
      after: { text: after.text, bare: fresh.text },
    };
    const foreign = {
      foreign_sha256_before: await sha256(canonicalJson(old.value)),
      foreign_sha256_after: await sha256(canonicalJson(fresh.value)),
    };
    return { edits: await editSharedFile(file, visits, installation), foreign };
  }

  async function unwire() {
    // A file that we cannot parse is no obstacle, unless we are in it.
    const before = await Settings.read(file, syntax).catch((error) => {
      if (/NXT=hooks\/|NXTHOOKS_MANAGED=1/.test(attempt(() => readText(file)) ?? "")) throw error;
    });
    if (!before) return { edits: [], slots: [] };
    const after = withoutOurs(before);
    const onlyOurs = !/\/\/|\/\*|#/.test(after.text) &&
      Object.entries(after.value).every(([key, value]) => key in required || isEmpty(value));
    const edits = await restoreSharedFile(
      file,
      { text: before.text, bare: after.text, onlyOurs },
      installation,
    );
    return { edits, slots: [], settings: { before, after } };
  }

  return { path: file, wire, unwire };
}

interface Outcome {
  readonly after: Settings;
  readonly foreign: object;
}
