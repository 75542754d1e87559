// What `snapshots` and `undo` share: finding the project's snapshots, and the one that is meant.
import {
  type Catalog,
  findSnapshot,
  ID_START,
  openCatalog,
} from "../builtins/snapshots/catalog.ts";
import { isStep, type Snapshot } from "../builtins/snapshots/checkout.ts";
import { findStores } from "../builtins/snapshots/find_store.ts";
import { History } from "../builtins/snapshots/history.ts";
import { resolvePath } from "../core/paths.ts";
import { whyOff } from "../core/select.ts";
import { loadDirectory } from "../directory/load.ts";
import { lstat, realPath } from "../system/files.ts";
import { findGit, GIT_MISSING } from "../system/git.ts";
import type { Machine } from "../system/machine.ts";
import { findProject } from "../system/project.ts";
import { keyOf, placeOf } from "../workspace/changes/keys.ts";
import { SNAPSHOT_HOOK, type SnapshotSettings } from "../workspace/changes/settings.ts";
import { locateStore } from "../workspace/changes/store.ts";
import type { Command } from "./command.ts";
import { printError } from "./terminal.ts";

export interface Choice {
  readonly session?: string;
  readonly project?: string;
  readonly json?: boolean;
  readonly turn?: boolean;
}

export interface SnapshotChoice {
  readonly catalog: Catalog;
  readonly snapshot?: Snapshot;
  /** Keys. Undefined when there are none. */
  readonly paths?: string[];
}

export function withChoice(command: Command): Command {
  return command
    .option("--session <id>", "only this session's snapshots")
    .option("--project <folder>", "the project (default: the one around the current folder)")
    .option("--json", "print JSON");
}

function typed(path: string, machine: Machine): string {
  return resolvePath(path, { ...machine, cwd: realPath(Deno.cwd()) });
}

/** Reads `[snapshot] [paths...]`. */
export async function chooseTarget(
  words: readonly string[],
  choice: Choice,
  machine: Machine,
): Promise<SnapshotChoice> {
  if (!findGit(machine)) throw new Error(`Cannot read snapshots: ${GIT_MISSING}`);
  if (words.includes("")) throw new Error('A path is empty. For the whole project, give "."');
  const [first = ""] = words;
  const catalog = await chooseCatalog(first, choice, machine);
  const snapshot = findSnapshot(catalog, first);
  // A mistyped id must not turn the words after it into paths for some other snapshot.
  if (!snapshot && ID_START.test(first) && !lstat(typed(first, machine))) {
    throw new Error(`There is no snapshot ${first}. For a file of that name, write ./${first}`);
  }
  if (snapshot && choice.turn) throw new Error("Give a snapshot or --turn, not both");
  const { store } = catalog.history;
  const paths = words.slice(snapshot ? 1 : 0).map((word) => typed(word, machine))
    .map((path) => realPath(path) === store.project ? "" : keyOf(store, placeOf(path)));
  if (paths.length > 0) return { catalog, snapshot, paths };

  // A range of calls is whole only in the store of their session.
  const home = snapshot && isStep(snapshot) ? snapshot.start.home : undefined;
  const atHome = home && await openCatalog({ history: new History(locateStore(home, store)) });
  const twin = atHome && findSnapshot(atHome, first);
  return twin ? { catalog: atHome, snapshot: twin } : { catalog, snapshot };
}

async function chooseCatalog(id: string, choice: Choice, machine: Machine): Promise<Catalog> {
  const directory = realPath(typed(choice.project ?? ".", machine));
  const project = findProject(directory, machine);
  const { config, hooks } = await loadDirectory(machine, project);
  const hook = hooks.find(({ name }) => name === SNAPSHOT_HOOK);
  const off = hook && whyOff(hook, Date.now());
  if (off) {
    printError(
      `${SNAPSHOT_HOOK} is off, so the latest calls have no snapshots: ${off}. ` +
        `To turn it on: nxthooks enable ${SNAPSHOT_HOOK}`,
    );
  }
  const settings = config.builtins.snapshots as SnapshotSettings;
  const candidates = await findStores(
    { directory, project },
    { machine, settings },
    choice.session,
  );
  const holder = candidates.find(({ history }) =>
    ID_START.test(id) && history.steps.some(({ start }) => start.id.startsWith(id))
  );
  return await openCatalog(holder ?? candidates[0]!, choice.session);
}
