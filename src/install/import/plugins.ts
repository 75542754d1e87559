// Offers the hooks of installed plugins to the other harnesses. A plugin is not changed: a copy of
// it becomes a collection, which is off in the harness that runs the plugin by itself.
import { messageOf } from "../../core/json.ts";
import { isInside } from "../../core/paths.ts";
import type { Pin } from "../../directory/collections/pins.ts";
import { loadPluginHosts, type PluginHost } from "../../harnesses/importers.ts";
import type { FoundHook } from "../../harnesses/shared/importer.ts";
import { type NativeHook, unusedName } from "../../harnesses/shared/native_hook.ts";
import type { InstalledPlugin } from "../../harnesses/shared/plugin_format.ts";
import { readText, realPath } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { asName, copyInstalled } from "../collections/fetch.ts";
import { inspect, type Inspected } from "../collections/inspect.ts";
import { pinListOf, readPins } from "../collections/pin_list.ts";

export interface FoundPlugin {
  readonly hooks: readonly FoundHook[];
  /** Undefined where all its hooks stay. */
  readonly collection?: Inspected;
}

export async function findPlugins(machine: Machine, project: string): Promise<FoundPlugin[]> {
  const pins = readPins(await pinListOf(machine));
  const found: FoundPlugin[] = [];
  for (const host of await loadPluginHosts()) {
    const { harness, format } = host;
    const home = { machine, setup: harness.setup(machine) };
    let installed: InstalledPlugin[] = [];
    try {
      installed = format.installed(home);
    } catch (error) {
      const place = { harness: harness.id, path: `${harness.title}'s plugins` };
      found.push({ hooks: [{ ...unreadable(place.path, error), place }] });
    }
    for (const plugin of installed) {
      const isElsewhere = plugin.project && !isInside(realPath(plugin.project), project);
      if (isElsewhere || pins.some((pin) => isCopyOf(pin, plugin))) continue;
      const added = pins.find((pin) => !pin.installed_in && isNamesake(pin, plugin));
      const stays = added &&
        `the collection ${added.name} has that name, and may be the same plugin`;
      const one = await examine({ ...plugin, stays: stays ?? plugin.stays }, {
        host,
        machine,
        pins,
      });
      if (one.collection) pins.push(one.collection.pin);
      found.push(one);
    }
  }
  return found;
}

function isNamesake(pin: Pin, { name }: InstalledPlugin): boolean {
  return (pin.plugin ?? pin.name) === name;
}

function isCopyOf(pin: Pin, { id, project }: InstalledPlugin): boolean {
  return pin.source === id && (pin.only_in === undefined || pin.only_in === project);
}

export function unreadable(file: string, error: unknown): NativeHook {
  return { file, stays: messageOf(error), event: "", runs: "", keys: {} };
}

async function examine(
  plugin: InstalledPlugin,
  { host, machine, pins }: { host: PluginHost; machine: Machine; pins: readonly Pin[] },
): Promise<FoundPlugin> {
  const place = { harness: host.harness.id, path: plugin.folder };
  const read = (path: string): string | undefined =>
    plugin.extraFiles[path] ?? readText(`${plugin.folder}/${path}`);
  let hooks: FoundHook[];
  try {
    hooks = (host.format.readPlugin(read)?.hooks ?? []).map((hook) => (
      { ...hook, place, file: `${plugin.folder}/${hook.file}`, stays: plugin.stays ?? hook.stays }
    ));
  } catch (error) {
    return { hooks: [{ ...unreadable(plugin.folder, error), place }] };
  }
  if (hooks.every(({ stays }) => stays)) return { hooks };
  try {
    const name = unusedName(asName(plugin.name), pins.map((pin) => pin.name));
    const copied = await copyInstalled(plugin, { harness: host.harness.id, name });
    return { hooks, collection: await inspect(copied, machine) };
  } catch (error) {
    return { hooks: hooks.map((hook) => ({ ...hook, stays: hook.stays ?? messageOf(error) })) };
  }
}
