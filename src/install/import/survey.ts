// Finds the user's hooks in each harness, and says which must stay there.
import type { JsonObject } from "../../core/json.ts";
import { basename } from "../../core/paths.ts";
import { parseFrontMatter } from "../../directory/front_matter.ts";
import { type Importable, loadImporters } from "../../harnesses/importers.ts";
import type { FoundHook, HookPlace, ImportContext } from "../../harnesses/shared/importer.ts";
import type { NativeHook } from "../../harnesses/shared/native_hook.ts";
import { lstat, readText, realPath, stat } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { packagesIn } from "../../workspace/repositories.ts";
import type { Installation } from "../installation.ts";
import {
  whyNotInProject,
  whyNotUnderstood,
  whyOutOfScope,
  whyUnfit,
  whyUnguarded,
} from "./obstacles.ts";
import { unreadable } from "./plugins.ts";

export interface Scope {
  /** The project in which the command was typed. */
  readonly project: string;
  /** Whether the project's files may be edited. */
  readonly inProject: boolean;
}

export async function survey(installation: Installation, scope: Scope): Promise<FoundHook[]> {
  const importables = await loadImporters();
  const projects = projectsIn(scope.project, importables, installation.machine);
  const found: FoundHook[] = [];
  for (const importable of importables) {
    found.push(...await surveyHarness(importable, installation, { ...scope, projects }));
  }
  return found;
}

/** The project, and each package in it that has a harness's settings of its own. */
function projectsIn(project: string, importables: Importable[], { home }: Machine): string[] {
  if (project === realPath(home)) return [];
  // Outside a repository, the folders below are other projects and not packages.
  if (!lstat(`${project}/.git`)) return [project];
  const folders = importables.flatMap(({ importer }) => importer.projectPaths)
    .map((path) => path.split("/")[0]!);
  return [project, ...packagesIn(project, folders)];
}

async function surveyHarness(
  importable: Importable,
  installation: Installation,
  scope: Scope & { projects: readonly string[] },
): Promise<FoundHook[]> {
  const { harness, importer } = importable;
  const { machine } = installation;
  const context = { machine, setup: harness.setup(machine), readFrontMatter };
  const hooks: FoundHook[] = [];
  for (const place of placesOf(importable, context, scope.projects)) {
    const native = await readPlace(importable, place, context);
    hooks.push(...native.map((hook) => ({ ...hook, place })));
  }
  if (hooks.length === 0) return [];

  const unguarded = await whyUnguarded(harness, installation);
  const judged: FoundHook[] = [];
  for (const hook of hooks) {
    const stays = hook.stays ?? whyUnfit(hook, harness) ?? importer.whyStays?.(hook, hooks) ??
      whyNotUnderstood(hook, { importer, machine, project: scope.project }) ??
      whyOutOfScope(hook.place.project, installation) ??
      await whyNotInProject(hook, scope.inProject, machine) ?? unguarded;
    judged.push({ ...hook, stays });
  }
  return judged;
}

function placesOf(
  { harness, importer }: Importable,
  context: ImportContext,
  projects: readonly string[],
): HookPlace[] {
  const users = importer.userPaths(context);
  const isUsers = (path: string): boolean => users.some((own) => realPath(own) === realPath(path));
  const inProjects = projects.flatMap((project) =>
    importer.projectPaths.map((path) => ({ project, path: `${project}/${path}` }))
  );
  return [...users.map((path) => ({ path })), ...inProjects.filter(({ path }) => !isUsers(path))]
    .map((place) => ({ ...place, harness: harness.id }));
}

async function readPlace(
  { importer }: Importable,
  place: HookPlace,
  context: ImportContext,
): Promise<NativeHook[]> {
  try {
    const info = stat(place.path);
    if (!info) return [];
    const hooks = await importer.read(place, context);
    // A file's mode is the user's way to say "leave this alone".
    const isReadOnly = info.isFile && ((info.mode ?? 0o200) & 0o200) === 0;
    return hooks.map((hook) => {
      if (isReadOnly) return { ...hook, stays: "the file is read-only" };
      if (hook.aside && lstat(hook.aside)) return { ...hook, stays: `${hook.aside} is in the way` };
      return hook;
    });
  } catch (error) {
    return [unreadable(place.path, error)];
  }
}

function readFrontMatter(path: string, event: string): { keys: JsonObject; error?: string } {
  const file = { path, name: basename(path), spelling: event, style: "front matter" } as const;
  const { parts, complaints } = parseFrontMatter(readText(path) ?? "", file);
  const { name: _name, ...keys } = parts.get("") ?? {};
  return { keys, error: complaints.find(({ severity }) => severity === "error")?.message };
}
