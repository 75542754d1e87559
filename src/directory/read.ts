// Reads every hook source and config file from disk. load.ts comes here only after a change.
import type { Declaration } from "../builtins/builtin.ts";
import { BUILTINS } from "../builtins/mod.ts";
import type { Hook } from "../core/hook.ts";
import type { Machine } from "../system/machine.ts";
import { repositoryOf } from "../system/project.ts";
import { SNAPSHOT_HOOK } from "../workspace/changes/settings.ts";
import {
  readProjectCollections,
  readUserCollections,
  type Surroundings,
} from "./collections/read.ts";
import {
  type Layer,
  mergedTable,
  overrideOf,
  parseConfig,
  switchesFor,
  type Tables,
} from "./config.ts";
import { configureHooks, configurePlaces } from "./configure.ts";
import type { Directory, Problem } from "./directory.ts";
import { type Declared, readHooksFolder } from "./hooks_folder.ts";
import { aboutHook, ineffectiveKeys, withoutSnapshots } from "./ineffective_keys.ts";
import { LoadContext } from "./load_context.ts";
import { configFile, libraryFolders } from "./places.ts";
import { PROJECT_CONFIG, PROJECT_HOOKS } from "./project/gather.ts";
import { pinHook } from "./project/pinning.ts";
import { projectState } from "./project/trust.ts";
import { MANIFEST_ENTRY } from "./schema.ts";
import { settleCollisions } from "./tiers.ts";
import { trustedRoots } from "./trusted_roots.ts";
import { keepCopyOfLinkedHooks, readUserHooks } from "./user_hooks.ts";

/** One place that hooks come from. */
type HookSource = (context: LoadContext, surroundings: Surroundings) => Promise<Declared[]>;

/** Lowest tier first. `settleCollisions` decides between two hooks of one name. */
const SOURCES: readonly HookSource[] = [
  readBuiltins,
  readLibraryHooks,
  readUserCollections,
  readUserHooks,
  readProjectCollections,
  readProjectHooks,
];

/** The built-ins' tables in config.toml, by name. */
export async function loadBuiltinTables(): Promise<Tables> {
  return Object.fromEntries(
    (await loadDeclarations()).flatMap(([id, { settings }]) => settings ? [[id, settings]] : []),
  );
}

function loadDeclarations(): Promise<[id: string, Declaration][]> {
  return Array.fromAsync(
    Object.entries(BUILTINS),
    async ([id, { declaration }]): Promise<[string, Declaration]> => [
      id,
      (await declaration()).default,
    ],
  );
}

export async function readDirectory(
  machine: Machine,
  project: string,
  { remember }: { remember: boolean },
): Promise<{ directory: Directory; stamps: Record<string, string> }> {
  const context = new LoadContext(machine);
  const { problems, reader } = context;
  const builtinTables = await loadBuiltinTables();
  const readLayer = async (file: string): Promise<Layer> => ({
    file,
    tables: await context.read(file, (text) => parseConfig(text, builtinTables)),
  });

  const { trust, notice, damage } = await projectState(project, machine, reader);
  const userLayer = await readLayer(configFile(machine));
  const projectLayer = trust && await readLayer(`${trust.copy}/${PROJECT_CONFIG}`);
  const layers = projectLayer
    ? [userLayer, switchesFor(repositoryOf(project, machine), userLayer), projectLayer]
    : [userLayer];

  const declared: Declared[] = [];
  for (const source of SOURCES) {
    declared.push(...await source(context, { project, trust, earlier: declared }));
  }
  if (remember) {
    context.lastGood.save();
    keepCopyOfLinkedHooks(context);
  }

  const configured = configureHooks(settleCollisions(declared, problems), layers, context);
  const hooks = configured.map((hook): Hook => {
    if (!projectLayer || !isProjects(hook, projectLayer)) return pinHook(hook, project, context);
    return { ...pinHook(hook, project, context, trust), root: project };
  });
  problems.push(...keyProblems(hooks), ...damage ? [damage] : []);
  const config = {
    ...configurePlaces(layers, context),
    builtins: Object.fromEntries(
      Object.entries(builtinTables).map(([id, table]) => [id, mergedTable(layers, id, table)]),
    ),
  };
  // Problems name the files in the work tree, since those are the ones to mend.
  const inWorkTree = (problem: Problem): Problem =>
    trust ? { ...problem, file: problem.file.replace(trust.copy, () => project) } : problem;
  const directory = {
    hooks,
    config,
    problems: problems.map(inWorkTree),
    notice,
    copy: trust?.copy,
    trustedRoots: trustedRoots(machine, reader),
  };
  return { directory, stamps: reader.stamps };
}

async function readBuiltins({ machine }: LoadContext): Promise<Declared[]> {
  return (await loadDeclarations()).flatMap(([id, { hooks }]) =>
    hooks(machine).map((keys): Declared => ({
      entry: MANIFEST_ENTRY.parse(keys),
      tier: "builtin",
      origin: "",
      action: { kind: "builtin", id },
    }))
  );
}

async function readLibraryHooks(context: LoadContext): Promise<Declared[]> {
  const read = (folder: string): Promise<Declared[]> => readHooksFolder(folder, "library", context);
  return (await Array.fromAsync(libraryFolders(context.machine), read)).flat();
}

async function readProjectHooks(
  context: LoadContext,
  { trust }: Surroundings,
): Promise<Declared[]> {
  return trust ? await readHooksFolder(`${trust.copy}/${PROJECT_HOOKS}`, "project", context) : [];
}

/** Whether the project says what the hook runs. */
function isProjects({ tier, name }: Hook, projectLayer: Layer): boolean {
  const { command, command_windows } = overrideOf(projectLayer, name) ?? {};
  return tier === "project" || (tier !== "library" && Boolean(command ?? command_windows));
}

function keyProblems(hooks: readonly Hook[]): Problem[] {
  const on = hooks.filter(({ enabled, policy }) => enabled && policy !== "off");
  const hasSnapshots = on.some(({ name }) => name === SNAPSHOT_HOOK);
  return on.filter(({ tier }) => tier !== "builtin").flatMap((hook) =>
    [...ineffectiveKeys(hook), ...hasSnapshots ? [] : withoutSnapshots(hook)]
      .map((complaint) => aboutHook(hook, complaint))
  );
}
