// Turns a harness's description of its wiring into targets. Nothing here knows one harness from
// another.
import { basename, dirname, isAbsolute, resolvePath } from "../../core/paths.ts";
import { type Harness, supportFor } from "../../harnesses/harness.ts";
import type { OwnedFiles, Stanza, StanzaFiles, Stanzas, Wiring } from "../../harnesses/setup.ts";
import { withoutOurs } from "../../harnesses/shared/our_entries.ts";
import { Settings } from "../../system/settings/mod.ts";
import type { Installation } from "../installation.ts";
import { stanzasFor, wantedEvents } from "../stanza.ts";
import { entriesTarget } from "./entries.ts";
import { folderTarget, pluginFileTarget, stanzaFileTarget } from "./owned.ts";
import type { Slot, WiringTarget } from "./target.ts";

interface Caller {
  readonly harness: Harness;
  /** What the wiring starts. */
  readonly command: string;
  /** The entries that an administrator's policy holds already. */
  readonly managed: readonly Slot[];
}

interface Targets {
  readonly usual: readonly WiringTarget[];
  /** The same wiring at another path. */
  at(path: string): WiringTarget | undefined;
}

export function targetsOf(caller: Caller, wiring: Wiring, installation: Installation): Targets {
  if (wiring.kind === "stanzas") return inSettings(caller, wiring, installation);
  if (wiring.kind === "stanza-files") return inStanzaFiles(caller, wiring, installation);
  return inOwnedFiles(caller, wiring, installation);
}

function inSettings(caller: Caller, wiring: Stanzas, installation: Installation): Targets {
  const { overriddenBy } = wiring;
  const movedTo = (file: string): Stanzas => {
    if (!overriddenBy) return { ...wiring, file };
    const beside = (path: string): string => `${dirname(file)}/${basename(path)}`;
    const overriding = { ...overriddenBy, file: beside(overriddenBy.file) };
    return { ...wiring, file: beside(wiring.file), overriddenBy: overriding };
  };
  return {
    usual: settingsTargets(caller, wiring, installation),
    at: (file) =>
      settingsTargets(caller, movedTo(file), installation).find(({ path }) => path === file),
  };
}

/** A target for the settings file, and one for the file that overrides it, where there is one. */
function settingsTargets(
  { harness, command: shim, managed }: Caller,
  wiring: Stanzas,
  installation: Installation,
): WiringTarget[] {
  const files = [wiring];
  if (wiring.overriddenBy) files.push({ ...wiring, ...wiring.overriddenBy, required: {} });
  const isManaged = ({ event }: Stanza): boolean =>
    managed.some((it) => it.stanza?.event === event);
  return files.map((placed) => {
    async function stanzas(): Promise<Stanza[]> {
      const all = await stanzasFor({ harness, wiring: placed, shim }, installation);
      const fileFor = await fileChooser(wiring);
      return all.filter((stanza) => fileFor(stanza) === placed.file && !isManaged(stanza));
    }
    return entriesTarget({ harness: harness.id, wiring: placed, shim, stanzas }, installation);
  });
}

/**
 * Gives the file in which each stanza belongs. We join a list in the overriding file, but never
 * start one: that would turn the user's own hooks off.
 */
async function fileChooser(
  { file, syntax, overriddenBy }: Stanzas,
): Promise<(stanza: Stanza) => string> {
  if (!overriddenBy) return () => file;
  const theirs = withoutOurs(await Settings.read(overriddenBy.file, syntax));
  return ({ native }) =>
    theirs.get(overriddenBy.list(native)) === undefined ? file : overriddenBy.file;
}

function inStanzaFiles(
  { harness, command }: Caller,
  wiring: StanzaFiles,
  installation: Installation,
): Targets {
  const owned = { harness: harness.id, runtime: command, executable: wiring.executable };
  const target = (path: string, native?: string): WiringTarget =>
    stanzaFileTarget({ ...owned, path }, async () => {
      const stanzas = await stanzasFor({ harness, wiring, shim: command }, installation);
      const stanza = stanzas.find((candidate) => candidate.native === native)!;
      return { stanza, text: wiring.text(stanza) };
    });
  const natives = wantedEvents(harness, installation).map((event) =>
    supportFor(harness, event)!.native
  );
  return {
    usual: natives.map((native) => target(wiring.file(native), native)),
    // Any other file is that of an event which no hook asks for any more.
    at: (path) => toBeRemoved(target(path)),
  };
}

function inOwnedFiles(
  { harness, command }: Caller,
  wiring: OwnedFiles,
  installation: Installation,
): Targets {
  const { root, machine } = installation;
  const contents = () => wiring.contents({ root, program: command });
  const target = (path: string): WiringTarget => {
    const owned = { harness: harness.id, path, runtime: command };
    return wiring.kind === "folder"
      ? folderTarget(owned, contents, installation)
      : pluginFileTarget(owned, wiring.comment?.start ?? "//", contents);
  };
  return {
    usual: [target(resolvePath(wiring.path, { ...machine, cwd: root }))],
    // What lives under the root moves with it.
    at: (path) => isAbsolute(wiring.path) ? target(path) : toBeRemoved(target(path)),
  };
}

function toBeRemoved(target: WiringTarget): WiringTarget {
  return { ...target, wire: target.unwire };
}
