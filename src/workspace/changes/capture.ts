// Stores the project as it is now. The usual cost is two git processes, side by side, that write nothing.
import { remove, stat } from "../../system/files.ts";
import type { Base, Drift } from "./base.ts";
import { writeBlob } from "./blobs.ts";
import { type Deadline, SnapshotLimitError } from "./deadline.ts";
import { Disk, type Entries, type Entry, isInfo, isSettled, stampOf } from "./disk.ts";
import { fieldsOf, git, isGitFailure, throughIndex } from "./store_git.ts";
import { ignoreFlags, readRules } from "./ignore.ts";
import {
  type CurrentBase,
  indexOf,
  isWalkable,
  readNote,
  rulesFileOf,
  type Store,
  writeNote,
} from "./store.ts";

/** The whole project at one time. It is kept as a blob, so an unchanged project adds nothing. */
export interface State {
  readonly base: string;
  /** What differs from the base. */
  readonly files: Entries;
  readonly folders: [key: string, mode: number][];
}

/** The last capture, with stamps that spare us reading the same files again. */
export interface Seen {
  readonly base: string;
  readonly state: string;
  readonly files: [key: string, known: { entry: Entry; stamp?: string }][];
}

interface Scan extends Drift {
  /** Those of `keys` that git reported. */
  readonly reported: ReadonlySet<string>;
  readonly unreadableFolders: readonly string[];
}

type Found = [key: string, info: ReturnType<Disk["inspect"]>][];

interface Survey {
  readonly base: string;
  readonly drift: Scan;
  readonly disk: Disk;
  readonly found: Found;
  readonly seen?: Seen;
  readonly deadline: Deadline;
}

/** Each round opens one more level of nested repositories. */
const MAX_ROUNDS = 12;
/** A snapshot lists up to this many files that differ from its base. */
export const MAX_DRIFT = 200;
/** Git walks a nested repository like any folder once the index has an entry in it. This is that entry's name. */
export const PLACEHOLDER = ".nxthooks-nested";
/** Git knows this object without storing it. */
const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

export const isPlaceholder = (key: string): boolean => key.endsWith(`/${PLACEHOLDER}`);

/** Gives the id of the state. Throws `SnapshotLimitError` at the deadline, or for a project that is not to be walked. */
export async function capture(
  store: Store,
  deadline: Deadline,
  { refresh = false } = {},
): Promise<string> {
  if (!isWalkable(store)) throw new SnapshotLimitError("the home folder and / are never walked");
  if (!stat(store.project)) {
    const base = await writeBlob(
      store,
      JSON.stringify({ tree: EMPTY_TREE, rules: "", modes: [] } satisfies Base),
    );
    return await writeBlob(store, JSON.stringify({ base, files: [], folders: [] } satisfies State));
  }
  try {
    return await captureFromBase(store, deadline, refresh);
  } catch (error) {
    if (!(isGitFailure(error) || error instanceof Deno.errors.NotFound)) throw error;
    // The index may be damaged, or a file went away while git read it. Starting afresh mends both.
    remove(`${store.folder}/base.json`);
    remove(`${store.folder}/seen.json`);
    return await captureFromBase(store, deadline, false);
  }
}

async function captureFromBase(
  store: Store,
  deadline: Deadline,
  refresh: boolean,
): Promise<string> {
  const seen = readNote<Seen>(store, "seen");
  // A file that we hold stays in view when a new rule hides it from git.
  const inView = ({ id, watched }: CurrentBase): string[] =>
    seen?.base === id ? [...watched, ...seen.files.map(([key]) => key)] : watched;
  const rebase = async (old: CurrentBase | undefined, drift: Drift): Promise<CurrentBase> =>
    await (await import("./base.ts")).rebase(store, old, drift, deadline);
  let base = readNote<CurrentBase>(store, "base");
  if (
    !base || refresh || Date.now() > (base.settlesAt ?? Infinity) ||
    base.rules !== readRules(store, base.ruleFiles)
  ) {
    base = await rebase(base, { keys: new Set(base && inView(base)), nested: [] });
  }
  for (let round = 1;; round++) {
    const drift = await scan(store, base, inView(base), deadline);
    const disk = new Disk(store);
    const last = round === MAX_ROUNDS;
    if (last || (drift.keys.size <= MAX_DRIFT + base.watched.length && drift.nested.length === 0)) {
      const found: Found = [...drift.keys].sort().map((key) => [key, disk.inspect(key)]);
      // Git may not look into a folder that took the place of a file in the index.
      const hidden = found.some(([key, info]) =>
        isInfo(info) && info.isDirectory && drift.reported.has(key)
      );
      if (last || !hidden) {
        return await writeState(store, { base: base.id, drift, disk, found, seen, deadline });
      }
    }
    base = await rebase(base, drift);
  }
}

async function writeState(
  store: Store,
  { base, drift, disk, found, seen, deadline }: Survey,
): Promise<string> {
  const known = new Map(seen?.files);
  const files: Seen["files"] = [];
  for (const [key, info] of found) {
    deadline.check();
    // We cannot look for a name that is not UTF-8, so only git can say that it is still there.
    if (!isInfo(info) && key.includes("\ufffd") && !drift.reported.has(key)) continue;
    const stamp = isInfo(info) && isSettled(info) ? stampOf(info) : undefined;
    const entry = stamp && known.get(key)?.stamp === stamp
      ? known.get(key)!.entry
      : await disk.entry(key, info);
    if (entry || drift.reported.has(key)) files.push([key, { entry, stamp }]);
  }
  const entries: Entries = files.map(([key, { entry }]) => [key, entry]);
  for (const key of drift.unreadableFolders) entries.push([key, { leftOut: "not readable" }]);
  for (const key of drift.nested) {
    entries.push([key, { leftOut: "repositories nested too deeply" }]);
  }
  const state = await writeBlob(
    store,
    JSON.stringify({ base, files: entries, folders: disk.folderModes() } satisfies State),
  );
  if (state !== seen?.state || JSON.stringify(files) !== JSON.stringify(seen.files)) {
    writeNote<Seen>(store, "seen", { base, state, files });
  }
  return state;
}

async function scan(
  store: Store,
  base: CurrentBase,
  inView: string[],
  deadline: Deadline,
): Promise<Scan> {
  const options = throughIndex(store, indexOf(store, base.id), deadline);
  // A .gitignore is stored even when it ignores itself, as it tells what else was skipped.
  const others = [
    "ls-files",
    "-z",
    "--others",
    ...ignoreFlags(rulesFileOf(store, base.id)),
    "--exclude=!.gitignore",
  ];
  const [untracked, changed] = await Promise.all([
    git(store, others, options),
    git(store, ["diff-files", "-z", "--name-only"], options),
  ]);
  // To git a missing index is an empty one, from which nothing was deleted.
  Deno.statSync(indexOf(store, base.id));
  const listed = [...fieldsOf(untracked), ...fieldsOf(changed)];
  const reported = new Set(listed.filter((key) => !key.endsWith("/") && !isPlaceholder(key)));
  return {
    reported,
    keys: new Set([...reported, ...inView]),
    nested: listed.filter((key) => key.endsWith("/")).map((key) => key.slice(0, -1)),
    unreadableFolders: Array.from(
      untracked.stderr.matchAll(/could not open directory '(.*?)\/?': /gs),
      ([, key]) => key!,
    ),
  };
}
