import { fixedPath, type Machine } from "../../system/machine.ts";

export function configFolder(machine: Machine): string {
  return machine.pathFrom("CODEX_HOME") ?? `${machine.home}/.codex`;
}

export function managedFolder(machine: Machine): string {
  if (machine.os !== "windows") return fixedPath("/etc/codex", machine);
  return `${machine.pathFrom("ProgramData") ?? fixedPath("C:/ProgramData", machine)}/OpenAI/Codex`;
}
