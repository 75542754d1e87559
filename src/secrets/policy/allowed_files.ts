// The files that may hold secrets.
import { PathSet } from "../../core/path_globs.ts";
import { basename, dirname } from "../../core/paths.ts";
import { anyOf } from "../../core/regex.ts";
import { isFolder, realPath } from "../../system/files.ts";
import { findGit, runGit } from "../../system/git.ts";
import type { Machine } from "../../system/machine.ts";
import { globMatchesWithin } from "../../system/patterns.ts";
import { findWorkTree } from "../../system/project.ts";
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
  /.\.(?:tfvars|tfstate(?:\.backup)?|pem|key|local(?:\.\w+)?)$/,
  /^local\.(?:properties|settings\.json)$/,
  /^\.(?:npmrc|pypirc|netrc)$/,
]);
const GIT_TIMEOUT_MS = 3000;
const MAX_GLOB_MS = 1000;

/** A link is judged by where it leads, since that is where the secret lands. */
export async function mayHoldSecrets(path: string, scope: Scope): Promise<boolean> {
  const real = realPath(path);
  const name = basename(real);
  return await isAllowedPath(real, scope) ||
    ((ENV_FILE.test(name) || LOCAL_SECRETS.test(name)) && await isIgnored(real, scope.machine));
}

/** Whether a call must not put a secret into this file. */
export async function isGuarded(path: string, scope: Scope): Promise<boolean> {
  return !isLooseEnvFile(path) && !await mayHoldSecrets(path, scope);
}

/** An environment file that no repository could commit. */
function isLooseEnvFile(path: string): boolean {
  const real = realPath(path);
  const name = basename(real);
  return ENV_FILE.test(name) && !TEMPLATE_FILE.test(name) && !findWorkTree(dirname(real));
}

async function isAllowedPath(
  path: string,
  { machine, project, settings }: Scope,
): Promise<boolean> {
  if (settings.allow_paths.every((glob) => glob.startsWith("!"))) return false;
  const { pathGlob } = await import("../../core/compile_patterns.ts");
  // A glob that matches a folder allows all that is in it.
  const globs = settings.allow_paths
    .flatMap((glob) => [glob, `${glob.replace(/\/$/, "")}/**`])
    .map((glob) => pathGlob(glob, { windows: machine.os === "windows" }));
  return new PathSet(globs, {
    os: machine.os,
    home: realPath(machine.home),
    roots: [realPath(project)],
    // A link in place of an allowed folder must not allow the folder that it leads to.
    realPath: (written) => written,
    matchesGlob: (glob, flags, text) => globMatchesWithin(glob, flags, text, MAX_GLOB_MS),
  }).has(path);
}

/** False for a tracked file, whatever the ignore rules say, and outside a repository. */
async function isIgnored(path: string, machine: Machine): Promise<boolean> {
  if (!findGit(machine)) return false;
  let cwd = dirname(path);
  while (!isFolder(cwd) && cwd !== dirname(cwd)) cwd = dirname(cwd);
  const options = { machine, environment: "configured", cwd, timeoutMs: GIT_TIMEOUT_MS } as const;
  return (await runGit(["check-ignore", "--quiet", "--", path], options)).code === 0;
}
