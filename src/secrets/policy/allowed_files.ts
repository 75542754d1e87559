// The files that may hold secrets.
import { basename, dirname, escapeGlob, expandHome, relative } from "../../core/paths.ts";
import { attempt, lstat, realPath, stat } from "../../system/files.ts";
import { findGit, runGit } from "../../system/git.ts";
import type { Machine } from "../../system/machine.ts";
import { anyOf } from "../detect/finding.ts";
import { TEMPLATE_FILE } from "./sample_files.ts";
import type { Settings } from "./settings.ts";

export interface Scope {
  readonly machine: Machine;
  readonly project: string;
  readonly settings: Settings;
}

const ENV_FILE = /^(?:\.env(?:[._-].+|rc)?|.+\.env|\.dev\.vars)$/;
/** Where other tools keep a developer's own secrets. */
const LOCAL_SECRETS = anyOf([
  /^\.?(?:secrets?|credentials)(?:\.[\w.]+)?$/,
  /.\.(?:tfvars|pem|key|local(?:\.\w+)?)$/,
  /^local\.(?:properties|settings\.json)$/,
  /^\.(?:npmrc|pypirc|netrc)$/,
]);
const GIT_TIMEOUT_MS = 3000;

/** A link is judged by where it leads, since that is where the secret lands. */
export async function mayHoldSecrets(path: string, scope: Scope): Promise<boolean> {
  const real = realPath(path);
  const name = basename(real);
  return await isAllowedPath(real, scope) ||
    ((ENV_FILE.test(name) || LOCAL_SECRETS.test(name)) && await isIgnored(real, scope.machine));
}

/** An environment file that no repository could commit. */
export function isLooseEnvFile(path: string): boolean {
  let folder = realPath(path);
  if (!ENV_FILE.test(basename(folder)) || TEMPLATE_FILE.test(basename(folder))) return false;
  while (folder !== dirname(folder)) {
    folder = dirname(folder);
    if (attempt(() => lstat(`${folder}/.git`))) return false;
  }
  return true;
}

async function isAllowedPath(
  path: string,
  { machine, project, settings }: Scope,
): Promise<boolean> {
  if (settings.allow_paths.length === 0) return false;
  // @ts-types="npm:@types/picomatch@4.0.2"
  const { default: picomatch } = await import("picomatch/posix.js");
  const options = { dot: true, nocase: machine.os !== "linux", nonegate: true };
  return settings.allow_paths.some((written) => {
    const glob = expandHome(written, escapeGlob(realPath(machine.home))).replace(/\/$/, "");
    return picomatch([glob, `${glob}/**`], options)(
      /^([A-Za-z]:)?\//.test(glob) ? path : relative(realPath(project), path),
    );
  });
}

/** False for a tracked file, whatever the ignore rules say, and outside a repository. */
async function isIgnored(path: string, machine: Machine): Promise<boolean> {
  if (!findGit(machine)) return false;
  let cwd = dirname(path);
  while (!attempt(() => stat(cwd))?.isDirectory && cwd !== dirname(cwd)) cwd = dirname(cwd);
  const options = { machine, environment: "configured", cwd, timeoutMs: GIT_TIMEOUT_MS } as const;
  return (await runGit(["check-ignore", "--quiet", "--", path], options)).code === 0;
}
