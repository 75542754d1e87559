// A base is the bulk of a project: a git tree, and an index that tells quickly which files differ
// from it. Calls only read the index, so they need no lock. When too much differs, a new base is
// built beside the old one.
import { listDirectory, makePrivateDirectory, remove, writeAtomic } from "../../system/files.ts";
import { linesOf, terminated } from "../../system/git.ts";
import { readJsonBlob, writeJsonBlob, writeObject } from "./blobs.ts";
import { type Deadline, SnapshotLimitError } from "./deadline.ts";
import { Disk, FILE, isInfo, isSettled, LINK, modeOf, SETTLING_MS } from "./disk.ts";
import { findUserGit, readRules, trackedButIgnored, trackedIn } from "./ignore.ts";
import { type CurrentBase, currentBase, writeNote } from "./notes.ts";
import { MEGABYTE } from "./settings.ts";
import { noteNewBase } from "./space.ts";
import { type Base, MAX_DRIFT, PLACEHOLDER } from "./state.ts";
import type { Store } from "./store.ts";
import { git, indexOf, rulesFileOf, throughIndex } from "./store_git.ts";

/** What differs from a base. */
export interface Drift {
  readonly keys: ReadonlySet<string>;
  /** Repositories inside the project, which git has not looked into. */
  readonly nested: readonly string[];
  /** What the new base leaves out, if that is not as in the old one. */
  readonly tooLarge?: string[];
}

/** What enters and leaves the index. */
interface IndexUpdate {
  readonly added: string[];
  readonly removed: string[];
  readonly watched: string[];
  readonly addsYoungFiles: boolean;
}

/** The modes that a git tree holds by itself. */
const PLAIN_MODES = [LINK, FILE | 0o644, FILE | 0o755];

/** Builds the base that follows `old`, unless another process has just done so. */
export function rebase(
  store: Store,
  old: CurrentBase | undefined,
  drift: Drift,
  deadline: Deadline,
): Promise<CurrentBase> {
  return deadline.withLock(`${store.folder}/base.lock`, async (): Promise<CurrentBase> => {
    const latest = currentBase(store);
    if (latest && JSON.stringify(latest) !== JSON.stringify(old)) return latest;
    const built = await build(store, old, drift, deadline);
    writeNote(store, "base", built);
    for (const { name } of listDirectory(`${store.folder}/indexes`)) {
      // A call may still be reading the old index.
      if (![built.id, old?.id].includes(name.split(".")[0])) {
        remove(`${store.folder}/indexes/${name}`);
      }
    }
    return currentBase(store) ?? built;
  });
}

async function build(
  store: Store,
  old: CurrentBase | undefined,
  drift: Drift,
  deadline: Deadline,
): Promise<CurrentBase> {
  // A name of its own, since the git of a killed process may still be writing to the last one.
  const draft = `draft-${crypto.randomUUID()}`;
  const [index, rulesFile] = [indexOf(store, draft), rulesFileOf(store, draft)];
  const user = await findUserGit(store, deadline);
  const tooLarge = drift.tooLarge ?? old?.tooLarge ?? [];
  const rules = readRules(store, { ruleFiles: user.ruleFiles, tooLarge });
  makePrivateDirectory(`${store.folder}/indexes`);
  writeAtomic(rulesFile, rules);
  const modes = new Map(old && await continueFrom(store, old, index));
  const forced = await trackedButIgnored(store, { index: user.index, rulesFile, deadline });
  const keys = new Set([...drift.keys, ...forced]);
  for (const folder of drift.nested) {
    for (const key of await trackedIn(store, folder, deadline)) {
      keys.add(key);
    }
  }
  const { added, removed, watched, addsYoungFiles } = planUpdate(store, keys, modes, deadline);

  const options = throughIndex(store, index, deadline);
  const { id: empty } = await writeObject(store, new Uint8Array(), "stored");
  const direct = [
    ...removed.map((key) => `0 ${empty}\t${key}`),
    ...drift.nested.map((folder) => `100644 ${empty}\t${folder}/${PLACEHOLDER}`),
  ];
  const update = ["update-index", "-z", "--add", "--remove", "--replace", "--force-write-index"];
  if (direct.length > 0) {
    await git(store, [...update, "--index-info"], { ...options, stdin: terminated(direct) });
  }
  await git(store, [...update, "--stdin"], {
    ...options,
    stdin: added.length > 0 ? terminated(added) : undefined,
  });
  const [tree = ""] = linesOf((await git(store, ["write-tree"], options)).stdout);

  const id = await writeJsonBlob<Base>(store, { tree, rules, modes: [...modes] });
  Deno.renameSync(rulesFile, rulesFileOf(store, id));
  Deno.renameSync(index, indexOf(store, id));
  return {
    id,
    rules,
    ruleFiles: user.ruleFiles,
    watched,
    nested: [...new Set([...old?.nested ?? [], ...drift.nested])],
    tooLarge,
    settlesAt: addsYoungFiles ? store.now() + SETTLING_MS : undefined,
  };
}

/** Starts `index` as a copy of the old one, and gives the old modes. */
async function continueFrom(
  store: Store,
  { id }: CurrentBase,
  index: string,
): Promise<Base["modes"]> {
  const base = await readJsonBlob<Base>(store, id);
  // Git compares the index's own time with those of its files, so the copy must keep it.
  const time = Deno.statSync(indexOf(store, id)).mtime ?? 0;
  Deno.copyFileSync(indexOf(store, id), index);
  Deno.utimeSync(index, time, time);
  return base.modes;
}

/** Decides what enters and leaves the index, and brings `modes` up to date. */
function planUpdate(
  store: Store,
  keys: Set<string>,
  modes: Map<string, number>,
  deadline: Deadline,
): IndexUpdate {
  const { max_files, max_store_mb } = store.settings;
  if (keys.size > max_files) {
    throw new SnapshotLimitError(`the project has over ${max_files} files`);
  }
  const disk = new Disk(store);
  const settled: string[] = [];
  const young: string[] = [];
  const removed: string[] = [];
  const watched: string[] = [];
  let bytes = 0;
  for (const key of keys) {
    deadline.check();
    const found = disk.inspect(key);
    modes.delete(key);
    if (isInfo(found) && !found.isDirectory) {
      bytes += found.size;
      (isSettled(found, store.now()) ? settled : young).push(key);
      if (!PLAIN_MODES.includes(modeOf(found))) modes.set(key, modeOf(found) & 0o7777);
    } else {
      removed.push(key);
      if (found && !isInfo(found)) watched.push(key);
    }
  }
  if (bytes > max_store_mb * MEGABYTE) {
    throw new SnapshotLimitError(`the project holds over ${max_store_mb} MB`);
  }
  noteNewBase(store, bytes);
  for (const [key, mode] of disk.folderModes()) modes.set(key, mode);
  if (young.length > MAX_DRIFT / 2) {
    return { added: [...settled, ...young], removed, watched, addsYoungFiles: true };
  }
  // Git's stamps may count whole seconds, and so miss a chmod of a young file. We watch a few.
  return {
    added: settled,
    removed: [...removed, ...young],
    watched: [...watched, ...young],
    addsYoungFiles: false,
  };
}
