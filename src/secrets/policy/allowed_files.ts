// The files that may hold secrets, and those that may hold made-up ones.
import { basename, dirname, escapeGlob, expandHome, isInside, relative } from "../../core/paths.ts";
import { attempt, lstat, realPath, stat } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { runProcess } from "../../system/process.ts";
import { which } from "../../system/which.ts";
import type { Settings } from "./settings.ts";

export interface Scope {
  readonly machine: Machine;
  readonly project: string;
  readonly settings: Settings;
}

const ENV_FILE = /^(?:\.env(?:[._-].+|rc)?|.+\.env|\.dev\.vars)$/;
/** Where other tools keep a developer's own secrets. */
const LOCAL_SECRETS =
  /^(?:\.?(?:secrets?|credentials)(?:\.[\w.]+)?|.+\.(?:tfvars|pem|key|local(?:\.\w+)?)|local\.(?:properties|settings\.json)|\.(?:npmrc|pypirc|netrc))$/;
const TEMPLATE = /[._-](?:example|sample|template|dist)(?:\.|$)/;
const SAMPLE_FOLDER =
  /(?:^|\/)(?:[\w.]+[._-])?_*(?:tests?|testing|testdata|specs?|e2e|cypress|fixtures?|mocks?|seed(?:er)?s?|docs?|examples?|samples?)_*\//i;
const SAMPLE_FILE =
  /(?:^|[._-])(?:tests?|spec|cy|stories|fixtures?|mocks?|seeds?|conftest|factories)(?:[._-]|$)|(?:Tests?|Spec|IT|Seeder|Factory)\.\w+$|^README|\.(?:http|feature)$/;
/** What git needs to find the user's own ignore file. `GIT_*` variables could point it at another repository. */
const GIT_VARIABLES = ["HOME", "USERPROFILE", "XDG_CONFIG_HOME", "PATH", "SystemRoot"];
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
  if (!ENV_FILE.test(basename(folder)) || TEMPLATE.test(basename(folder))) return false;
  while (folder !== dirname(folder)) {
    folder = dirname(folder);
    if (attempt(() => lstat(`${folder}/.git`))) return false;
  }
  return true;
}

/** Tests, fixtures, seeds, examples and manuals. Folders above the project say nothing. */
export function holdsSamples(path: string, project: string): boolean {
  const name = basename(path);
  return SAMPLE_FILE.test(name) || TEMPLATE.test(name) ||
    (isInside(path, project) && SAMPLE_FOLDER.test(relative(project, path)));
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
  const git = which("git", machine);
  if (!git) return false;
  let cwd = dirname(path);
  while (!attempt(() => stat(cwd))?.isDirectory && cwd !== dirname(cwd)) cwd = dirname(cwd);
  const env = Object.fromEntries(
    GIT_VARIABLES.map((name) => [name, machine.env(name)]).filter(([, value]) => value),
  );
  // A repository's own config may name a program as its file monitor.
  const command = [git, "-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--", path];
  return (await runProcess(command, { cwd, env, clearEnv: true, timeoutMs: GIT_TIMEOUT_MS }))
    .code === 0;
}
