// One project's store of snapshots. docs/reference/undo.md describes its files.
import type { Call } from "../../core/call.ts";
import { objectOf, parseJson } from "../../core/json.ts";
import { basename, dirname, isInside } from "../../core/paths.ts";
import {
  attempt,
  listDirectory,
  lstat,
  makePrivateDirectory,
  namesIn,
  readText,
  realPath,
  stat,
  writeAtomic,
} from "../../system/files.ts";
import { fingerprint } from "../../system/hash.ts";
import type { Machine } from "../../system/machine.ts";
import type { SnapshotSettings } from "./settings.ts";

export const FORMAT = 1;

export interface StoreContext {
  readonly machine: Machine;
  readonly settings: SnapshotSettings;
  /** The clock, which a test can set. It is `Date.now` otherwise. */
  readonly now?: () => number;
}

export interface Store extends Required<StoreContext> {
  readonly project: string;
  readonly folder: string;
}

/** What `store.json` holds. */
interface Label {
  readonly project?: string;
  /** Tells the project's folder from any other, whatever it is called. */
  readonly identity?: string;
  readonly ignoresCase?: boolean;
}

export function storesFolder(machine: Machine): string {
  return `${machine.folder("state")}/snapshots`;
}

/** Where a project's store is, or would be. */
export function locateStore(directory: string, context: StoreContext): Store {
  const { machine, settings, now = Date.now } = context;
  const project = realPath(directory);
  const folder = `${storesFolder(machine)}/${fingerprint(project)}`;
  return { project, folder, machine, settings, now };
}

/**
 * The store of a session's project. A repository of dotfiles makes the home folder the project of
 * every folder in it, so there the session's first folder gets a store of its own.
 */
export function sessionStore(
  { startDirectory, cwd }: { startDirectory?: string; cwd: string },
  context: StoreContext & { project: string },
): Store {
  const { project } = context;
  const store = locateStore(project, context);
  const folder = startDirectory || cwd;
  const isDotfiles = !isWalkable(store) && stat(`${project}/.git`) && isInside(folder, project);
  return isDotfiles ? locateStore(folder, context) : store;
}

/** The repositories that a call touches, and that may have a store. */
export function treesInScope(
  { repositories = [], outOfScope = [] }: Pick<Call, "repositories" | "outOfScope">,
): string[] {
  return repositories.filter((tree) => !outOfScope.includes(tree));
}

/** Every store that this release can read. */
export function allStores({ machine, settings, now = Date.now }: StoreContext): Store[] {
  return listDirectory(storesFolder(machine)).flatMap(({ name }) => {
    const folder = `${storesFolder(machine)}/${name}`;
    const project = attempt(() => readLabel(folder).project);
    return project ? [{ project, folder, machine, settings, now }] : [];
  });
}

/** A later release's store is refused, not guessed at. */
function readLabel(folder: string): Label {
  const label = objectOf(parseJson(readText(`${folder}/store.json`)));
  if (typeof label.format === "number" && label.format > FORMAT) {
    throw new Error(
      `The snapshots in ${folder} have format ${label.format}, ` +
        `and this release reads ${FORMAT}: upgrade it`,
    );
  }
  return typeof label.project === "string" ? label : {};
}

export function storeExists({ folder }: Store): boolean {
  return readLabel(folder).project !== undefined;
}

export function ignoresCase({ folder }: Store): boolean {
  return readLabel(folder).ignoresCase ?? stat(`${folder}/git/head`) !== undefined;
}

/** Makes the store if it is missing. Each step can be repeated, so it needs no lock. */
export function ensureStore(store: Store): void {
  const { folder, project, machine } = store;
  const label = readLabel(folder);
  const identity = identityOf(project) ?? label.identity ?? "";
  if (label.project === project && label.identity === identity) return;
  if (label.project === undefined && adoptRenamed(store)) return;

  for (const name of ["objects", "refs"]) makePrivateDirectory(`${folder}/git/${name}`);
  writeAtomic(`${folder}/git/HEAD`, "ref: refs/heads/unused\n");
  // These outrank the project's .gitattributes, so git stores the bytes on disk and runs no filter.
  writeAtomic(`${folder}/git/info/attributes`, "* -text -filter -ident -working-tree-encoding\n");
  const core = {
    repositoryFormatVersion: 0,
    fileMode: machine.os !== "windows",
    protectNTFS: machine.os === "windows",
    ignoreCase: volumeIgnoresCase(project),
    longPaths: true,
  };
  const lines = Object.entries(core).map(([key, value]) => `${key} = ${value}\n`);
  writeAtomic(`${folder}/git/config`, `[core]\n${lines.join("")}`);
  const written: Label = { project, identity, ignoresCase: core.ignoreCase };
  writeAtomic(`${folder}/store.json`, JSON.stringify({ format: FORMAT, ...written }));
}

/** Takes over the store that the project's folder had under an earlier name, if there is one. */
export function adoptRenamed(store: Store): boolean {
  const identity = identityOf(store.project);
  if (!identity || stat(store.folder)) return false;
  const earlier = allStores(store).find(({ folder, project }) =>
    readLabel(folder).identity === identity && identityOf(project) !== identity
  );
  if (!earlier) return false;
  // Another process may have been quicker.
  attempt(() => Deno.renameSync(earlier.folder, store.folder));
  if (!storeExists(store)) return false;
  ensureStore(store);
  return true;
}

/** A file system reuses inode numbers, so one counts only together with a time of birth. */
function identityOf(folder: string): string | undefined {
  const info = attempt(() => stat(folder));
  const born = info?.birthtime?.getTime();
  return info && born ? `${info.ino}:${born}` : undefined;
}

/** Asks the project's own volume, without writing to it, for a name in the other case. */
export function volumeIgnoresCase(
  project: string,
  exists: (path: string) => boolean = (path) => attempt(() => lstat(path)) !== undefined,
): boolean {
  const otherCase = (name: string): string =>
    name.replace(/[a-z]/gi, (letter) => letter < "a" ? letter.toLowerCase() : letter.toUpperCase());
  const names = new Set(namesIn(project));
  const name = [...names].find((each) => otherCase(each) !== each);
  if (name === undefined) {
    const twin = `${dirname(project)}/${otherCase(basename(project))}`;
    return twin !== project && exists(twin) && identityOf(twin) === identityOf(project);
  }
  return !names.has(otherCase(name)) && exists(`${project}/${otherCase(name)}`);
}

/** The home folder, and all that holds it, is never walked. */
export function isWalkable({ project, machine }: Store): boolean {
  const isRoot = dirname(project) === project || project.endsWith("/");
  return !isRoot && !isInside(realPath(machine.home), project);
}
