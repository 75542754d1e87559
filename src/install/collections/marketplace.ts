// Chooses one plugin of a marketplace.
import { join } from "../../core/paths.ts";
import { HOOK_FOLDERS } from "../../directory/collections/contents.ts";
import { didYouMean } from "../../directory/validate.ts";
import { loadPluginHosts } from "../../harnesses/importers.ts";
import type { ListedPlugin, PluginFormat, ReadFile } from "../../harnesses/shared/plugin_format.ts";
import { toText } from "../../system/files.ts";
import { entriesIn, type Revision } from "./revision.ts";

const MAX_JSON_BYTES = 4 * 2 ** 20;
const MAX_ALL_JSON_BYTES = 64 * 2 ** 20;

/** The plugin that is meant, or undefined where `folder` itself holds the hooks. */
export async function choosePlugin(
  revision: Revision,
  { folder, wanted }: { folder: string; wanted?: string },
): Promise<ListedPlugin | undefined> {
  const hasOurHooks = HOOK_FOLDERS.some((name) => entriesIn(revision, join(folder, name))[0]);
  if (hasOurHooks && wanted === undefined) return undefined;
  for (const { format } of await loadPluginHosts()) {
    const file = join(folder, format.marketplaceFile);
    if (!revision.entries.some(({ path }) => path === file)) continue;
    const read = await jsonReader(revision, folder);
    const listed = format.readMarketplace(read(format.marketplaceFile) ?? "");
    return wanted === undefined ? onlyOneWithHooks(listed, format, read) : named(wanted, listed);
  }
  if (wanted !== undefined) throw new Error("it is not a marketplace, so leave --plugin out");
}

function named(name: string, listed: readonly ListedPlugin[]): ListedPlugin {
  const plugin = listed.find((one) => one.name === name);
  if (plugin) return plugin;
  const hint = didYouMean(name, listed.map((one) => one.name));
  throw new Error(`its marketplace has no plugin "${name}". ${hint}`);
}

function onlyOneWithHooks(
  listed: readonly ListedPlugin[],
  format: PluginFormat,
  read: ReadFile,
): ListedPlugin | undefined {
  function mayHaveHooks({ path, repository, extraFiles }: ListedPlugin): boolean {
    if (repository) return true;
    try {
      return format.readPlugin((file) => extraFiles[file] ?? read(join(path, file))) !== undefined;
    } catch {
      // The fault is reported once this plugin is chosen.
      return true;
    }
  }
  const candidates = listed.filter((one) => !one.unavailable && mayHaveHooks(one));
  if (candidates.length <= 1) return candidates[0];
  const names = candidates.map(({ name }) => name).join(", ");
  throw new Error(`it is a marketplace. Choose a plugin with --plugin NAME: ${names}`);
}

/** Reads the JSON files below `folder` at once, since each read of a revision may start git. */
async function jsonReader(revision: Revision, folder: string): Promise<ReadFile> {
  const files = entriesIn(revision, folder).filter(({ path, kind, size }) =>
    path.endsWith(".json") && kind !== "link" && kind !== "submodule" && size <= MAX_JSON_BYTES
  );
  if (files.reduce((sum, { size }) => sum + size, 0) > MAX_ALL_JSON_BYTES) {
    throw new Error("it holds more than 64 MiB of JSON. Name the plugin's folder with --path");
  }
  const contents = await revision.read(files);
  return (path) => {
    const bytes = contents.get(join(folder, path));
    return bytes && toText(bytes);
  };
}
