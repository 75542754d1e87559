// An import as steps. Their order is such that one that is cut short leaves a hook running twice,
// and never not at all.
import { dirname } from "../../core/paths.ts";
import { loadDirectory } from "../../directory/load.ts";
import { readTrust } from "../../directory/project/trust.ts";
import type { FoundHook } from "../../harnesses/shared/importer.ts";
import type { Machine } from "../../system/machine.ts";
import { sha256 } from "../../system/hash.ts";
import { type Edit, ensureFile } from "../../system/settings/edit.ts";
import { Settings } from "../../system/settings/mod.ts";
import { reversalOf } from "../../system/settings/reversal.ts";
import type { Inspected } from "../collections/inspect.ts";
import { missingFolders } from "../created.ts";
import type { Installation } from "../installation.ts";
import { harnessSteps, type Step, toStep } from "../steps.ts";
import { openTrust, pinStep, rename, retrust } from "./actions.ts";
import { withoutHandlers } from "./handlers.ts";
import { type Manifest, manifestsFor } from "./manifests.ts";
import { findPlugins } from "./plugins.ts";
import { type Import, readImports, recording, type SettingsChange } from "./record.ts";
import { type Scope, survey } from "./survey.ts";

export interface ImportPlan {
  readonly moving: ReadonlyMap<FoundHook, Manifest>;
  /** The hooks of plugins, each with the collection that offers it to the other harnesses. */
  readonly offered: ReadonlyMap<FoundHook, Inspected>;
  readonly staying: readonly FoundHook[];
  readonly steps: readonly Step[];
}

export async function planImport(installation: Installation, scope: Scope): Promise<ImportPlan> {
  const { machine } = installation;
  const found = await survey(installation, scope);
  const names = (await loadDirectory(machine, scope.project)).hooks.map(({ name }) => name);
  const moving = manifestsFor(found, machine, names);

  const plugins = await findPlugins(machine, scope.project);
  const offered = new Map(
    plugins.flatMap(({ hooks, collection }) =>
      collection
        ? hooks.filter(({ stays }) => !stays).map((hook) => [hook, collection] as const)
        : []
    ),
  );
  const staying = [...found, ...plugins.flatMap(({ hooks }) => hooks)].filter(({ stays }) => stays);
  const steps = await stepsFor(moving, [...new Set(offered.values())], machine);
  return { moving, offered, staying, steps };
}

async function stepsFor(
  moving: ImportPlan["moving"],
  collections: readonly Inspected[],
  machine: Machine,
): Promise<Step[]> {
  if (moving.size + collections.length === 0) return [];
  const { changes, edits } = await takeOut([...moving.keys()], machine);
  const projects = new Set([...moving.keys()].flatMap(({ place }) => place.project ?? []));
  const records: Import[] = [];
  const steps: Step[] = [];
  // A record has one project, so each project's files get a record, and the user's another.
  for (const project of [undefined, ...projects]) {
    const own = new Map([...moving].filter(([{ place }]) => place.project === project));
    const manifests = [...new Set(own.values())];
    const record = await recordOf(own, project, machine);
    records.push(record);
    const mode = project ? 0o644 : 0o600;
    steps.push(
      ...manifests.flatMap(({ path, text }) => ensureFile(path, text, mode)).map(toStep),
      ...record.renames.flatMap(({ file, aside }) => rename(file, aside)),
      ...project ? [retrust(project, machine)] : [],
    );
  }
  // Undo begins with the last record, and so puts all settings back before any manifest goes.
  const pinned = collections.map(({ pin }) => ({ name: pin.name, source: pin.source }));
  records.push({ ...records.pop()!, settings: changes, collections: pinned });
  return [
    toStep(recording([...readImports(machine), ...records], machine)),
    ...steps,
    ...collections.map((collection) => pinStep(collection, machine)),
    ...harnessSteps("import", edits, machine),
  ];
}

async function recordOf(
  moving: ImportPlan["moving"],
  project: string | undefined,
  machine: Machine,
): Promise<Import> {
  const manifests = [...new Set(moving.values())];
  const renames = [...moving.keys()].flatMap(({ file, aside }) => aside ? [{ file, aside }] : []);
  const made = [...manifests.map(({ path }) => path), ...renames.map(({ aside }) => aside)];
  return {
    renames,
    settings: [],
    manifests: await Promise.all(
      manifests.map(async ({ path, text }) => ({ path, hash: await sha256(text) })),
    ),
    folders: [...new Set(made.flatMap((path) => missingFolders(dirname(path))))],
    project: project
      ? { path: project, wasTrusted: await readTrust(project, machine) !== undefined }
      : undefined,
  };
}

/** The edits that take handlers out of their settings files, and what it takes to reverse them. */
async function takeOut(
  moving: readonly FoundHook[],
  machine: Machine,
): Promise<{ changes: SettingsChange[]; edits: Edit[] }> {
  const changes: SettingsChange[] = [];
  const edits: Edit[] = [];
  // One record of trust may cover the user's hooks and the project's.
  const trustEdits = new Map<string, Edit>();
  const byFile = Map.groupBy(moving.filter(({ handler }) => handler), ({ file }) => file);
  for (const [file, hooks] of byFile) {
    const { harness, project } = hooks[0]!.place;
    const handlers = hooks.map(({ handler }) => handler!);
    const before = await Settings.read(file, "json");
    const after = withoutHandlers(before, handlers);
    edits.push({ path: file, text: after.text, seen: before.text });
    const reversal = await reversalOf(before.text, after.text);

    const planned = trustEdits.get(harness);
    const trust = await openTrust(file, { harness, machine, known: { text: planned?.text } });
    if (!trust) {
      changes.push({ file, project, handlers, reversal });
      continue;
    }
    const { config, spelling } = trust;
    const text = await trust.follow(before, after);
    trustEdits.set(harness, { path: config, text, seen: planned?.seen ?? trust.text });
    const trustChange = { harness, config, spelling, reversal: await reversalOf(trust.text, text) };
    changes.push({ file, project, handlers, reversal, trust: trustChange });
  }
  return { changes, edits: [...edits, ...trustEdits.values()] };
}
