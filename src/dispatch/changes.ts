// How a dispatch learns what a call or a turn changed on disk.
import { whyNotInPlay } from "../core/select.ts";
import { isInScope } from "../directory/directory.ts";
import { SNAPSHOT_HOOK, type SnapshotSettings } from "../workspace/changes/settings.ts";
import type { AnalysisContext } from "./analyse.ts";

/** Undefined where snapshots are off, for this project or this harness. */
export function snapshotSettings(
  { directory, project, caller }: AnalysisContext,
): SnapshotSettings | undefined {
  const hook = directory.hooks.find(({ name }) => name === SNAPSHOT_HOOK);
  const situation = {
    event: "before_tool",
    harness: caller.id,
    inScope: isInScope(project, directory.config),
    now: Date.now(),
  } as const;
  if (hook?.action.kind !== "builtin" || whyNotInPlay(hook, situation)) return undefined;
  return directory.config.builtins.snapshots as SnapshotSettings;
}
