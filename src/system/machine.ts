import { type Os, resolvePath } from "../core/paths.ts";
import { attempt, isFolder, namesIn } from "./files.ts";

export type Role = "config" | "data" | "state" | "cache";
export type Environment = (name: string) => string | undefined;

/** The system that we run on, as a value, so that a test can describe another. */
export interface Machine {
  readonly os: Os;
  readonly home: string;
  readonly env: Environment;
  /** The folder that all Nxt tools share for a role. */
  family(role: Role): string;
  /** One component's folder for a role. Ours is `hooks`. */
  folder(role: Role, component?: string): string;
  /** The path in a variable, trimmed and with `~` expanded. Blank means unset. */
  pathFrom(variable: string): string | undefined;
  namesIn(folder: string): string[];
  isFolder(path: string): boolean;
  /** The folder that stands for the top of a described machine's file system. */
  readonly systemRoot?: string;
}

/** A path that no variable moves, such as that of an administrator's policy. */
export function fixedPath(path: string, { systemRoot }: Machine): string {
  return systemRoot ? systemRoot + path.replace(/^[A-Za-z]:/, "") : path;
}

const DEFAULTS: Record<Role, string> = {
  config: ".config",
  data: ".local/share",
  state: ".local/state",
  cache: ".cache",
};

export function describeMachine(os: Os, env: Environment): Machine {
  const named = (os === "windows" ? env("USERPROFILE") : undefined) || env("HOME");
  if (!named) {
    throw new Error(
      `Cannot find the home folder: set ${os === "windows" ? "USERPROFILE" : "HOME"}`,
    );
  }
  const home = resolvePath(named, { os, home: "", cwd: "/" });

  function pathFrom(variable: string): string | undefined {
    const value = env(variable)?.trim();
    return value ? resolvePath(value, { os, home, cwd: home }) : undefined;
  }

  function resolveFamily(role: Role): { root: string; sharedByRoles: boolean } {
    const upper = role.toUpperCase();
    const own = pathFrom(`NXT_${upper}_HOME`) ??
      (role === "state" ? pathFrom("NXTOS_STATE_HOME") : undefined);
    const base = pathFrom(`XDG_${upper}_HOME`);
    if (own || base || os !== "windows") {
      return { root: own ?? `${base ?? `${home}/${DEFAULTS[role]}`}/nxt`, sharedByRoles: false };
    }
    return role === "config"
      ? { root: `${pathFrom("APPDATA") ?? `${home}/AppData/Roaming`}/nxt`, sharedByRoles: false }
      : { root: `${pathFrom("LOCALAPPDATA") ?? `${home}/AppData/Local`}/nxt`, sharedByRoles: true };
  }

  const families: Partial<Record<Role, ReturnType<typeof resolveFamily>>> = {};
  function familyOf(role: Role): ReturnType<typeof resolveFamily> {
    families[role] ??= resolveFamily(role);
    return families[role];
  }

  return {
    os,
    home,
    env,
    pathFrom,
    namesIn,
    isFolder,
    family: (role) => familyOf(role).root,
    folder: (role, component = "hooks") =>
      `${familyOf(role).root}/${component}${familyOf(role).sharedByRoles ? `/${role}` : ""}`,
  };
}

export function thisMachine(): Machine {
  const os = Deno.build.os === "windows" || Deno.build.os === "darwin" ? Deno.build.os : "linux";
  // Deno throws for a value that is not UTF-8, which must not keep every hook from running.
  return describeMachine(os, (name) => attempt(() => Deno.env.get(name)));
}
