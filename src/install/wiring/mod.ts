// Turns a harness's description of its wiring into outlets. Nothing here knows one harness from another.
import { basename, dirname, resolvePath } from "../../core/paths.ts";
import { type Harness, supportFor } from "../../harnesses/harness.ts";
import { allHarnesses } from "../../harnesses/mod.ts";
import type {
  OwnedFiles,
  Setup,
  Stanza,
  StanzaFiles,
  Stanzas,
  Wiring,
} from "../../harnesses/setup.ts";
import type { Policy } from "../../harnesses/shared/policy.ts";
import { lstat, realPath } from "../../system/files.ts";
import type { Installation } from "../installation.ts";
import { Settings } from "../../system/settings/mod.ts";
import { commandName, dispatchShim } from "../shims.ts";
import { stanzasFor, wantedEvents } from "../stanza.ts";
import { entriesOutlet } from "./entries.ts";
import { withoutOurs } from "../../harnesses/shared/our_entries.ts";
import { findManagedSlots } from "./managed.ts";
import type { Slot, WiringTarget } from "./outlet.ts";
import { folderOutlet, pluginFileOutlet, stanzaFileOutlet } from "./owned.ts";

/** A harness on this machine. */
export interface HarnessInstall {
  readonly harness: Harness;
  readonly setup: Setup;
  /** What the harness starts: its shim, or for a plugin the `nxthooks` command. */
  readonly entrance: string;
  /** Where the environment says that the harness reads. */
  readonly outlets: readonly WiringTarget[];
  /** Where else the ledger has us wired, such as a second profile that a variable chose at the time. */
  readonly otherOutlets: readonly WiringTarget[];
  readonly policy?: Policy;
  /** Our entries in that policy. The user's own files do not repeat them. */
  readonly managed: readonly Slot[];
}

export async function findSites(installation: Installation): Promise<HarnessInstall[]> {
  const harnesses = await allHarnesses();
  return Promise.all(harnesses.map((harness) => withPolicy(harness, installation)));
}

async function withPolicy(harness: Harness, installation: Installation): Promise<HarnessInstall> {
  const site = siteOf(harness, installation);
  const { setup: { wiring }, entrance: shim } = site;
  if (!harness.policy || wiring.kind !== "stanzas") return site;
  const policy = await (await harness.policy()).default(installation.machine);
  const managed = await findManagedSlots(policy, { harness, wiring, shim }, installation);
  return { ...siteOf(harness, installation, managed), policy };
}

export function siteOf(
  harness: Harness,
  installation: Installation,
  managed: readonly Slot[] = [],
): HarnessInstall {
  const { machine, root, ledger } = installation;
  const setup = harness.setup(machine);
  const program = `${root}/bin/${commandName("nxthooks", machine)}`;
  const shim = `${root}/bin/${dispatchShim(harness, setup, machine)?.name}`;
  const entrance = "windowsShell" in setup.wiring ? shim : program;
  const { usual: first, at } = outletsOf(
    { harness, entrance, managed },
    setup.wiring,
    installation,
  );
  const second = setup.hookFiles &&
    inStanzaFiles({ harness, entrance: shim, managed }, setup.hookFiles, installation).usual;
  const usual = [...first, ...second ?? []];
  const recorded = ledger.live.filter((slot) => slot.harness === harness.id)
    .map(({ form, file, slot }) => form === "marker-file" ? slot : file);
  const others = [...new Set(recorded)].filter((path) =>
    lstat(path) && !usual.some((it) => isSameFile(it.path, path))
  );
  return {
    harness,
    setup,
    entrance,
    managed,
    outlets: usual,
    otherOutlets: others.flatMap((path) => at(path) ?? []),
  };
}

function isSameFile(one: string, other: string): boolean {
  return realPath(one) === realPath(other);
}

type Described = Pick<HarnessInstall, "harness" | "entrance" | "managed">;

interface Outlets {
  readonly usual: WiringTarget[];
  /** The same wiring at another path. */
  at(path: string): WiringTarget | undefined;
}

