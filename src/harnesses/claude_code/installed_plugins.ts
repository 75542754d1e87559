// The plugins that Claude Code has installed, from the files that `claude plugin install` writes.
import { type JsonObject, lookUp, objectOf, textOf, valueAt } from "../../core/json.ts";
import { dirname, join } from "../../core/paths.ts";
import { attempt, readText, stat } from "../../system/files.ts";
import { type HarnessHome, settingsFileOf } from "../shared/native_hook.ts";
import type { InstalledPlugin } from "../shared/plugin_format.ts";
import { filesForEntry, parseObject, PLUGIN_MANIFEST, VARIABLES } from "./plugins.ts";

function readObject(file: string): JsonObject {
  return parseObject(readText(file) ?? "{}", file);
}

export function installedPlugins(home: HarnessHome): InstalledPlugin[] {
  const settingsFile = settingsFileOf(home);
  const root = home.machine.pathFrom("CLAUDE_CODE_PLUGIN_CACHE_DIR") ??
    `${dirname(settingsFile)}/plugins`;
  const { plugins } = readObject(`${root}/installed_plugins.json`);
  return Object.entries(objectOf(plugins)).flatMap(([id, records]) =>
    // The file's first version has one record for each plugin, and its second a list.
    [records].flat().map(objectOf).flatMap((record): InstalledPlugin[] => {
      const project = textOf(record.projectPath) || undefined;
      const settings = settingsFor(settingsFile, project);
      if (!isEnabled(id, settings)) return [];
      const folder = folderOf(id, record, root);
      const declared = attempt(() => readObject(`${folder}/${PLUGIN_MANIFEST}`).userConfig);
      return [{
        id,
        folder,
        project,
        name: id.replace(/@.*/, ""),
        extraFiles: filesForEntry(objectOf(record.entryDeclarations).hooks),
        env: {
          [VARIABLES.data]: `${root}/data/${id.replace(/[^\w-]/g, "-")}`,
          ...optionVariables(valueAt(settings[0], ["pluginConfigs", id, "options"])),
        },
        stays: whyStays(objectOf(declared), settings),
      }];
    })
  );
}

/** The settings that bear on a plugin. A later one wins. */
function settingsFor(userFile: string, project: string | undefined): JsonObject[] {
  const projectFiles = project
    ? [`${project}/.claude/settings.json`, `${project}/.claude/settings.local.json`]
    : [];
  return [userFile, ...projectFiles].map((file) => attempt(() => readObject(file)) ?? {});
}

function isEnabled(id: string, settings: readonly JsonObject[]): boolean {
  const choices = settings.map((one) => valueAt(one, ["enabledPlugins", id]));
  return Boolean(choices.findLast((choice) => choice !== undefined));
}

/** A plugin of a marketplace that is a local folder runs in place, and not from the cache. */
function folderOf(id: string, record: JsonObject, root: string): string {
  const known = attempt(() => readObject(`${root}/known_marketplaces.json`)) ?? {};
  const source = objectOf(objectOf(lookUp(known, id.replace(/.*@/, ""))).source);
  const inside = textOf(objectOf(record.entryDeclarations).relativeSource);
  const inPlace = join(textOf(source.path), inside);
  const runsInPlace = source.source === "directory" && inside !== "" && stat(inPlace) !== undefined;
  return runsInPlace ? inPlace : join(textOf(record.installPath));
}

function optionVariables(options: unknown): Record<string, string> {
  return Object.fromEntries(
    Object.entries(objectOf(options))
      .map(([key, value]) => [`CLAUDE_PLUGIN_OPTION_${key.toUpperCase()}`, String(value)]),
  );
}

function whyStays(options: JsonObject, settings: readonly JsonObject[]): string | undefined {
  if (settings.some(({ disableAllHooks }) => disableAllHooks === true)) {
    return "disableAllHooks has switched it off";
  }
  const secret = Object.keys(options).find((key) => objectOf(options[key]).sensitive === true);
  return secret && `its option "${secret}" is a secret that only Claude Code holds`;
}
