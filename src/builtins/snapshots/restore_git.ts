// Carries out the git part of a plan. Each change names the value that it expects, and each can be
// repeated, so a second run finishes what a killed one began.
import { attempt, lstat, namesIn, readBytes, remove, writeAtomic } from "../../system/files.ts";
import { terminated } from "../../system/git.ts";
import { readBlob } from "../../workspace/changes/blobs.ts";
import { readGitState, STASH } from "../../workspace/changes/git_state.ts";
import { TEMPORARY_ENDING } from "../../workspace/changes/ignore.ts";
import { repositoryGit } from "../../workspace/changes/store_git.ts";
import { type GitKind, isBranch, readIndex, type Values, valuesOf } from "./git_changes.ts";
import { type GitPlan, type GitRestore, type GitTree, inStashOrder } from "./plan_git.ts";

const REFLOG_MESSAGE = "nxthooks undo";

type Restorer = (tree: GitTree, restores: readonly GitRestore[]) => Promise<void>;

/** The index comes first: once HEAD has moved, a second run might not see that it is due. */
const RESTORERS: readonly [GitKind, Restorer][] = [
  ["index", restoreIndex],
  ["head", restoreHead],
  ["ref", restoreRefs],
  ["stash", restoreStash],
];

/** Throws if git's state is no longer what the preview showed. */
export async function checkGitUnchanged({ trees, restores }: GitPlan): Promise<void> {
  for (const [own, inTree] of Map.groupBy(restores, ({ repository }) => repository.own)) {
    const { store, repository, now } = trees.get(own)!;
    const state = await readGitState(store, repository);
    let isSame = state.operation === now.operation && state.head === now.head;
    for (const [kind, some] of Map.groupBy(inTree, ({ kind }) => kind)) {
      const values = await valuesOf(store, repository, state, kind);
      isSame &&= some.every(({ name, from }) => (values?.get(name) ?? null) === from);
    }
    if (!isSame) {
      throw new Error(
        `The repository in ${repository.root} has changed since the preview. ` +
          "Nothing was changed: run it again",
      );
    }
  }
}

export async function restoreGit({ trees, restores }: GitPlan): Promise<void> {
  for (const [kind, restore] of RESTORERS) {
    const ofKind = restores.filter((each) => each.kind === kind);
    for (const [own, some] of Map.groupBy(ofKind, ({ repository }) => repository.own)) {
      await restore(trees.get(own)!, some);
    }
  }
}

async function restoreHead(
  { store, repository }: GitTree,
  [head]: readonly GitRestore[],
): Promise<void> {
  const command = isBranch(head!.to!) ? ["symbolic-ref"] : ["update-ref", "--no-deref"];
  await repositoryGit(store, repository, [...command, "-m", REFLOG_MESSAGE, "HEAD", head!.to!]);
}

async function restoreRefs(tree: GitTree, restores: readonly GitRestore[]): Promise<void> {
  const { store, repository, first, now } = tree;
  const returning = new Set(restores.filter(({ from }) => from === null).map(({ name }) => name));
  const going = new Set(restores.filter(({ to }) => to === null).map(({ name }) => name));
  const configure = (...args: string[]): Promise<unknown> =>
    repositoryGit(store, repository, ["config", "--local", ...args]);
  // Before the branch is back, since a second run would not see that this is due.
  for (const [name, remote, merge] of first.upstreams ?? []) {
    if (!returning.has(name)) continue;
    await configure("--replace-all", settingOf(name, "remote"), remote);
    await configure("--replace-all", settingOf(name, "merge"), merge);
  }

  const deletions = restores.filter(({ to }) => to === null)
    .map(({ name, from }) => `delete ${name} ${from}`);
  const updates = restores.filter(({ to }) => to !== null)
    .map(({ name, from, to }) => from ? `update ${name} ${to} ${from}` : `create ${name} ${to}`);
  // One transaction cannot delete "a/b" and make "a".
  for (const commands of [deletions, updates].filter(({ length }) => length > 0)) {
    const args = ["update-ref", "--no-deref", "-m", REFLOG_MESSAGE, "--stdin"];
    await repositoryGit(store, repository, args, { stdin: terminated(commands, "\n") });
  }

  // A later branch of the same name would inherit these. They may lie in a file that is not ours.
  for (const [name] of now.upstreams ?? []) {
    for (const key of going.has(name) ? ["remote", "merge"] : []) {
      await configure("--unset-all", settingOf(name, key)).catch(() => {});
    }
  }
}

function settingOf(branch: string, key: string): string {
  return `branch.${branch.replace("refs/heads/", "")}.${key}`;
}

