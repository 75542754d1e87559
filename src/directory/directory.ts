import type { Glob, Hook } from "../core/hook.ts";

/** Something wrong with a file that the user wrote. */
export interface Problem {
  readonly file: string;
  /** Names the key and the likely fix. */
  readonly message: string;
  /** An error means that something the user wrote is not in force. */
  readonly severity: "error" | "warning";
}

export interface Config {
  /** `[install].root`, expanded. */
  readonly root?: string;
  readonly include: readonly Glob[];
  readonly exclude: readonly Glob[];
  /** Each built-in's validated table, by its key in `BUILTINS`. */
  readonly builtins: Readonly<Record<string, unknown>>;
}

export function isInScope(project: string, { include, exclude }: Config): boolean {
  const matches = ({ regex }: Glob): boolean => new RegExp(regex, "s").test(project);
  return !exclude.some(matches) && (include.length === 0 || include.some(matches));
}

/** All tiers, merged. */
export interface Directory {
  /** In name order, disabled ones included. */
  readonly hooks: readonly Hook[];
  readonly config: Config;
  readonly problems: readonly Problem[];
  /** For the user, once in a session: project hooks that wait for trust. */
  readonly notice?: string;
  /** The trusted copy that the project's hooks run from. */
  readonly copy?: string;
  /** Every folder on this machine whose hooks are trusted, named by its main work tree. */
  readonly trustedRoots: readonly string[];
}

export const EMPTY_DIRECTORY: Directory = {
  hooks: [],
  config: { include: [], exclude: [], builtins: {} },
  problems: [],
  trustedRoots: [],
};

export function errorsOf({ problems }: Directory): Problem[] {
  return problems.filter(({ severity }) => severity === "error");
}

export function projectHooksOf({ hooks }: Directory): Hook[] {
  return hooks.filter(({ tier }) => tier === "project");
}

/** A directory's notice, for a user who works somewhere else than at its `root`. */
export function noticeAbout(root: string, { notice }: Directory): string | undefined {
  if (!notice) return undefined;
  return notice
    .replace("This project's hooks (.nxt)", () => `The hooks in ${root}/.nxt`)
    .replace("`nxthooks trust`.", "`nxthooks trust` in that folder.");
}
