// An import as steps. In their order, one that is cut short leaves a hook running twice, and never not at all.
import { dirname } from "../../core/paths.ts";
import { loadDirectory } from "../../directory/load.ts";
import { readTrust } from "../../directory/project/trust.ts";
import { sha256 } from "../../system/hash.ts";
import { missingFolders } from "../created.ts";
import type { Installation } from "../installation.ts";
import { Settings } from "../../system/settings/mod.ts";
import { harnessSteps, type Step, toStep } from "../steps.ts";
import { type Edit, ensureFile } from "../../system/settings/edit.ts";
import { rename, retrust } from "./actions.ts";
import { CodexTrust } from "../../harnesses/codex/trust.ts";
import type { Found } from "./found.ts";
import { withoutHandlers } from "./handlers.ts";
import { type Manifest, manifestsFor } from "./manifests.ts";
import { type Import, readImports, recording, type SettingsChange } from "./record.ts";
import { reversalOf } from "../../system/settings/reversal.ts";
import { codexConfig, type Scope, survey } from "./survey.ts";

export interface ImportPlan {
  readonly moving: ReadonlyMap<Found, Manifest>;
  readonly staying: readonly Found[];
  readonly steps: readonly Step[];
}

export async function planImport(installation: Installation, scope: Scope): Promise<ImportPlan> {
  const { machine } = installation;
  const found = await survey(installation, scope);
  const staying = found.filter(({ stays }) => stays);
  const names = (await loadDirectory(machine, scope.project)).hooks.map(({ name }) => name);
  const moving = manifestsFor(found, machine, names);
  if (moving.size === 0) return { moving, staying, steps: [] };

  const manifests = [...new Set(moving.values())];
  const renames = [...moving.keys()].flatMap(({ file, aside }) => aside ? [{ file, aside }] : []);
  const { changes, edits } = await takeOut([...moving.keys()], installation);
  const project = [...moving.keys()].find(({ source }) => source.project)?.source.project;
  const made = [...manifests.map(({ path }) => path), ...renames.map(({ aside }) => aside)];
  const record: Import = {
    renames,
    settings: changes,
    manifests: await Promise.all(
      manifests.map(async ({ path, text }) => ({ path, hash: await sha256(text) })),
    ),
    folders: [...new Set(made.flatMap((path) => missingFolders(dirname(path))))],
    project: project
      ? { path: project, wasTrusted: await readTrust(project, machine) !== undefined }
      : undefined,
  };
  const steps = [
    toStep(recording([...readImports(machine), record], machine)),
    ...manifests.flatMap(({ path, text }) =>
      ensureFile(path, text, project && path.startsWith(`${project}/`) ? 0o644 : 0o600)
    )
      .map(toStep),
    ...renames.flatMap(({ file, aside }) => rename(file, aside)),
    ...project ? [retrust(project, machine)] : [],
    ...harnessSteps("import", edits, machine),
  ];
  return { moving, staying, steps };
}

async function takeOut(
  moving: readonly Found[],
  installation: Installation,
): Promise<{ changes: SettingsChange[]; edits: Edit[] }> {
  const changes: SettingsChange[] = [];
  const edits: Edit[] = [];
  // The user's and the project's hooks are trusted in one config.toml.
  let config: Edit | undefined;
  for (
    const [file, found] of Map.groupBy(moving.filter(({ handler }) => handler), ({ file }) => file)
  ) {
    const handlers = found.map(({ handler }) => handler!);
    const before = await Settings.read(file, "json");
    const after = withoutHandlers(before, handlers);
    edits.push({ path: file, text: after.text, seen: before.text });
    let trust: SettingsChange["trust"];
    if (found[0]!.source.harness === "codex") {
      const codex = CodexTrust.asRecorded(await codexConfig(installation), file, {
        text: config?.text,
      });
      const text = await codex.follow(before, after);
      trust = {
        config: codex.config,
        spelling: codex.spelling,
        reversal: await reversalOf(codex.text, text),
      };
      config = { path: codex.config, text, seen: config?.seen ?? codex.text };
    }
    changes.push({ file, handlers, trust, reversal: await reversalOf(before.text, after.text) });
  }
  return { changes, edits: [...edits, ...config ? [config] : []] };
}
