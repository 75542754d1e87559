// What a source's text stands for: a git URL, a repository on this machine, or a plain folder.
import { isInside, relative, resolvePath } from "../../core/paths.ts";
import { maskSecrets } from "../../secrets/mask.ts";
import { attempt, realPath, stat } from "../../system/files.ts";
import { findGit, runGit } from "../../system/git.ts";
import type { Machine } from "../../system/machine.ts";

/** With a scheme, or in the form `user@host:path`. One letter before the colon is a drive. */
const URL_FORM = /^[a-z][a-z+]+:\/\/|^[\w@.-]{2,}:(?!:)/i;
const URL_WITH_PASSWORD = /^[a-z+]+:\/\/[^/@]*:[^/@]*@/i;

export function isUrl(source: string): boolean {
  return URL_FORM.test(source);
}

export function isLocal(source: string): boolean {
  return !isUrl(source) || /^file:/i.test(source);
}

/** Throws for a source that must not reach git, a pin or the terminal. */
export function assertUsable(source: string): void {
  if (source === "") throw new Error("the source is empty. Give a git URL or a folder");
  if (source.startsWith("-") || /^[\w+.-]+::/.test(source)) {
    throw new Error(`${maskSecrets(source)} is neither a git URL nor a folder`);
  }
  if (isUrl(source) && (URL_WITH_PASSWORD.test(source) || maskSecrets(source) !== source)) {
    throw new Error(
      "the URL holds a credential, which would be stored with the pin. " +
        "Leave it out, and let git's credential helper or an SSH key log in",
    );
  }
}

/** Reads `SOURCE[#REF]` as typed in `cwd`. A path inside `project` is kept relative to it. */
export function parseSource(
  typed: string,
  { machine, cwd, project }: { machine: Machine; cwd: string; project?: string },
): { source: string; ref?: string } {
  const pathOf = (text: string): string => realPath(resolvePath(text, { ...machine, cwd }));
  const cut = attempt(() => stat(pathOf(typed))) ? -1 : typed.lastIndexOf("#");
  const text = cut < 0 ? typed : typed.slice(0, cut);
  const ref = cut < 0 ? undefined : typed.slice(cut + 1) || undefined;
  assertUsable(text);
  if (isUrl(text)) return { source: text, ref };
  const path = pathOf(text);
  const isProjects = project !== undefined && isInside(path, project);
  return { source: isProjects ? `./${relative(project, path)}` : path, ref };
}

/** Whether a path on this machine is the top of a repository that has a commit, or a bundle. */
export async function isRepository(path: string, machine: Machine): Promise<boolean> {
  const info = stat(path);
  if (!info) throw new Error("there is no such folder");
  if (info.isFile && !path.endsWith(".bundle")) throw new Error("it is a file, and not a folder");
  if (info.isFile || (stat(`${path}/HEAD`) && stat(`${path}/objects`))) return true;
  if (!stat(`${path}/.git`) || !findGit(machine)) return false;
  const git = { machine, environment: "configured", cwd: path } as const;
  // Exit 1 means that there is no commit yet. Any other fault is left for the fetch to report.
  return (await runGit(["rev-parse", "--verify", "--quiet", "HEAD"], git)).code !== 1;
}