/** The stash is the log of one ref, to which git can only add at the top, or delete. */
async function restoreStash(tree: GitTree, restores: readonly GitRestore[]): Promise<void> {
  const { store, repository } = tree;
  const run = (...args: string[]): Promise<unknown> => repositoryGit(store, repository, args);
  const current = (await readGitState(store, repository)).stash.toReversed();
  const messages = withRestores(new Map(current.map(({ id, message }) => [id, message])), restores);
  const wanted = inStashOrder([...messages.keys()], tree);
  if (wanted.length === 0) {
    await run("update-ref", "-d", STASH);
    return;
  }

  // Entries that stay in order stay in place. The rest are added on top before any is deleted.
  let kept = 0;
  const stale: number[] = [];
  current.forEach(({ id }, at) => {
    if (id === wanted[kept]) kept += 1;
    else stale.push(at);
  });
  const added = wanted.slice(kept);
  if (added[0] && added[0] === current.at(-1)?.id) {
    added.shift();
    stale.pop();
  }
  for (const id of added) {
    await run("update-ref", "--create-reflog", "-m", messages.get(id) || REFLOG_MESSAGE, STASH, id);
  }
  const newest = current.length + added.length - 1;
  const selectors = stale.map((at) => `${STASH}@{${newest - at}}`);
  if (selectors.length > 0) await run("reflog", "delete", "--updateref", "--rewrite", ...selectors);
}

function withRestores(values: Values, restores: readonly GitRestore[]): Values {
  const result = new Map(values);
  for (const { name, to } of restores) {
    if (to === null) result.delete(name);
    else result.set(name, to);
  }
  return result;
}

/** The stored file comes back whole if it has the right entries, since it also has their flags. */
async function restoreIndex(tree: GitTree, restores: readonly GitRestore[]): Promise<void> {
  const { store, repository, first } = tree;
  const index = `${repository.own}/index`;
  const draft = `${index}-${crypto.randomUUID()}${TEMPORARY_ENDING}`;
  clearDrafts(repository.own);
  const current = readBytes(index);
  const entries = current ? await readIndex(store, repository, current) : new Map();
  const wanted = withRestores(entries, restores);
  const stored = first.index ? await readBlob(store, first.index) : undefined;
  const storedEntries = stored && await readIndex(store, repository, stored).catch(() => undefined);
  const isExact = storedEntries?.size === wanted.size &&
    [...wanted].every(([path, lines]) => storedEntries.get(path) === lines);

  const start = isExact ? stored : current;
  const mode = (lstat(index)?.mode ?? 0o644) & 0o777;
  try {
    if (start) writeAtomic(draft, start, { mode, durable: true });
    if (!isExact) {
      const args = ["update-index", "-z", "--add", "--replace", "--index-info"];
      const stdin = terminated(restores.flatMap(indexInfoOf));
      await repositoryGit(store, repository, args, { stdin, env: { GIT_INDEX_FILE: draft } });
    }
    replaceIndex(index, draft, current);
  } finally {
    remove(draft);
  }
}

/** Mode 0 removes every stage of a path. */
function indexInfoOf({ name, from, to }: GitRestore): string[] {
  const removal = from ? [`0 ${from.split(" ")[1]}`] : [];
  return [...removal, ...to?.split("\n") ?? []].map((line) => `${line}\t${name}`);
}

/** Takes git's own lock, so no git command loses what it is writing. */
function replaceIndex(index: string, draft: string, expected?: Uint8Array): void {
  const lock = `${index}.lock`;
  if (lstat(lock)) throw new Error(`Cannot change the index while ${lock} exists`);
  try {
    Deno.linkSync(draft, lock);
  } catch {
    Deno.writeFileSync(lock, Deno.readFileSync(draft), { createNew: true });
  }
  const found = readBytes(index);
  if (found?.length !== expected?.length || found?.some((byte, at) => byte !== expected![at])) {
    remove(lock);
    throw new Error("The index changed while the undo was running");
  }
  Deno.renameSync(lock, index);
}

/** Removes what a killed undo left. A lock is ours if it is another name of one of our drafts. */
function clearDrafts(gitFolder: string): void {
  const lock = lstat(`${gitFolder}/index.lock`);
  for (const name of namesIn(gitFolder).filter((each) => each.includes(TEMPORARY_ENDING))) {
    const path = `${gitFolder}/${name}`;
    if (lock?.ino && attempt(() => lstat(path))?.ino === lock.ino) {
      remove(`${gitFolder}/index.lock`);
    }
    remove(path);
  }
}
