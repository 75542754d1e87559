// Gemini CLI, and Qwen Code after it, let an administrator override the user's settings.
import { fixedPath, type Machine } from "../../system/machine.ts";

/** `folder` is its name on Linux and Windows, and `variable` moves the file. */
export function systemSettingsFile(
  { variable, folder, macFolder }: { variable: string; folder: string; macFolder: string },
  machine: Machine,
): string {
  const folders = {
    linux: `/etc/${folder}`,
    darwin: `/Library/Application Support/${macFolder}`,
    windows: `C:/ProgramData/${folder}`,
  };
  return machine.pathFrom(variable) ?? fixedPath(`${folders[machine.os]}/settings.json`, machine);
}
