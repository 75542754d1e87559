// Reads every tier and config layer from disk. load.ts comes here only when something has changed.
import type { Declaration } from "../builtins/builtin.ts";
import { BUILTINS } from "../builtins/mod.ts";
import type { Glob, Hook, Policy } from "../core/hook.ts";
import { escapeGlob, resolvePath } from "../core/paths.ts";
import type { Machine } from "../system/machine.ts";
import { type Layer, mergedTable, overrideOf, parseConfig } from "./config.ts";
import type { Config, Directory, Problem } from "./directory.ts";
import { type Declared, readHooksFolder } from "./hooks_folder.ts";
import { LastGood } from "./last_good.ts";
import { flatGlob } from "./patterns.ts";
import { configFile, libraryFolders, userFolder } from "./places.ts";
import { PROJECT_CONFIG, PROJECT_HOOKS } from "./project/gather.ts";
import { runFromCopy } from "./project/scripts.ts";
import { projectState } from "./project/trust.ts";
import { Reader } from "./reader.ts";
import { CONFIG_TABLES, MANIFEST_ENTRY } from "./schema.ts";
import { settleCollisions } from "./tiers.ts";
import { toHook } from "./to_hook.ts";
import { closest, validate } from "./validate.ts";

export async function loadDeclarations(): Promise<[id: string, Declaration][]> {
  return await Promise.all(
    Object.entries(BUILTINS).map(async ([id, { declaration }]) => [id, (await declaration()).default]),
  );
}

export async function readDirectory(
  machine: Machine,
  project: string,
  { remember }: { remember: boolean },
): Promise<{ directory: Directory; stamps: Record<string, string> }> {
  const files = new LastGood(machine, new Reader());
  const builtins = await loadDeclarations();
  const builtinTables = Object.fromEntries(builtins.map(([id, { settings }]) => [id, settings]));

  const { trust, notice } = await projectState(project, machine, files.reader);

  const layers: Layer[] = [];
  for (const file of [configFile(machine), ...trust ? [`${trust.copy}/${PROJECT_CONFIG}`] : []]) {
    layers.push({ file, tables: await files.read(file, (text) => parseConfig(text, builtinTables)) });
  }
  const declared = builtins.flatMap(([id, { hooks }]) =>
    hooks(machine).map((keys): Declared => (
      { entry: MANIFEST_ENTRY.parse(keys), tier: "builtin", origin: "", action: { kind: "builtin", id } }
    ))
  );
  for (const folder of libraryFolders(machine)) declared.push(...await readHooksFolder(folder, "library", files));
  declared.push(...await readHooksFolder(userFolder(machine), "user", files));
  if (trust) declared.push(...await readHooksFolder(`${trust.copy}/${PROJECT_HOOKS}`, "project", files));
  if (remember) files.save();

  const { problems } = files;
  const hooks = configureHooks(settleCollisions(declared, problems), { layers, machine, problems })
    .map((hook) => trust && hook.tier === "project" ? runFromCopy(hook, { trust, project, machine }) : hook);
  const config = {
    ...placesFrom(layers, machine),
    builtins: Object.fromEntries(builtins.map(([id, { settings }]) => [id, mergedTable(layers, id, settings)])),
  };
  return { directory: { hooks, config, problems, notice }, stamps: files.reader.stamps };
}

function placesFrom(layers: readonly Layer[], machine: Machine): Omit<Config, "builtins"> {
  const { include = [], exclude = [] } = mergedTable(layers, "scope", CONFIG_TABLES.scope);
  // Only the user's own file can move the runtime.
  const { root } = mergedTable(layers.slice(0, 1), "install", CONFIG_TABLES.install);
  const scopeGlob = (text: string): Glob =>
    flatGlob(text, text.replace(/^~(?=$|\/)/, () => escapeGlob(machine.home)).replace(/(?<=.)\/$/, ""));
  return {
    root: root && resolvePath(root, { ...machine, cwd: machine.home }),
    include: include.map(scopeGlob),
    exclude: exclude.map(scopeGlob),
  };
}

interface Configuring {
  readonly layers: readonly Layer[];
  readonly machine: Machine;
  readonly problems: Problem[];
}

function configureHooks(declared: readonly Declared[], configuring: Configuring): Hook[] {
  const { layers, machine } = configuring;
  const { default: configured = "enforce", enabled = true, off_until = 0 } = mergedTable(
    layers,
    "policy",
    CONFIG_TABLES.policy,
  );
  const defaultPolicy = policyVariable(configuring) ?? configured;
  reportStrayOverrides(declared, configuring);
  return declared.map((one) => {
    if (one.tier === "library") return toHook(one, { overrides: [], defaultPolicy: "enforce", machine });
    const overrides = layers.map((layer) => ({ file: layer.file, keys: overrideOf(layer, one.entry.name) ?? {} }));
    const hook = toHook(one, { overrides, defaultPolicy, machine });
    const offUntil = Math.max(hook.offUntil ?? 0, new Date(off_until).getTime()) || undefined;
    return { ...hook, enabled: hook.enabled && enabled, offUntil };
  });
}

function policyVariable({ machine, problems }: Configuring): Policy | undefined {
  const complaints: Problem[] = [];
  const value = { default: machine.env("NXTHOOKS_POLICY")?.trim() || undefined };
  const policy = validate(CONFIG_TABLES.policy, value, { where: "", complaints })?.default;
  problems.push(...complaints.map((complaint) => ({ ...complaint, file: "NXTHOOKS_POLICY" })));
  return policy;
}

function reportStrayOverrides(declared: readonly Declared[], { layers, problems }: Configuring): void {
  const tiers = new Map(declared.map(({ entry, tier }) => [entry.name, tier]));
  for (const { file, tables } of layers) {
    for (const name of [...tables.keys()].flatMap((table) => /^hooks\.(.*)/s.exec(table)?.[1] ?? [])) {
      if (tiers.has(name) && tiers.get(name) !== "library") continue;
      const guess = closest(name, [...tiers.keys()]);
      const why = tiers.has(name)
        ? "a library hook cannot be changed"
        : `no hook has that name${guess ? `. Did you mean "${guess}"?` : ""}`;
      problems.push({ file, severity: "warning", message: `[hooks.${name}] has no effect: ${why}` });
    }
  }
}
