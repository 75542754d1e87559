// Gets the files of a collection from its source. Only `add`, `update`, `trust` and `import` come
// here, and nothing is kept or run.
import { messageOf } from "../../core/json.ts";
import { join, resolvePath } from "../../core/paths.ts";
import { COLLECTION_NAME, type Pin } from "../../directory/collections/pins.ts";
import { type Files, hashesOf, sortedByPath, withScratchFolder } from "../../directory/copies.ts";
import { loadPluginHosts } from "../../harnesses/importers.ts";
import type { InstalledPlugin, ListedPlugin } from "../../harnesses/shared/plugin_format.ts";
import { attempt, stat, toBytes, toText } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import type { Machine } from "../../system/machine.ts";
import { folderRevision } from "./folder_revision.ts";
import { COMMIT_IS_GONE, gitRevision } from "./git_revision.ts";
import { notesOnLeftOut } from "./left_out.ts";
import { choosePlugin } from "./marketplace.ts";
import { filesIn, insidePath, type Revision } from "./revision.ts";
import { assertUsable, isLocal, isRepository, isUrl } from "./source.ts";

export interface Fetched {
  readonly pin: Pin;
  readonly files: Files;
  /** What the user should know about files that were not taken. */
  readonly notes: readonly string[];
}

/** A pin as far as it is known before the fetch. */
export type Wanted = Omit<Pin, "name" | "commit" | "digest"> & { readonly name?: string };

export interface FetchOptions {
  readonly machine: Machine;
  /** The folder that a relative source starts at. */
  readonly base: string;
  /** Fetch this commit, and not the newest of the ref. */
  readonly commit?: string;
  /** Refuse a history that does not hold this commit. */
  readonly after?: string;
}

const GENERIC_FOLDER = /^(hooks\.d|\.nxt|\.git|\.?)$/;

export async function fetchCollection(wanted: Wanted, options: FetchOptions): Promise<Fetched> {
  assertUsable(wanted.source);
  try {
    if (wanted.installed_in) return await fetchInstalled(wanted, options.machine);
    return await withScratchFolder(async (scratch) =>
      await take(await openRevision(wanted, scratch, options), wanted, options)
    );
  } catch (error) {
    throw new Error(`${wanted.source}: ${messageOf(error)}`);
  }
}

/** Fetches the very files that a pin names. */
export async function fetchPinned(pin: Pin, options: FetchOptions): Promise<Fetched> {
  const review = `Review what it holds now with \`nxthooks update ${pin.name} --force\``;
  const fetched = await fetchCollection(pin, { ...options, commit: pin.commit }).catch((error) => {
    const message = messageOf(error);
    throw new Error(message.endsWith(COMMIT_IS_GONE) ? `${message}. ${review}` : message);
  });
  const { commit, digest } = fetched.pin;
  if (commit === pin.commit && digest === pin.digest) return { ...fetched, pin };
  throw new Error(`${pin.source}: its files are no longer those that were pinned. ${review}`);
}

async function openRevision(
  { source, ref }: Wanted,
  scratch: string,
  { machine, base, commit, after }: FetchOptions,
): Promise<Revision> {
  const url = isUrl(source) ? source : resolvePath(source, { ...machine, cwd: base });
  if (isUrl(source) || await isRepository(url, machine)) {
    const revision = await gitRevision({ url, ref: commit ?? ref, after, scratch }, machine);
    const meansWorkTree = !isUrl(source) && (ref ?? commit) === undefined;
    return { ...revision, workTree: meansWorkTree ? url : undefined };
  }
  if (ref ?? commit ?? after) throw new Error("it is not a git repository");
  return folderRevision(url);
}