function outletsOf(site: Described, wiring: Wiring, installation: Installation): Outlets {
  if (wiring.kind === "stanzas") return inSettings(site, wiring, installation);
  if (wiring.kind === "stanza-files") return inStanzaFiles(site, wiring, installation);
  return inOwnedFiles(site, wiring, installation);
}

function inSettings(
  { harness, entrance: shim, managed }: Described,
  wiring: Stanzas,
  installation: Installation,
): Outlets {
  const outlet = (
    place: Partial<Stanzas>,
    choose = (all: Stanza[]) => Promise.resolve(all),
  ): WiringTarget => {
    const placed = { ...wiring, ...place };
    const isManaged = ({ event }: Stanza): boolean =>
      managed.some((it) => it.stanza?.event === event);
    const stanzas = async (): Promise<Stanza[]> => {
      const all = await stanzasFor({ harness, wiring: placed, shim }, installation);
      return choose(all.filter((stanza) => !isManaged(stanza)));
    };
    return entriesOutlet({ harness: harness.id, wiring: placed, shim, stanzas }, installation);
  };
  const over = wiring.overriddenBy;
  if (!over) return { usual: [outlet({})], at: (file) => outlet({ file }) };
  // We join a list in the overriding file, but never start one: that would turn the user's own hooks off.
  const share = (overridden: boolean) => async (all: Stanza[]): Promise<Stanza[]> => {
    const theirs = withoutOurs(await Settings.read(over.file, wiring.syntax));
    return all.filter(({ native }) => (theirs.get(over.list(native)) !== undefined) === overridden);
  };
  return {
    usual: [outlet({}, share(false)), outlet({ ...over, required: {} }, share(true))],
    at(file) {
      const sibling = (path: string): string => `${dirname(file)}/${basename(path)}`;
      const moved = {
        ...wiring,
        file: sibling(wiring.file),
        overriddenBy: { ...over, file: sibling(over.file) },
      };
      return inSettings({ harness, entrance: shim, managed }, moved, installation).usual
        .find(({ path }) => path === file);
    },
  };
}

function inStanzaFiles(
  { harness, entrance }: Described,
  wiring: StanzaFiles,
  installation: Installation,
): Outlets {
  const owned = { harness: harness.id, runtime: entrance, executable: wiring.executable };
  const outlet = (path: string, native?: string): WiringTarget =>
    stanzaFileOutlet({ ...owned, path }, async () => {
      const stanzas = await stanzasFor({ harness, wiring, shim: entrance }, installation);
      const stanza = stanzas.find((candidate) => candidate.native === native)!;
      return { stanza, text: wiring.text(stanza) };
    });
  const natives = wantedEvents(harness, installation).map((event) =>
    supportFor(harness, event)!.native
  );
  return {
    usual: natives.map((native) => outlet(wiring.file(native), native)),
    // The file of an event that no hook asks for any more.
    at: (path) => abandoned(outlet(path)),
  };
}

function inOwnedFiles(
  { harness, entrance }: Described,
  wiring: OwnedFiles,
  installation: Installation,
): Outlets {
  const { root, machine } = installation;
  const contents = () => wiring.contents({ root, program: entrance });
  const outlet = (path: string): WiringTarget => {
    const owned = { harness: harness.id, path, runtime: entrance };
    return wiring.kind === "folder"
      ? folderOutlet(owned, contents, installation)
      : pluginFileOutlet(owned, wiring.comment?.start ?? "//", contents);
  };
  const usual = resolvePath(wiring.path, { ...machine, cwd: root });
  // What lives under the root moves with it.
  return {
    usual: [outlet(usual)],
    at: (path) => isAbsolute(wiring.path) ? outlet(path) : abandoned(outlet(path)),
  };
}

/** A library has no settings to wire. Its bridge is kept under the root, whether or not anyone uses it. */
export function isLibrary({ setup: { wiring } }: HarnessInstall): boolean {
  return "path" in wiring && !isAbsolute(wiring.path);
}

function isAbsolute(path: string): boolean {
  return /^([A-Za-z]:)?\//.test(path);
}

function abandoned(outlet: WiringTarget): WiringTarget {
  return { ...outlet, wire: outlet.unwire };
}
