// Tells git which of a store's objects the log and the notes still need.
import { toText, writeAtomic } from "../../system/files.ts";
import { linesOf, terminated } from "../../system/git.ts";
import { readBlobs, sizesOf } from "../../workspace/changes/blobs.ts";
import { type Entries, isStored } from "../../workspace/changes/disk.ts";
import type { GitState } from "../../workspace/changes/git_state.ts";
import type { DiskState, Line } from "../../workspace/changes/log.ts";
import { currentBase, readNote } from "../../workspace/changes/notes.ts";
import { surplusOf } from "../../workspace/changes/space.ts";
import type { Base, State } from "../../workspace/changes/state.ts";
import type { Store } from "../../workspace/changes/store.ts";
import { git } from "../../workspace/changes/store_git.ts";

interface References {
  /** The contents of each file, oldest first. */
  readonly versions: Map<string, Set<string>>;
  /** States, bases, and what an undo overwrote, none of which is ever thinned. */
  readonly kept: Set<string>;
  readonly trees: Set<string>;
}

/**
 * Points the store's one ref at a tree that holds every object still needed. Gives the files'
 * contents that stay, and `all` that the lines, dropped ones too, refer to.
 */
export async function markLive(
  store: Store,
  lines: readonly Line[],
  dropped: readonly Line[],
): Promise<{ live: Set<string>; all: Set<string> }> {
  const notes: DiskState = {
    state: readNote(store, "seen")?.state,
    git: readNote(store, "git")?.known.map(([tree, { state }]) => [tree, state]),
  };
  const { versions, kept, trees } = await referencesOf(
    store,
    [...lines, notes],
    currentBase(store)?.id,
  );
  const contentsIn = (all: References["versions"]): string[] =>
    [...all.values()].flatMap((set) => [...set]);
  const sizes = await sizesOf(store, [...contentsIn(versions), ...kept, ...trees]);

  const live = new Set([...kept, ...trees].filter((id) => sizes.has(id)));
  for (const [key, blobs] of versions) {
    const present = [...blobs].filter((blob) => sizes.has(blob))
      .map((blob) => ({ key, blob, bytes: sizes.get(blob)! }));
    const surplus = new Set(surplusOf(present, store.settings));
    for (const version of present) {
      if (!surplus.has(version)) live.add(version.blob);
    }
  }
  const rows = [...live].map((id) =>
    `${trees.has(id) ? "040000 tree" : "100644 blob"} ${id}\t${id}`
  );
  const [tree] = linesOf((await git(store, ["mktree"], { stdin: terminated(rows, "\n") })).stdout);
  // Staged outside refs/, where git would take a leftover for a broken ref.
  writeAtomic(`${store.folder}/git/live`, `${tree}\n`, { durable: true });
  Deno.renameSync(`${store.folder}/git/live`, `${store.folder}/git/refs/live`);

  const gone = await referencesOf(store, dropped);
  return { live, all: new Set([...contentsIn(versions), ...contentsIn(gone.versions)]) };
}

async function referencesOf(
  store: Store,
  lines: readonly (DiskState & Partial<Line>)[],
  baseInUse?: string,
): Promise<References> {
  const states = await readJson<State>(store, lines.flatMap(({ state }) => state ?? []));
  const gitStates = await readJson<GitState>(
    store,
    lines.flatMap(({ git = [] }) => git.map(([, id]) => id)),
  );
  const baseIds = [
    ...[...states.values()].map(({ base }) => base),
    ...baseInUse ? [baseInUse] : [],
  ];
  const bases = await readJson<Base>(store, baseIds);

  const versions = new Map<string, Set<string>>();
  const kept = new Set([...states.keys(), ...gitStates.keys(), ...bases.keys()]);
  function addVersion(key: string, blob: string): void {
    const blobs = versions.get(key) ?? new Set();
    blobs.delete(blob);
    versions.set(key, blobs.add(blob));
  }
  for (const { kind, state = "", named = [], result = [], git = [] } of lines) {
    const entries: Entries = [...states.get(state)?.files ?? [], ...named, ...result];
    for (const [key, entry] of entries) {
      if (isStored(entry)) addVersion(key, entry.blob);
    }
    for (const [, entry] of kind === "undo" ? named : []) {
      if (isStored(entry)) kept.add(entry.blob);
    }
    for (const [tree, id] of git) {
      const index = gitStates.get(id)?.index;
      if (index) addVersion(`${tree}/.git/index`, index);
    }
  }
  return { versions, kept, trees: new Set([...bases.values()].map(({ tree }) => tree)) };
}

async function readJson<T>(store: Store, ids: readonly string[]): Promise<Map<string, T>> {
  const values = new Map<string, T>();
  for await (const [id, content] of readBlobs(store, ids)) {
    values.set(id, JSON.parse(toText(content)));
  }
  return values;
}
