// The hooks that the files of one collection declare: a folder of ours, or a harness's plugin.
import { canonicalJson, messageOf } from "../../core/json.ts";
import { isInside, join } from "../../core/paths.ts";
import { loadPluginHosts, type PluginHost } from "../../harnesses/importers.ts";
import { nameFor, unusedName } from "../../harnesses/shared/native_hook.ts";
import type { Plugin } from "../../harnesses/shared/plugin_format.ts";
import { attempt, readText, stat } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import type { Problem } from "../directory.ts";
import { type Declared, readHooksFolder } from "../hooks_folder.ts";
import { LoadContext } from "../load_context.ts";
import { parseEntry } from "../manifest.ts";
import type { Complaint } from "../validate.ts";
import type { Pin } from "./pins.ts";
import { dataFolderOf } from "./store.ts";

export interface Contents {
  readonly hooks: readonly Declared[];
  readonly problems: readonly Problem[];
  /** The paths outside the collection that the result depends on, such as a typed hook's bundle. */
  readonly dependsOn: readonly string[];
}

interface Reading {
  readonly pin: Pin;
  readonly machine: Machine;
  /** A typed hook is run to learn its events, which must wait for the user's consent. */
  readonly loadsTyped: boolean;
}

export const HOOK_FOLDERS = ["hooks.d", ".nxt/hooks.d"];
const DECLARES_HOOKS = /^[ \t]*\[\[?hook\]/m;

export async function readContents(root: string, reading: Reading): Promise<Contents> {
  const own = HOOK_FOLDERS.map((name) => `${root}/${name}`).find((path) => stat(path)?.isDirectory);
  const wantsPlugin = reading.pin.plugin !== undefined || reading.pin.installed_in !== undefined;
  if (own && !wantsPlugin) return await readFolder(own, root, reading);
  return await readPlugin(root, reading) ?? await readFolder(own ?? root, root, reading);
}

async function readFolder(folder: string, root: string, reading: Reading): Promise<Contents> {
  const context = new LoadContext(reading.machine);
  const hooks = await readHooksFolder(folder, "user", context, reading);
  const problems = context.problems
    .filter(({ file }) => folder !== root || !isOtherToolsFile(file))
    // A repository has scripts of its own, which only look like hooks in the wrong place.
    .map((one): Problem => isStray(one) ? { ...one, severity: "warning" } : one);
  const dependsOn = Object.keys(context.reader.stamps).filter((path) => !isInside(path, root));
  return { hooks, problems, dependsOn };
}

function isOtherToolsFile(file: string): boolean {
  return file.endsWith(".toml") && !DECLARES_HOOKS.test(readText(file) ?? "");
}

function isStray({ message }: Problem): boolean {
  return message.startsWith("never runs");
}

async function readPlugin(root: string, reading: Reading): Promise<Contents | undefined> {
  const read = (path: string): string | undefined =>
    isInside(join(root, path), root) ? attempt(() => readText(join(root, path))) : undefined;
  try {
    for (const host of await loadPluginHosts()) {
      const plugin = host.format.readPlugin(read);
      if (plugin) return declare(plugin, { ...reading, root, host });
    }
  } catch (error) {
    const problem = { file: root, severity: "error", message: messageOf(error) } as const;
    return { hooks: [], problems: [problem], dependsOn: [] };
  }
}

function declare(
  plugin: Plugin,
  { root, host, pin, machine, loadsTyped }: Reading & { root: string; host: PluginHost },
): Contents {
  const { variables } = host.format;
  const shared = {
    dialect: host.harness.id,
    env: { [variables.data]: dataFolderOf(pin, machine), ...pin.env, [variables.root]: root },
    // The harness that has the plugin installed runs it by itself.
    ...pin.installed_in && { harnesses: { [pin.installed_in]: false } },
  };
  const hooks: Declared[] = [];
  const problems: Problem[] = [];
  const distinct = new Map(
    plugin.hooks.map((hook) => [canonicalJson([hook.keys, hook.stays]), hook]),
  );
  for (const hook of distinct.values()) {
    const origin = `${root}/${hook.file}`;
    const complaints: Complaint[] = [];
    const name = unusedName(nameFor(hook), hooks.map(({ entry }) => entry.name));
    const entry = hook.stays
      ? undefined
      : parseEntry({ name, ...hook.keys, ...shared }, complaints);
    if (entry) hooks.push({ entry, origin, tier: "user" });
    problems.push(...complaints.map((complaint) => ({ ...complaint, file: origin })));
    if (hook.stays) {
      const message = `a ${hook.event} hook is left out: ${hook.stays}`;
      problems.push({ file: origin, severity: "warning", message });
    }
  }
  // Said at the review only, since the user may then add them. `import` copies each by itself.
  if (!loadsTyped && !pin.installed_in && plugin.needs.length > 0) {
    const message = `The plugins that it depends on are not added: ${plugin.needs.join(", ")}`;
    problems.push({ file: root, severity: "warning", message });
  }
  return { hooks, problems, dependsOn: [] };
}
