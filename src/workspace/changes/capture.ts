// Stores the project as it is now. The usual cost is three git processes, side by side, that write
// nothing.
import { stat } from "../../system/files.ts";
import { fieldsOf, isGitFailure } from "../../system/git.ts";
import type { Drift } from "./base.ts";
import { writeJsonBlob } from "./blobs.ts";
import { type Deadline, SnapshotLimitError } from "./deadline.ts";
import { Disk, type Entries, type Found, isInfo } from "./disk.ts";
import { ignoreFlags, readRules, trackedIn } from "./ignore.ts";
import { storeIgnored } from "./ignored_files.ts";
import { parentsOf } from "./keys.ts";
import {
  type CurrentBase,
  currentBase,
  forgetObjects,
  hasPassed,
  readNote,
  type Seen,
  type Stamped,
  writeNote,
} from "./notes.ts";
import { type Base, isPlaceholder, MAX_DRIFT, type State } from "./state.ts";
import { isWalkable, type Store } from "./store.ts";
import { git, indexOf, rulesFileOf, throughIndex } from "./store_git.ts";
import { chooseLeftOut, fitsAtOnce } from "./too_large.ts";

const TOO_LARGE = "too large for the store";
const NEVER_WALKED = "the home folder and / are never walked";

/** How the disk differs from a base. */
interface Scan extends Drift {
  readonly base: CurrentBase;
  /** Those of `keys` that git reported. */
  readonly reported: ReadonlySet<string>;
  readonly disk: Disk;
  readonly found: ReadonlyMap<string, Found>;
  readonly ignored: readonly string[];
  readonly unreadableFolders: readonly string[];
}

/** Each round opens one more level of nested repositories. */
const MAX_ROUNDS = 12;
const LOOKED_PRECISION_MS = 10_000;
/** Git knows this object without storing it. */
const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
const UNREADABLE_FOLDER = /could not open directory '(.*?)\/?': /gs;

/**
 * Gives the id of the state. `refresh` builds a new base, and tries again what was too large.
 * Throws `SnapshotLimitError` at the deadline, or for a project that cannot be walked.
 */
export async function capture(
  store: Store,
  deadline: Deadline,
  { refresh = false }: { refresh?: boolean } = {},
): Promise<string> {
  if (!isWalkable(store)) throw new SnapshotLimitError(NEVER_WALKED);
  if (!stat(store.project)) {
    const base = await writeJsonBlob<Base>(store, { tree: EMPTY_TREE, rules: "", modes: [] });
    return await writeJsonBlob<State>(store, { base, files: [], folders: [] });
  }
  if (hasPassed(store, readNote(store, "looked")?.at, LOOKED_PRECISION_MS)) {
    writeNote(store, "looked", { at: store.now() });
  }
  try {
    return await captureFromBase(store, deadline, refresh);
  } catch (error) {
    if (!(isGitFailure(error) || error instanceof Deno.errors.NotFound)) throw error;
    // The index may be damaged, or a file went away while git read it. Starting afresh mends both.
    forgetObjects(store);
    return await captureFromBase(store, deadline, false);
  }
}

async function captureFromBase(
  store: Store,
  deadline: Deadline,
  refresh: boolean,
): Promise<string> {
  const seen = readNote(store, "seen");
  // A file that we hold stays in view when a new rule hides it from git.
  const inView = ({ id, watched }: CurrentBase): string[] =>
    seen?.base === id ? [...watched, ...seen.files.map(([key]) => key)] : watched;
  const rebase = async (old: CurrentBase | undefined, drift: Drift): Promise<CurrentBase> =>
    await (await import("./base.ts")).rebase(store, old, drift, deadline);

  let base = currentBase(store);
  if (!base || refresh || isOutdated(store, base)) {
    const keys = new Set(base && inView(base));
    base = await rebase(base, { keys, nested: [], tooLarge: refresh ? [] : undefined });
  }
  for (let round = 1;; round++) {
    const drift = await scan(store, base, inView(base), deadline);
    const tooLarge = await findTooLarge(store, drift, deadline);
    if (tooLarge.length > 0 && round < MAX_ROUNDS) {
      const keys = new Set(inView(base));
      base = await rebase(base, { keys, nested: [], tooLarge: [...base.tooLarge, ...tooLarge] });
    } else if (needsNewBase(drift) && round < MAX_ROUNDS) {
      base = await rebase(base, drift);
    } else {
      return await writeState(store, drift, seen, deadline);
    }
  }
}

function isOutdated(store: Store, base: CurrentBase): boolean {
  return store.now() > (base.settlesAt ?? Infinity) || base.rules !== readRules(store, base);
}

