// Reads every tier and config layer from disk. load.ts comes here only when something has changed.
import type { Declaration } from "../builtins/builtin.ts";
import { BUILTINS } from "../builtins/mod.ts";
import type { Hook, Policy } from "../core/hook.ts";
import { resolvePath } from "../core/paths.ts";
import type { Machine } from "../system/machine.ts";
import { type Layer, mergedTable, overrideOf, parseConfig } from "./config.ts";
import type { Config, Directory, Problem } from "./directory.ts";
import { type Declared, readHooksFolder } from "./hooks_folder.ts";
import { aboutHook, idleKeys } from "./ineffective_keys.ts";
import { LastGood } from "./last_good.ts";
import { configFile, libraryFolders, userFolder } from "./places.ts";
import { PROJECT_CONFIG, PROJECT_HOOKS } from "./project/gather.ts";
import { runFromCopy } from "./project/scripts.ts";
import { projectState } from "./project/trust.ts";
import { Reader } from "./reader.ts";
import { CONFIG_TABLES, MANIFEST_ENTRY } from "./schema.ts";
import { isRooted, scopeGlob } from "./scope.ts";
import { straysBeside } from "./misplaced_hooks.ts";
import { settleCollisions } from "./tiers.ts";
import { toHook } from "./to_hook.ts";
import { closest, validate } from "./validate.ts";

export async function loadDeclarations(): Promise<[id: string, Declaration][]> {
  return await Promise.all(
    Object.entries(BUILTINS).map(async (
      [id, { declaration }],
    ) => [id, (await declaration()).default]),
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

  const { trust, notice, damage } = await projectState(project, machine, files.reader);

  const layers: Layer[] = [];
  for (const file of [configFile(machine), ...trust ? [`${trust.copy}/${PROJECT_CONFIG}`] : []]) {
    layers.push({
      file,
      tables: await files.read(file, (text) => parseConfig(text, builtinTables)),
    });
  }
  const declared = builtins.flatMap(([id, { hooks }]) =>
    hooks(machine).map((keys): Declared => (
      {
        entry: MANIFEST_ENTRY.parse(keys),
        tier: "builtin",
        origin: "",
        action: { kind: "builtin", id },
      }
    ))
  );
  for (const folder of libraryFolders(machine)) {
    declared.push(...await readHooksFolder(folder, "library", files));
  }
  declared.push(...await readHooksFolder(userFolder(machine), "user", files));
  if (trust) {
    declared.push(...await readHooksFolder(`${trust.copy}/${PROJECT_HOOKS}`, "project", files));
  }
  if (remember) files.save();

  const { problems } = files;
  const hooks = configureHooks(settleCollisions(declared, problems), { layers, machine, problems })
    .map((hook) =>
      trust && isProjects(hook, layers[1]!) ? runFromCopy(hook, { trust, project, machine }) : hook
    );
  problems.push(
    ...hooks.flatMap(idleProblems),
    ...[userFolder(machine), ...project ? [`${project}/${PROJECT_HOOKS}`] : []]
      .flatMap((folder) => straysBeside(folder, files.reader)),
    ...damage ? [damage] : [],
  );
  const config = {
    ...placesFrom({ layers, machine, problems }),
    builtins: Object.fromEntries(
      builtins.map(([id, { settings }]) => [id, mergedTable(layers, id, settings)]),
    ),
  };
  // The copy is not the place to mend anything.
  const inWorkTree = (problem: Problem): Problem =>
    trust ? { ...problem, file: problem.file.replace(trust.copy, () => project) } : problem;
  return {
    directory: { hooks, config, problems: problems.map(inWorkTree), notice, copy: trust?.copy },
    stamps: files.reader.stamps,
  };
}

/** Whether the project says what the hook runs. */
function isProjects({ tier, name }: Hook, projectLayer: Layer): boolean {
  const { command, command_windows } = overrideOf(projectLayer, name) ?? {};
  return tier === "project" || (tier !== "library" && Boolean(command ?? command_windows));
}

function idleProblems(hook: Hook): Problem[] {
  if (hook.tier === "builtin" || !hook.enabled || hook.policy === "off") return [];
  return idleKeys(hook).map((complaint) => aboutHook(hook, complaint));
}

function placesFrom({ layers, machine, problems }: ConfigContext): Omit<Config, "builtins"> {
  const { include = [], exclude = [] } = mergedTable(layers, "scope", CONFIG_TABLES.scope);
  // Only the user's own file can move the runtime.
  const { root } = mergedTable(layers.slice(0, 1), "install", CONFIG_TABLES.install);
  for (const layer of layers) {
    const written = mergedTable([layer], "scope", CONFIG_TABLES.scope);
    for (const text of Object.values(written).flat().filter((glob) => !isRooted(glob))) {
      const message =
        `[scope]: "${text}" never matches a project's whole path. Start it with ~/, / or */`;
      problems.push({ file: layer.file, severity: "error", message });
    }
  }
  return {
    root: root && resolvePath(root, { ...machine, cwd: machine.home }),
    include: include.map((text) => scopeGlob(text, machine)),
    exclude: exclude.map((text) => scopeGlob(text, machine)),
  };
}

interface ConfigContext {
  readonly layers: readonly Layer[];
  readonly machine: Machine;
  readonly problems: Problem[];
}

function configureHooks(declared: readonly Declared[], configuring: ConfigContext): Hook[] {
  const { layers, machine } = configuring;
  const { default: configured = "enforce", enabled = true, off_until = 0 } = mergedTable(
    layers,
    "policy",
    CONFIG_TABLES.policy,
  );
  const defaultPolicy = policyVariable(configuring) ?? configured;
  reportStrayOverrides(declared, configuring);
  return declared.map((one) => {
    if (one.tier === "library") {
      return toHook(one, { overrides: [], defaultPolicy: "enforce", machine });
    }
    const overrides = layers.map((layer) => ({
      file: layer.file,
      keys: overrideOf(layer, one.entry.name) ?? {},
    }));
    const hook = toHook(one, { overrides, defaultPolicy, machine });
    const offUntil = Math.max(hook.offUntil ?? 0, new Date(off_until).getTime()) || undefined;
    return { ...hook, enabled: hook.enabled && enabled, offUntil };
  });
}

function policyVariable({ machine, problems }: ConfigContext): Policy | undefined {
  const complaints: Problem[] = [];
  const value = { default: machine.env("NXTHOOKS_POLICY")?.trim() || undefined };
  const policy = validate(CONFIG_TABLES.policy, value, { where: "", complaints })?.default;
  problems.push(...complaints.map((complaint) => ({ ...complaint, file: "NXTHOOKS_POLICY" })));
  return policy;
}

function reportStrayOverrides(
  declared: readonly Declared[],
  { layers, problems }: ConfigContext,
): void {
  const tiers = new Map(declared.map(({ entry, tier }) => [entry.name, tier]));
  for (const { file, tables } of layers) {
    for (
      const name of [...tables.keys()].flatMap((table) => /^hooks\.(.*)/s.exec(table)?.[1] ?? [])
    ) {
      if (tiers.has(name) && tiers.get(name) !== "library") continue;
      const guess = closest(name, [...tiers.keys()]);
      const why = tiers.has(name)
        ? "a library hook cannot be changed"
        : `no hook has that name${guess ? `. Did you mean "${guess}"?` : ""}`;
      problems.push({
        file,
        severity: "warning",
        message: `[hooks.${name}] has no effect: ${why}`,
      });
    }
  }
}
