// Codex's requirements and managed config. The files in /etc/codex were tried on 0.177.4. The
// places on a Mac and on Windows are known from its source.
import { type JsonObject, objectOf, textOf } from "../../core/json.ts";
import { stat, toText } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { managedPreferenceFiles, readPropertyList } from "../../system/settings/device_policy.ts";
import { readToml, Settings } from "../../system/settings/mod.ts";
import { type Policy, type PolicySource, PolicySources } from "../shared/policy.ts";
import { configFolder, managedFolder } from "./folders.ts";

const MANAGED_ONLY = "allow_managed_hooks_only";

export default async function readPolicy(machine: Machine): Promise<Policy> {
  const sources = new PolicySources();
  const [folder, home] = [managedFolder(machine), configFolder(machine)];
  const inToml = (file: string): Promise<PolicySource[]> => sources.read(file, readToml);
  const inPreferences = async (key: string): Promise<PolicySource[]> => {
    const files = managedPreferenceFiles("com.openai.codex", machine);
    const read = (file: string) => readEncodedToml(file, key, machine);
    return (await Array.fromAsync(files, (file) => sources.read(file, read))).flat();
  };
  // In each list, the first source that sets a key wins.
  const requirements = [
    ...await inPreferences("requirements_toml_base64"),
    ...await inToml(`${folder}/requirements.toml`),
  ];
  const enforced = [
    ...requirements,
    ...await inPreferences("config_toml_base64"),
    ...await inToml(`${machine.os === "windows" ? home : folder}/managed_config.toml`),
  ];
  const defaults = await inToml(`${folder}/config.toml`);
  const hooksFile = await sources.read(
    `${folder}/hooks.json`,
    async (file) => (await Settings.read(file, "json")).value,
  );
  const user = await new PolicySources().read(`${home}/config.toml`, readToml);

  const restricting = requirements.find(({ value }) => value[MANAGED_ONLY] !== undefined);
  const deciding = [...enforced, ...user, ...defaults].find((it) => hooksFeature(it) !== undefined);
  const isOff = deciding && !user.includes(deciding) && hooksFeature(deciding) === false;
  const isEnforced = deciding && enforced.includes(deciding);
  const cloudCache = `${home}/cloud-config-bundle-cache.json`;
  return {
    file: `${folder}/hooks.json`,
    hookSources: [...enforced, ...defaults, ...hooksFile],
    managedOnly: restricting?.value[MANAGED_ONLY]
      ? [`${MANAGED_ONLY} in ${restricting.place}`]
      : [],
    allOff: isOff ? [`features.hooks in ${deciding.place}`] : [],
    overruled: isEnforced ? ["features.hooks", "features.codex_hooks"] : [],
    unread: [
      ...sources.unread,
      ...stat(cloudCache) ? [`${cloudCache}: its format is not documented`] : [],
    ],
  };
}

/** The switch for hooks, under its name or its former one. */
function hooksFeature({ value }: PolicySource): unknown {
  const { hooks, codex_hooks } = objectOf(value.features);
  return hooks ?? codex_hooks;
}

/** Device management delivers a whole TOML file as base64 under one key. */
async function readEncodedToml(file: string, key: string, machine: Machine): Promise<JsonObject> {
  const encoded = textOf((await readPropertyList(file, machine))[key]);
  const bytes = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
  return readToml(file, toText(bytes));
}