function needsNewBase({ base, keys, nested, found, reported }: Scan): boolean {
  // Git may not look into a folder that took the place of a file in the index.
  const hidesFolder = [...found].some(([key, info]) =>
    isInfo(info) && info.isDirectory && reported.has(key)
  );
  return keys.size > MAX_DRIFT + base.watched.length || nested.length > 0 || hidesFolder;
}

async function findTooLarge(
  store: Store,
  { base, found }: Scan,
  deadline: Deadline,
): Promise<string[]> {
  const sizes = new Map<string, number>();
  for (const [key, info] of found) {
    if (isInfo(info) && !isSkipped(key, base)) sizes.set(key, info.size);
  }
  if (fitsAtOnce(sizes, store.settings)) return [];
  return chooseLeftOut(sizes, new Set(await trackedIn(store, "", deadline)), store.settings);
}

function isSkipped(key: string, { tooLarge }: CurrentBase): boolean {
  return tooLarge.length > 0 && [key, ...parentsOf(key)].some((each) => tooLarge.includes(each));
}

async function scan(
  store: Store,
  base: CurrentBase,
  inView: string[],
  deadline: Deadline,
): Promise<Scan> {
  const options = throughIndex(store, indexOf(store, base.id), deadline);
  const others = ["ls-files", "-z", "--others", ...ignoreFlags(rulesFileOf(store, base.id))];
  const [changed, untracked, ignored] = await Promise.all([
    git(store, ["diff-files", "-z", "--name-only"], options),
    // A .gitignore is stored even when it ignores itself, as it tells what else was skipped.
    git(store, [...others, "--exclude=!.gitignore"], options),
    git(store, [...others, "--ignored", "--directory"], options),
  ]);
  // To git a missing index is an empty one, from which nothing was deleted.
  Deno.statSync(indexOf(store, base.id));

  // A .gitignore can outrank our rule for what is too large.
  const added = fieldsOf(untracked.stdout).filter((key) => !isSkipped(key, base));
  const listed = [...added, ...fieldsOf(changed.stdout)];
  const reported = new Set(listed.filter((key) => !key.endsWith("/") && !isPlaceholder(key)));
  const keys = new Set([...reported, ...inView].sort());
  const disk = new Disk(store);
  const found = new Map<string, Found>();
  for (const key of keys) {
    deadline.check();
    found.set(key, disk.inspect(key));
  }
  return {
    base,
    keys,
    reported,
    disk,
    found,
    nested: listed.filter((key) => key.endsWith("/")).map((key) => key.slice(0, -1)),
    ignored: fieldsOf(ignored.stdout),
    unreadableFolders: Array.from(untracked.stderr.matchAll(UNREADABLE_FOLDER), ([, key]) => key!),
  };
}

async function writeState(
  store: Store,
  drift: Scan,
  seen: Seen | undefined,
  deadline: Deadline,
): Promise<string> {
  const { base, disk } = drift;
  const files = await storeDrift(drift, seen, deadline);
  const skipped = skippedBy(drift);
  const { stamped: ignored, listsAll } = await storeIgnored(store, {
    names: drift.ignored,
    repositories: ["", ...base.nested],
    held: new Set([...files, ...skipped].map(([key]) => key)),
    earlier: seen?.ignored ?? [],
  });
  const entries = [...ignored, ...files].map(([key, { entry }]): Entries[0] => [key, entry]);
  const state = await writeJsonBlob<State>(store, {
    base: base.id,
    files: [...entries, ...skipped],
    folders: disk.folderModes(),
    listsIgnored: listsAll,
  });
  const isNews = state !== seen?.state ||
    JSON.stringify([files, ignored]) !== JSON.stringify([seen.files, seen.ignored]);
  if (isNews) writeNote(store, "seen", { base: base.id, state, files, ignored });
  return state;
}

async function storeDrift(
  { found, reported, disk }: Scan,
  seen: Seen | undefined,
  deadline: Deadline,
): Promise<Stamped> {
  const known = new Map(seen?.files);
  const files: Stamped = [];
  for (const [key, info] of found) {
    deadline.check();
    // We cannot look for a name that is not UTF-8, so only git can say that it is still there.
    if (!isInfo(info) && key.includes("\ufffd") && !reported.has(key)) continue;
    const stamped = await disk.stamped(key, info, known.get(key));
    if (stamped.entry || reported.has(key)) files.push([key, stamped]);
  }
  return files;
}

/** What is there, and was not looked into. */
function skippedBy({ base, disk, nested, unreadableFolders }: Scan): Entries {
  const because = (leftOut: string) => (key: string): Entries[0] => [key, { leftOut }];
  return [
    ...unreadableFolders.map(because("not readable")),
    ...nested.map(because("repositories nested too deeply")),
    ...base.tooLarge.filter((key) => disk.inspect(key)).map(because(TOO_LARGE)),
  ];
}
