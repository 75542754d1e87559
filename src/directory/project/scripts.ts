// Points a project's hook at the trusted copies of its scripts.
import type { Action, Hook } from "../../core/hook.ts";
import { dirname, isInside } from "../../core/paths.ts";
import { DIALECTS } from "../../harnesses/dialects.ts";
import type { Machine } from "../../system/machine.ts";
import { findProject } from "../../system/project.ts";
import type { Copy } from "../copies.ts";
import type { HookKeys } from "../schema.ts";
import { filesOf, type LinePlace, pointAtCopy } from "./command_line.ts";

/** Where a hook runs. */
export interface RunPlace {
  readonly project: string;
  readonly machine: Machine;
  /** The folder of the file that declares the hook. */
  readonly hookFolder: string;
  readonly env?: Readonly<Record<string, unknown>>;
}

/** The variables that hold the project, in one dialect or another. */
const PROJECT_VARIABLES = [
  "CLAUDE_PROJECT_DIR",
  ...Object.values(DIALECTS).flatMap(({ projectVariable }) => projectVariable ?? []),
];

export function linePlaceOf(place: RunPlace, dialect: LinePlace["dialect"]): LinePlace {
  const { project, machine, hookFolder, env = {} } = place;
  const variables = Object.fromEntries([
    ...Object.entries(env).map(([name, value]) => [name, String(value)]),
    ...PROJECT_VARIABLES.map((name) => [name, project]),
    ["NXTHOOKS_HOOK_DIR", hookFolder],
  ]);
  return { ...machine, cwd: project, workTree: findProject(project, machine), dialect, variables };
}

export function placeOfHook(hook: Hook, project: string, machine: Machine): RunPlace {
  return { project, machine, hookFolder: dirname(hook.origin), env: hook.env };
}

/** The files that a hook's command lines run, as opposed to those that they work on. */
export function filesNamedBy(keys: HookKeys, place: RunPlace): string[] {
  const { command, command_windows, env } = keys;
  return [
    ...command ? filesOf(command, linePlaceOf({ ...place, env }, "bash")) : [],
    ...command_windows
      ? filesOf(command_windows, linePlaceOf({ ...place, env }, "powershell"))
      : [],
  ];
}

export function actionFromCopy(action: Action, { copy, files }: Copy, place: RunPlace): Action {
  function copyOf(path: string): string | undefined {
    const name = path.slice(place.project.length + 1);
    const isCopied = isInside(path, place.project) && Object.hasOwn(files, name);
    return isCopied ? `${copy}/${name}` : undefined;
  }

  function redirect(line: string | undefined, dialect: LinePlace["dialect"]): string | undefined {
    return line && pointAtCopy(line, linePlaceOf(place, dialect), copyOf);
  }

  if (action.kind === "source") return { ...action, path: copyOf(action.path) ?? action.path };
  if (action.kind !== "command") return action;
  const posix = redirect(action.posix, "bash");
  return { ...action, posix, windows: redirect(action.windows, "powershell") };
}
