// The ways out: allow-lists in the config, and environment files that git ignores.
import { basename, dirname, escapeGlob, expandHome, relative } from "../../core/paths.ts";
import { attempt, realPath, stat } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import type { Machine } from "../../system/machine.ts";
import { runProcess } from "../../system/process.ts";
import { which } from "../../system/which.ts";
import type { Settings } from "./declaration.ts";
import type { Finding } from "./finding.ts";

export interface Scope {
  readonly machine: Machine;
  readonly project: string;
  readonly settings: Settings;
}

const ENV_FILE = /^(?:\.env(?:[._-].+|rc)?|.+\.env|\.dev\.vars)$/;
/** What git needs to find the user's own ignore file. `GIT_*` variables could point it at another repository. */
const GIT_VARIABLES = ["HOME", "USERPROFILE", "XDG_CONFIG_HOME", "PATH", "SystemRoot"];
const GIT_TIMEOUT_MS = 3000;

export async function withoutAllowed(text: string, findings: Finding[], settings: Settings): Promise<Finding[]> {
  const kinds = new Set(settings.allow_kinds.map((kind) => kind.toLowerCase()));
  const values = new Set(settings.allow_values);
  const byHash = settings.allow_values.some((value) => value.startsWith("sha256:"));
  const kept: Finding[] = [];
  for (const finding of findings) {
    const value = text.slice(finding.start, finding.end);
    if (kinds.has(finding.kind.toLowerCase()) || values.has(value)) continue;
    if (!byHash || !values.has(`sha256:${await sha256(value)}`)) kept.push(finding);
  }
  return kept;
}

/** A link is judged by where it leads, since that is where the secret lands. */
export async function mayHoldSecrets(path: string, scope: Scope): Promise<boolean> {
  const real = realPath(path);
  return await isAllowedPath(real, scope) || (ENV_FILE.test(basename(real)) && await isIgnored(real, scope.machine));
}

async function isAllowedPath(path: string, { machine, project, settings }: Scope): Promise<boolean> {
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
  const env = Object.fromEntries(GIT_VARIABLES.map((name) => [name, machine.env(name)]).filter(([, value]) => value));
  // A repository's own config may name a program as its file monitor.
  const command = [git, "-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--", path];
  return (await runProcess(command, { cwd, env, clearEnv: true, timeoutMs: GIT_TIMEOUT_MS })).code === 0;
}
