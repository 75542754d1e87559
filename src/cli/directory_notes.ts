// What every command that shows hooks also says about the directory.
import type { Hook } from "../core/hook.ts";
import { type Directory, isInScope, type Problem } from "../directory/directory.ts";
import { printable, shortenHome } from "./terminal.ts";

export function describeProblem({ file, message, severity }: Problem, home: string): string {
  return printable(`${severity}: ${shortenHome(file, home)}: ${message}`).replace(/\s*\n\s*/g, " ");
}

/** Why hooks that look fine do not run in this project. */
export function noticesFor({ notice, config }: Directory, project: string): string[] {
  const outside =
    "[nxthooks] This project is outside your [scope], so only library hooks run here.";
  return [...notice ? [printable(notice)] : [], ...isInScope(project, config) ? [] : [outside]];
}

export interface HookOrigin
  extends Pick<Hook, "name" | "tier" | "origin" | "collection" | "unpinned"> {
  /** The commit that its collection is pinned to. */
  readonly commit: string | null;
}

/** Where a hook comes from, for `--json`. */
export function originOf({ name, tier, origin, collection, unpinned }: Hook): HookOrigin {
  return { name, tier, origin, collection, unpinned, commit: collection?.commit ?? null };
}
