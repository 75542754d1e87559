// Stores the project as it is now. The usual cost is two git processes, side by side, that write nothing.
import { remove, stat } from "../../system/files.ts";
import { type CurrentBase, type Drift, indexOf, isPlaceholder, MOST_DRIFT, rebase, rulesFileOf } from "./base.ts";
import { writeBlob } from "./blobs.ts";
import { type Deadline, TooMuch } from "./deadline.ts";
import { Disk, type Entries, type Entry, isInfo, isSettled, stampOf } from "./disk.ts";
import { fieldsOf, git, GitFailed, throughIndex } from "./git.ts";
import { ignoreFlags, readRules } from "./ignore.ts";
import { isWalkable, readNote, type Store, writeNote } from "./store.ts";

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

/** Each round opens one more level of nested repositories. */
const MOST_ROUNDS = 12;
const NO_DRIFT: Drift = { keys: new Set(), nested: [] };

/** Gives the id of the state. Throws `TooMuch` at the deadline, or for a project that is not to be walked. */
export async function capture(store: Store, deadline: Deadline, { refresh = false } = {}): Promise<string> {
  if (!isWalkable(store)) throw new TooMuch("the home folder and / are never walked");
  if (!stat(store.project)) throw new TooMuch("the project's folder is gone");
  try {
    return await captureFromBase(store, deadline, refresh);
  } catch (error) {
    if (!(error instanceof GitFailed || error instanceof Deno.errors.NotFound)) throw error;
    // The index may be damaged, or a file went away while git read it. Starting afresh mends both.
    remove(`${store.folder}/base.json`);
    remove(`${store.folder}/seen.json`);
    return await captureFromBase(store, deadline, false);
  }
}

async function captureFromBase(store: Store, deadline: Deadline, refresh: boolean): Promise<string> {
  let base = readNote<CurrentBase>(store, "base") ?? await rebase(store, undefined, NO_DRIFT, deadline);
  const seen = readNote<Seen>(store, "seen");
  for (let round = 0;; round++) {
    // A file that we hold stays in view when a new rule hides it from git.
    const held = seen?.base === base.id ? seen.files.map(([key]) => key) : [];
    const drift = await scan(store, base, held, deadline);
    const disk = new Disk(store);
    const large = drift.keys.size > MOST_DRIFT + base.watched.length;
    const found = new Map(large && round === 0 ? [] : [...drift.keys].sort().map((key) => [key, disk.inspect(key)]));
    const outdated = refresh || base.rules !== readRules(store, base.ruleFiles) ||
      Date.now() > (base.settlesAt ?? Infinity) ||
      // Git does not look into a folder that took the place of a file in the index.
      [...found].some(([key, info]) => isInfo(info) && info.isDirectory && drift.reported.has(key));
    if ((round === 0 && outdated) || (round < MOST_ROUNDS && (large || drift.nested.length > 0))) {
      base = await rebase(store, base, drift, deadline);
      continue;
    }

    const known = new Map(seen?.files);
    const files: Seen["files"] = [];
    for (const [key, info] of found) {
      deadline.check();
      const stamp = isInfo(info) && isSettled(info) ? stampOf(info) : undefined;
      const entry = stamp && known.get(key)?.stamp === stamp ? known.get(key)!.entry : await disk.entry(key, info);
      if (entry || drift.reported.has(key)) files.push([key, { entry, stamp }]);
    }
    const closed: Entries = [
      ...drift.unreadableFolders.map((key): Entries[0] => [key, { leftOut: "not readable" }]),
      ...drift.nested.map((key): Entries[0] => [key, { leftOut: "repositories nested too deeply" }]),
    ];
    const entries = files.map(([key, { entry }]): Entries[0] => [key, entry]);
    const content: State = { base: base.id, files: [...entries, ...closed], folders: disk.folderModes() };
    const state = await writeBlob(store, JSON.stringify(content));
    if (state !== seen?.state || JSON.stringify(files) !== JSON.stringify(seen.files)) {
      writeNote<Seen>(store, "seen", { base: base.id, state, files });
    }
    return state;
  }
}

async function scan(store: Store, base: CurrentBase, held: string[], deadline: Deadline): Promise<Scan> {
  const options = throughIndex(store, indexOf(store, base.id), deadline);
  // A .gitignore is stored even when it ignores itself, as it tells what else was skipped.
  const others = ["ls-files", "-z", "--others", ...ignoreFlags(rulesFileOf(store, base.id)), "--exclude=!.gitignore"];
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
    keys: new Set([...reported, ...base.watched, ...held]),
    nested: listed.filter((key) => key.endsWith("/")).map((key) => key.slice(0, -1)),
    unreadableFolders: Array.from(
      untracked.stderr.matchAll(/could not open directory '(.*?)\/?': /gs),
      ([, key]) => key!,
    ),
  };
}
