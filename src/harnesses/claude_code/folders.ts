import { fixedPath, type Machine } from "../../system/machine.ts";

const MANAGED_FOLDERS = {
  linux: "/etc/claude-code",
  darwin: "/Library/Application Support/ClaudeCode",
  windows: "C:/Program Files/ClaudeCode",
};

export function configFolder(machine: Machine): string {
  return machine.pathFrom("CLAUDE_CONFIG_DIR") ?? `${machine.home}/.claude`;
}

export function managedFolder(machine: Machine): string {
  return fixedPath(MANAGED_FOLDERS[machine.os], machine);
}
