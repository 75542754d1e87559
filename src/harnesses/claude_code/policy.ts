// Claude Code's managed settings. The files and the cache of the server's settings were tried on
// 2.1.358. The property lists and the registry keys are known from its documentation.
import { type JsonObject, objectOf } from "../../core/json.ts";
import { namesIn } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import {
  managedPreferenceFiles,
  readPropertyList,
  readRegistryJson,
} from "../../system/settings/device_policy.ts";
import { Settings } from "../../system/settings/mod.ts";
import { SWITCHED_ON } from "../setup.ts";
import { type Policy, type PolicySource, PolicySources } from "../shared/policy.ts";
import { configFolder, managedFolder } from "./folders.ts";

const REGISTRY_KEY = String.raw`SOFTWARE\Policies\ClaudeCode`;

export default async function readPolicy(machine: Machine): Promise<Policy> {
  const sources = new PolicySources();
  const levels = (await readLevels(sources, machine)).filter((level) => level.length > 0);
  const [highest = []] = levels;
  const merges = lastWith("managedSourcesBehavior", highest)?.value.managedSourcesBehavior;
  // Only the highest level applies. But which one that is can depend on the login, so a restriction
  // counts on any level.
  const environments = levels.flat().map(({ place, value }) => ({
    place,
    value: objectOf(value.env),
  }));
  const variables = (name: string): string[] => [
    ...environments.filter(({ value }) => SWITCHED_ON.test(String(value[name])))
      .map(({ place }) => `env.${name} in ${place}`),
    ...SWITCHED_ON.test(machine.env(name) ?? "") ? [`${name} in this environment`] : [],
  ];
  return {
    file: `${managedFolder(machine)}/managed-settings.d/nxthooks.json`,
    hookSources: merges === "merge" ? levels.flat() : highest,
    managedOnly: [
      ...levels.flatMap((level) => whereSet("allowManagedHooksOnly", level)),
      ...levels.flat().filter(reservesHooksForPlugins)
        .map(({ place }) => `strictPluginOnlyCustomization in ${place}`),
      ...variables("CLAUDE_CODE_SAFE_MODE"),
    ],
    allOff: [
      ...levels.flatMap((level) => whereSet("disableAllHooks", level)),
      ...variables("CLAUDE_CODE_SIMPLE"),
      ...environments.filter(({ value }) => value.NXTHOOKS_POLICY === "off")
        .map(({ place }) => `env.NXTHOOKS_POLICY in ${place}`),
    ],
    overruled: lastWith("disableAllHooks", highest) ? ["disableAllHooks"] : [],
    unread: sources.unread,
  };
}

/** The levels of policy, the highest first. Within a level, a later source wins. */
async function readLevels(sources: PolicySources, machine: Machine): Promise<PolicySource[][]> {
  const folder = managedFolder(machine);
  const dropIns = namesIn(`${folder}/managed-settings.d`)
    .filter((name) => name.endsWith(".json") && !name.startsWith("."))
    .map((name) => `${folder}/managed-settings.d/${name}`);
  const inFiles = async (...files: string[]): Promise<PolicySource[]> =>
    (await Array.fromAsync(files, (file) => sources.read(file, readJson))).flat();
  const inRegistry = async (hive: string): Promise<PolicySource[]> =>
    machine.os !== "windows" ? [] : await sources.read(
      `${hive}\\${REGISTRY_KEY}`,
      (key) => readRegistryJson({ key, name: "Settings" }, machine),
    );
  return [
    // With another endpoint, the server's policy does not apply.
    machine.env("ANTHROPIC_BASE_URL")
      ? []
      : await inFiles(`${configFolder(machine)}/remote-settings.json`),
    ...await Array.fromAsync(
      managedPreferenceFiles("com.anthropic.claudecode", machine),
      (file) => sources.read(file, () => readPropertyList(file, machine)),
    ),
    await inRegistry("HKLM"),
    await inFiles(`${folder}/managed-settings.json`, ...dropIns),
    await inRegistry("HKCU"),
  ];
}

async function readJson(file: string): Promise<JsonObject> {
  return (await Settings.read(file, "json")).value;
}

function lastWith(key: string, level: readonly PolicySource[]): PolicySource | undefined {
  return level.findLast(({ value }) => value[key] !== undefined && value[key] !== null);
}

/** A restriction is in force with any value but false: one of the wrong type fails closed. */
function whereSet(key: string, level: readonly PolicySource[]): string[] {
  const source = lastWith(key, level);
  return source && source.value[key] !== false ? [`${key} in ${source.place}`] : [];
}

/** The setting is true, or lists what only plugins may bring. The lists of a level add up. */
function reservesHooksForPlugins({ value }: PolicySource): boolean {
  const setting = value.strictPluginOnlyCustomization ?? false;
  return Array.isArray(setting) ? setting.includes("hooks") : setting !== false;
}
