// The user's own hooks. They often lie behind a link into a dotfiles repository. A copy of such a
// folder is kept, so that its scripts too stay in force when the link's target moves.
import { dirname, isInside, relative } from "../core/paths.ts";
import {
  attempt,
  lstat,
  namesIn,
  readBytes,
  remove,
  stat,
  withLock,
  writeAtomic,
} from "../system/files.ts";
import { brokenLinkAt } from "../system/links.ts";
import type { Machine } from "../system/machine.ts";
import { type Declared, readHooksFolder } from "./hooks_folder.ts";
import type { LoadContext } from "./load_context.ts";
import { userFolder } from "./places.ts";

const MAX_COPIED_FILES = 500;
const MAX_COPIED_FILE_BYTES = 1024 * 1024;
const NOT_COPIED = /^(\.git|node_modules|\.?venv|__pycache__)$/;

export async function readUserHooks(context: LoadContext): Promise<Declared[]> {
  const { machine, reader, problems } = context;
  const folder = userFolder(machine);
  const link = brokenLinkAt(folder);
  if (!link) return await readHooksFolder(folder, "user", context);

  reader.watch(folder);
  reader.watch(dirname(link));
  const copy = `${copyFolder(machine)}/hooks.d`;
  const declared = await readHooksFolder(stat(copy) ? copy : folder, "user", context);
  const effect = declared.length > 0
    ? "The hooks that last loaded from it stay in force"
    : "No hook in it runs";
  const message = `it is a link to nothing. ${effect}. Mend the link, or delete it`;
  problems.push({ file: link, severity: "error", message });
  return declared;
}

/** Renews the copy of a config folder that is reached through a link, and drops one that is not. */
export function keepCopyOfLinkedHooks({ machine, problems }: LoadContext): void {
  const [source, copy] = [machine.folder("config"), copyFolder(machine)];
  if (brokenLinkAt(userFolder(machine))) return;
  attempt(() => {
    if (!isLinked(userFolder(machine), machine)) return remove(copy);
    const isBroken = problems.some((it) => it.severity === "error" && isInside(it.file, source));
    if (isBroken && stat(copy)) return;
    withLock(`${copy}.lock`, () => {
      remove(copy);
      for (const path of filesBelow(source)) {
        const mode = (stat(path)?.mode ?? 0) & 0o100 ? 0o700 : 0o600;
        writeAtomic(`${copy}/${relative(source, path)}`, readBytes(path) ?? "", { mode });
      }
    });
  });
}

function copyFolder(machine: Machine): string {
  return `${machine.folder("state")}/last-good-hooks`;
}

/** Whether a folder, or one between it and the home, is a link. */
function isLinked(folder: string, { home }: Machine): boolean {
  const steps = folder.split("/");
  return steps.map((_, at) => steps.slice(0, at + 1).join("/"))
    .some((path) => path !== "" && !isInside(home, path) && lstat(path)?.isSymlink);
}

/** The small files below a folder, the nearest first. */
function filesBelow(top: string): string[] {
  const paths = [top];
  const files: string[] = [];
  for (const path of paths) {
    const info = attempt(() => stat(path));
    if (info?.isFile && info.size <= MAX_COPIED_FILE_BYTES) files.push(path);
    if (!info?.isDirectory || paths.length >= MAX_COPIED_FILES) continue;
    const names = namesIn(path).filter((name) => !NOT_COPIED.test(name));
    paths.push(...names.slice(0, MAX_COPIED_FILES).map((name) => `${path}/${name}`));
  }
  return files;
}