async function take(revision: Revision, wanted: Wanted, options: FetchOptions): Promise<Fetched> {
  const top = insidePath(wanted.path ?? "", "its path");
  const { source, ref, marketplace } = wanted;
  // A plugin's repository is often a marketplace too, which has no say once another has chosen.
  const listed = marketplace
    ? undefined
    : await choosePlugin(revision, { folder: top, wanted: wanted.plugin });
  if (listed?.unavailable) {
    throw new Error(`"${listed.name}" cannot be added: ${listed.unavailable}`);
  }
  if (listed?.repository) return await follow(listed, listed.repository, { wanted, options });

  const folder = listed ? join(top, insidePath(listed.path, `the plugin "${listed.name}"`)) : top;
  const inside = insidePath(folder, "its path");
  const files = withTexts(await filesIn(revision, inside), listed?.extraFiles ?? {});
  const version = revision.commit ? { commit: revision.commit } : { digest: await digestOf(files) };
  const name = wanted.name ??
    asName(listed?.name ?? await pluginNameIn(files) ?? lastStepOf(`${source}/${top}`));
  const plugin = listed?.name ?? wanted.plugin;
  return {
    pin: { name, source, ref, path: top || undefined, plugin, ...version, marketplace },
    files,
    notes: await notesOnLeftOut(revision, { folder: inside, files, machine: options.machine }),
  };
}

/** Fetches a plugin that a marketplace keeps in another repository. That one is then pinned. */
function follow(
  { name, path, extraFiles }: ListedPlugin,
  { url, ref }: { url: string; ref?: string },
  { wanted, options }: { wanted: Wanted; options: FetchOptions },
): Promise<Fetched> {
  const { machine, base } = options;
  // A marketplace from elsewhere has no business naming a repository on this machine.
  const isAllowed = isUrl(url) && (!isLocal(url) || isLocal(wanted.source));
  if (!isAllowed) throw new Error(`"${name}" leads out of the marketplace, to ${url}`);
  if (Object.keys(extraFiles).length > 0) {
    throw new Error(`"${name}" has its hooks here and its files in another repository`);
  }
  const marketplace = { source: wanted.source, ref: wanted.ref, path: wanted.path };
  const repository = { source: url, ref, path: path || undefined };
  return fetchCollection(
    { ...repository, name: wanted.name ?? asName(name), plugin: name, marketplace },
    { machine, base },
  );
}

/** A plugin that does not parse has no name here. Its fault is reported when it is inspected. */
async function pluginNameIn(files: Files): Promise<string | undefined> {
  function read(path: string): string | undefined {
    const file = files.get(path);
    return file && toText(file.bytes);
  }
  return (await loadPluginHosts()).map(({ format }) => attempt(() => format.readPlugin(read))?.name)
    .find(Boolean);
}

async function fetchInstalled(wanted: Wanted, machine: Machine): Promise<Fetched> {
  const host = (await loadPluginHosts()).find(({ harness }) => harness.id === wanted.installed_in);
  const plugin = host?.format.installed({ machine, setup: host.harness.setup(machine) })
    .find(({ id, project }) => id === wanted.source && project === wanted.only_in);
  if (!host || !plugin) {
    throw new Error(`it is no longer switched on in ${host?.harness.title ?? wanted.installed_in}`);
  }
  return await copyInstalled(plugin, { harness: host.harness.id, name: wanted.name });
}

/** A harness deletes a plugin's folder some time after an update, so we keep a copy of our own. */
export async function copyInstalled(
  plugin: InstalledPlugin,
  { harness, name = asName(plugin.name) }: { harness: string; name?: string },
): Promise<Fetched> {
  if (!stat(plugin.folder)?.isDirectory) throw new Error(`${plugin.folder} is missing`);
  const files = withTexts(await filesIn(folderRevision(plugin.folder), ""), plugin.extraFiles);
  const pin = {
    name,
    source: plugin.id,
    digest: await digestOf(files),
    installed_in: harness,
    only_in: plugin.project,
    env: plugin.env,
  };
  return { pin, files, notes: [] };
}

function withTexts(files: Files, texts: Readonly<Record<string, string>>): Files {
  const all = new Map(files);
  for (const [path, text] of Object.entries(texts)) {
    all.set(path, { bytes: toBytes(text), executable: false });
  }
  return sortedByPath(all);
}

async function digestOf(files: Files): Promise<string> {
  return await sha256(JSON.stringify(await hashesOf(files)));
}

function lastStepOf(address: string): string {
  const step = address.split(/[/:]/).findLast((part) => !GENERIC_FOLDER.test(part)) ?? "";
  return step.replace(/\.(git|bundle)$/, "");
}

export function asName(text: string): string {
  const name = text.replace(/[^\w.-]+/g, "-").replace(/^[^A-Za-z0-9]+|-+$/g, "").slice(0, 56);
  if (name === "") return "hooks";
  return COLLECTION_NAME.test(name) ? name : `${name}-hooks`;
}
