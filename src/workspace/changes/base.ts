// A base is the bulk of a project: a git tree, and an index that tells quickly which files differ from it. Calls only
// read the index, so they need no lock. When too much differs, a new base is built beside the old one.
import { listDirectory, makePrivateDirectory, remove, writeAtomic } from "../../system/files.ts";
import { readJsonBlobs, writeBlob } from "./blobs.ts";
import { MAX_DRIFT, PLACEHOLDER } from "./capture.ts";
import { type Deadline, SnapshotLimitError } from "./deadline.ts";
import { Disk, FILE, isInfo, isSettled, LINK, modeOf, SETTLING_MS } from "./disk.ts";
import { git, GitFailed, linesOf, terminated, throughIndex } from "./store_git.ts";
import { findUserGit, readRules, trackedButIgnored, trackedInNested } from "./ignore.ts";
import {
  type CurrentBase,
  indexOf,
  MEGABYTE,
  readNote,
  rulesFileOf,
  type Store,
  writeNote,
} from "./store.ts";

/** Kept as a blob, whose id names the base. */
export interface Base {
  readonly tree: string;
  readonly rules: string;
  /** Permissions that a git tree cannot hold: of files other than 644 and 755, and of folders. */
  readonly modes: [key: string, mode: number][];
}

/** What differs from a base. */
export interface Drift {
  readonly keys: ReadonlySet<string>;
  /** Repositories inside the project, which git has not looked into. */
  readonly nested: readonly string[];
}

/** Builds the base that follows `old`, unless another process has just done so. */
export function rebase(
  store: Store,
  old: CurrentBase | undefined,
  drift: Drift,
  deadline: Deadline,
) {
  return deadline.withLock(`${store.folder}/base.lock`, async (): Promise<CurrentBase> => {
    const latest = readNote<CurrentBase>(store, "base");
    if (latest && JSON.stringify(latest) !== JSON.stringify(old)) return latest;
    const built = await build(store, old, drift, deadline);
    writeNote(store, "base", built);
    for (const { name } of listDirectory(`${store.folder}/indexes`)) {
      // A call may still be reading the old index.
      if (![built.id, old?.id].includes(name.split(".")[0])) {
        remove(`${store.folder}/indexes/${name}`);
      }
    }
    return readNote<CurrentBase>(store, "base") ?? built;
  });
}

async function build(store: Store, old: CurrentBase | undefined, drift: Drift, deadline: Deadline) {
  // A name of its own, since the git of a killed process may still be writing to the last one.
  const draft = `draft-${crypto.randomUUID()}`;
  const [index, rulesFile] = [indexOf(store, draft), rulesFileOf(store, draft)];
  const user = await findUserGit(store, deadline);
  const rules = readRules(store, user.ruleFiles);
  makePrivateDirectory(`${store.folder}/indexes`);
  writeAtomic(rulesFile, rules);
  const modes = new Map(old && await continueFrom(store, old, index));
  const forced = await trackedButIgnored(store, { index: user.index, rulesFile, deadline });
  const keys = new Set([...drift.keys, ...forced]);
  for (const folder of drift.nested) {
    for (const key of await trackedInNested(store, folder, deadline)) {
      keys.add(key);
    }
  }
  const { added, removed, watched, young } = sortOut(store, keys, modes, deadline);

  const options = throughIndex(store, index, deadline);
  const empty = await writeBlob(store, "");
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
  const [tree = ""] = linesOf(await git(store, ["write-tree"], options));

  const id = await writeBlob(
    store,
    JSON.stringify({ tree, rules, modes: [...modes] } satisfies Base),
  );
  Deno.renameSync(rulesFile, rulesFileOf(store, id));
  Deno.renameSync(index, indexOf(store, id));
  return {
    id,
    rules,
    ruleFiles: user.ruleFiles,
    watched,
    settlesAt: young ? Date.now() + SETTLING_MS : undefined,
  };
}

/** Starts `index` as a copy of the old one, and gives the old modes. */
async function continueFrom(
  store: Store,
  { id }: CurrentBase,
  index: string,
): Promise<Base["modes"]> {
  const base = (await readJsonBlobs<Base>(store, [id])).get(id);
  if (!base) throw new GitFailed(`Cannot read base ${id} of ${store.folder}`);
  // Git compares the index's own time with those of its files, so the copy must keep it.
  const time = Deno.statSync(indexOf(store, id)).mtime ?? 0;
  Deno.copyFileSync(indexOf(store, id), index);
  Deno.utimeSync(index, time, time);
  return base.modes;
}

/** Decides what enters and leaves the index, and brings `modes` up to date. */
function sortOut(store: Store, keys: Set<string>, modes: Map<string, number>, deadline: Deadline) {
  const { max_files, max_store_mb } = store.settings;
  if (keys.size > max_files) {
    throw new SnapshotLimitError(`the project has over ${max_files} files`);
  }
  const disk = new Disk(store);
  const [settled, young, removed, watched]: [string[], string[], string[], string[]] = [
    [],
    [],
    [],
    [],
  ];
  let bytes = 0;
  for (const key of keys) {
    deadline.check();
    const found = disk.inspect(key);
    modes.delete(key);
    if (isInfo(found) && !found.isDirectory) {
      bytes += found.size;
      (isSettled(found) ? settled : young).push(key);
      if (![LINK, FILE | 0o644, FILE | 0o755].includes(modeOf(found))) {
        modes.set(key, modeOf(found) & 0o7777);
      }
    } else {
      removed.push(key);
      if (found && !isInfo(found)) watched.push(key);
    }
  }
  if (bytes > max_store_mb * MEGABYTE) {
    throw new SnapshotLimitError(`the project holds over ${max_store_mb} MB`);
  }
  for (const [key, mode] of disk.folderModes()) modes.set(key, mode);
  // Git's stamps may count whole seconds, and so miss a chmod of a young file. Ours do not, so we keep a few ourselves.
  return young.length <= MAX_DRIFT / 2
    ? {
      added: settled,
      removed: [...removed, ...young],
      watched: [...watched, ...young],
      young: false,
    }
    : { added: [...settled, ...young], removed, watched, young: true };
}
