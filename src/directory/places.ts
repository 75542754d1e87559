import type { Machine } from "../system/machine.ts";

export function configFile(machine: Machine): string {
  return `${machine.folder("config")}/config.toml`;
}

export function userFolder(machine: Machine): string {
  return `${machine.folder("config")}/hooks.d`;
}

/** The system's folder comes last, so that it wins. */
export function libraryFolders(machine: Machine): string[] {
  const system = machine.os === "windows"
    ? machine.pathFrom("ProgramData") ?? "C:/ProgramData"
    : "/etc";
  return [`${machine.folder("data")}/library/hooks.d`, `${system}/nxt/hooks/hooks.d`];
}
