// Guards follow the file: the projects other than the session's whose hooks judge a call too.
import type { Call } from "../core/call.ts";
import { messageOf } from "../core/json.ts";
import { type Directory, EMPTY_DIRECTORY } from "../directory/directory.ts";
import type { AnalysisContext } from "./analyse.ts";
import type { State } from "./state.ts";

/** A sibling repository, another work tree, or a package with a `.nxt` of its own. */
export interface OtherProject {
  readonly root: string;
  readonly directory: Directory;
}

export function otherProjectsOf(call: Call, context: AnalysisContext): Promise<OtherProject[]> {
  const { state, project, directory } = context;
  const roots = state.repositories.hookRootsOf(call, project, directory.trustedRoots);
  return Array.fromAsync(roots, async (root) => ({ root, directory: await load(root, state) }));
}

/** One project that cannot be read must not take the guards of the others with it. */
async function load(root: string, state: State): Promise<Directory> {
  try {
    return await state.directoryOf(root);
  } catch (error) {
    const message = `cannot be read, so its hooks do not run: ${messageOf(error)}`;
    return { ...EMPTY_DIRECTORY, problems: [{ file: `${root}/.nxt`, severity: "error", message }] };
  }
}
