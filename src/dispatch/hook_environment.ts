// What every hook that has code is told, and where it starts.
import { dirname } from "../core/paths.ts";
import { isFolder } from "../system/files.ts";
import type { Job, RunContext } from "./run_hook.ts";

export const MAX_OUTPUT_BYTES = 1024 * 1024;

export function variablesFor(
  { hook, call }: Job,
  { harness, project }: RunContext,
): Record<string, string> {
  // In its own harness, a hook of the user's is told the folder that the session began in.
  const isNativeDialect = hook.dialect === harness && !hook.root;
  return {
    ...hook.env,
    NXTHOOKS_HARNESS: harness,
    NXTHOOKS_EVENT: call.event,
    NXTHOOKS_TOOL: call.tool?.native ?? "",
    NXTHOOKS_CWD: call.cwd,
    NXTHOOKS_HOOK_DIR: dirname(hook.origin),
    CLAUDE_PROJECT_DIR: isNativeDialect ? call.startDirectory ?? project : project,
  };
}

/** The folder that is wanted or, where that is gone, the project or the home. */
export function startingFolder(
  wanted: string | undefined,
  { project, machine }: RunContext,
): string | undefined {
  return [wanted, project, machine.home].find((folder) => folder && isFolder(folder));
}
