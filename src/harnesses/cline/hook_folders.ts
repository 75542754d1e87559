// Cline's CLI looks in ~/Documents. Its extension asks the system where documents are kept.
import { attempt, readText, realPath } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";

const DOCUMENTS_LINE = /^\s*XDG_DOCUMENTS_DIR="(\$HOME)?(.*?)\/?"\s*$/gm;

/** Each folder of Cline's whose `Hooks` it runs. */
export function hookFolders(machine: Machine): string[] {
  const usual = `${machine.home}/Documents/Cline`;
  const documents = systemDocuments(machine);
  if (documents === undefined) return [usual];
  const moved = `${documents}/Cline`;
  // The extension makes these as it runs.
  const isInUse = ["Rules", "Hooks"].some((name) => machine.isFolder(`${moved}/${name}`));
  return isInUse && realPath(moved) !== realPath(usual) ? [usual, moved] : [usual];
}

function systemDocuments(machine: Machine): string | undefined {
  if (machine.os === "linux") return xdgDocuments(machine);
  // To ask Windows would take a process, and it is nearly always OneDrive that has moved them.
  const oneDrive = machine.os === "windows" ? machine.pathFrom("OneDrive") : undefined;
  return oneDrive && `${oneDrive}/Documents`;
}

/** What `xdg-user-dir DOCUMENTS` prints, which is the home itself where no folder is set. */
function xdgDocuments({ home, pathFrom }: Machine): string {
  const file = `${pathFrom("XDG_CONFIG_HOME") ?? `${home}/.config`}/user-dirs.dirs`;
  const last = [...(attempt(() => readText(file)) ?? "").matchAll(DOCUMENTS_LINE)].at(-1);
  if (!last) return home;
  const [, inHome, path = ""] = last;
  return (inHome ? home : "") + path.replace(/\\([$`"\\])/g, "$1");
}
