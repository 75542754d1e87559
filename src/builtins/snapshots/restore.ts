// Carries out a plan. Before it changes anything, all that it will overwrite is safely in the store
// and the log.
import { messageOf } from "../../core/json.ts";
import { writeJsonBlob } from "../../workspace/changes/blobs.ts";
import { Deadline } from "../../workspace/changes/deadline.ts";
import type { FolderModes } from "../../workspace/changes/disk.ts";
import { captureGit, type GitStates } from "../../workspace/changes/git_state.ts";
import { append, type Line, newId } from "../../workspace/changes/log.ts";
import { ensureStore, type Store } from "../../workspace/changes/store.ts";
import { isStep } from "./checkout.ts";
import type { History } from "./history.ts";
import type { Plan } from "./plan.ts";
import type { Left } from "./plan_files.ts";
import { restoreFiles, storeOverwritten } from "./restore_files.ts";
import { checkGitUnchanged, restoreGit } from "./restore_git.ts";

const MAX_TITLE_LENGTH = 160;

export interface RestoreResult {
  /** The snapshot that takes this undo back. */
  readonly id: string;
  /** The files that the system did not let us change. */
  readonly refused: readonly Left[];
}

export function carryOut(plan: Plan): Promise<RestoreResult> {
  const { store } = plan.history;
  ensureStore(store);
  return Deadline.distant().withLock(`${store.folder}/undo.lock`, async () => {
    const time = store.now();
    const histories = new Set([plan.history, ...plan.undoes.map(({ history }) => history)]);
    await checkGitUnchanged(plan.git);
    const { named, stamps } = await storeOverwritten(store, plan.restores);
    const id = newId();
    for (const history of histories) {
      const others = [...histories].slice(1).map((each) => each.store.project);
      const part: Partial<Line> = history === plan.history
        ? { ...workOf(plan), named, also: others.length > 0 ? others : undefined }
        : { home: store.project };
      const { state, partial } = await history.present();
      const git = await gitBefore(history.store, plan);
      const facts = { id, time, state, partial, git, undoes: undoneIn(history, plan), ...part };
      append(history.store, { kind: "undo", tool: "undo", title: titleOf(plan), ...facts }, {
        durable: true,
      });
    }

    const firstId = plan.resumes?.id ?? id;
    let refused: Left[];
    try {
      refused = await restoreFiles(store, plan, stamps);
      await restoreGit(plan.git);
    } catch (error) {
      throw new Error(
        `${messageOf(error)}\nNothing is lost: run it again to finish, ` +
          `or \`nxthooks undo ${firstId}\` to go back`,
      );
    }
    for (const { store } of [...histories].reverse()) {
      const git = await captureGit(store, Deadline.distant());
      append(store, { kind: "done", time: store.now(), call: id, git });
    }
    return { id: firstId, refused };
  });
}

function workOf({ restores, folders, paths }: Plan): Partial<Line> {
  return {
    result: restores.map(({ key, to }) => [key, to]),
    folders: folders.flatMap(({ key, from }): FolderModes => from === null ? [] : [[key, from]]),
    resultFolders: folders.map(({ key, to }) => [key, to]),
    paths,
  };
}

/** While a merge or a rebase holds part of the work back, the steps stay due for the next undo. */
function undoneIn(history: History, plan: Plan): string[] {
  if (awaitsOperation(plan)) return [];
  return plan.undoes.filter((each) => each.history === history).map(({ step }) => step.start.id);
}

export function awaitsOperation({ git }: Plan): boolean {
  return git.left.some(({ repository }) => git.trees.get(repository.own)?.now.operation);
}

/** Git's state now, also of a submodule whose work tree the undo is about to bring back. */
async function gitBefore(store: Store, { git }: Plan): Promise<GitStates> {
  const states = new Map(await captureGit(store, Deadline.distant()));
  for (const { store: holder, repository, now } of git.trees.values()) {
    if (holder.folder !== store.folder || states.has(repository.tree)) continue;
    states.set(repository.tree, await writeJsonBlob(store, now));
  }
  return [...states];
}

function titleOf({ snapshot, paths = [] }: Plan): string {
  const { id } = isStep(snapshot) ? snapshot.start : snapshot;
  return [id.slice(0, 10), ...paths.map((key) => key || ".")].join(" ").slice(0, MAX_TITLE_LENGTH);
}
