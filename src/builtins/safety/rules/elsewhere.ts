// Deletes on another machine or in a container, where there is no project and no undo.
import type { Command } from "../../../core/facts.ts";
import { riskOf } from "../patterns.ts";
import type { Risk } from "../rule.ts";
import { WIPES_A_DISK } from "../tables/disks.ts";
import { isRebuilt, TEMP_FOLDER } from "../tables/disposable.ts";
import { isDisk } from "./removals.ts";

const ROOT_OR_HOME = /^~?\/?\*?$/;

export function risksElsewhere(command: Command, commands: readonly Command[]): Risk[] {
  return (command.effectsElsewhere ?? []).flatMap((effect): Risk[] => {
    const { action, path, recursive, moved, partial, glob } = effect;
    if (action !== "read" && !effect.keepsText && isDisk(effect)) {
      return [riskOf(WIPES_A_DISK, command)];
    }
    if (action !== "delete" || !recursive || moved || path === "") return [];
    if (TEMP_FOLDER.test(path) || isRebuilt(path) || isRebuilt(glob ?? "")) return [];
    const takesAll = ROOT_OR_HOME.test(path) && !partial && glob === undefined;
    if (!takesAll && isInNewContainer(command, commands)) return [];
    return [riskOf({
      loss: `deletes ${path} on another machine or in a container, where undo does not reach`,
      safer: takesAll ? "name only the files that should go" : "move it aside instead",
      blocks: takesAll || undefined,
    }, command)];
  });
}

/** Whether `docker run` or the like starts it, so that nothing there is older than the call. */
function isInNewContainer({ startedBy }: Command, commands: readonly Command[]): boolean {
  const starter = commands[startedBy ?? -1];
  if (!starter) return false;
  return starter.subcommands.at(-1) === "run" || isInNewContainer(starter, commands);
}
