import { listDirectory, remove, stat, toText, writeAtomic } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import type { Base } from "../../workspace/changes/base.ts";
import { readBlobs, readJsonBlobs, sizesOf } from "../../workspace/changes/blobs.ts";
import type { Seen, State } from "../../workspace/changes/capture.ts";
import { Deadline } from "../../workspace/changes/deadline.ts";
import type { Settings } from "./declaration.ts";
import { type Entries, isStored } from "../../workspace/changes/disk.ts";
import { git, linesOf, terminated } from "../../workspace/changes/store_git.ts";
import { dropLines, type Line, readLog } from "../../workspace/changes/log.ts";
import type { Tended } from "./record.ts";
import {
  allStores,
  type CurrentBase,
  MEGABYTE,
  readNote,
  type Store,
  writeNote,
} from "../../workspace/changes/store.ts";

const HOUR_MS = 3600_000;
const DAY_MS = 24 * HOUR_MS;

/** Sweeps each store that has changed or aged since its last sweep, at most hourly. One that fails stops no other. */
export async function expireAll(machine: Machine, settings: Settings): Promise<void> {
  for (const found of allStores(machine, settings)) {
    const { folder } = found;
    const store = {
      ...found,
      settings: { ...settings, ...readNote<Tended>(found, "tended")?.settings },
    };
    const sweptAt = readNote<{ at: number }>(store, "swept")?.at ??
      changedAt(`${folder}/store.json`);
    if (Date.now() - sweptAt < (changedAt(`${folder}/log.jsonl`) > sweptAt ? HOUR_MS : DAY_MS)) {
      continue;
    }
    writeNote(store, "swept", { at: Date.now() });
    await expire(store).catch(() => {});
  }
}

function changedAt(path: string): number {
  return stat(path)?.mtime?.getTime() ?? 0;
}

/** `graceMs` spares the objects of snapshots that are being taken right now. */
export function expire(store: Store, { now = Date.now(), graceMs = HOUR_MS } = {}): Promise<void> {
  const { folder, settings } = store;
  return Deadline.distant().withLock(`${folder}/expiry.lock`, async () => {
    const oldest = now - settings.keep_days * DAY_MS;
    const usedAt = Math.max(
      ...["log.jsonl", "store.json", "tended.json"].map((name) => changedAt(`${folder}/${name}`)),
    );
    if (usedAt < Math.min(oldest, now - graceMs)) {
      remove(`${folder}/store.json`);
      for (const note of ["base", "seen"]) remove(`${folder}/${note}.json`);
      return remove(folder);
    }
    const spared = `${Math.round(graceMs / 1000)}.seconds.ago`;
    let lines = readLog(store);
    for (
      let count = lines.filter(({ time }) => time < oldest).length;;
      count = Math.ceil(lines.length / 3)
    ) {
      if (count > 0) dropLines(store, new Set(lines.slice(0, count).map(({ id }) => id)));
      lines = readLog(store);
      await markLive(store, lines);
      await git(store, [
        "repack",
        "-q",
        "-n",
        "-A",
        "-d",
        `--unpack-unreachable=${spared}`,
        "--threads=1",
      ]);
      // The last call can always be undone.
      if (packedBytes(store) <= settings.max_store_mb * MEGABYTE || lines.length <= 3) break;
    }
    await git(store, ["prune", `--expire=${spared}`]);
  });
}

function packedBytes({ folder }: Store): number {
  const packs = `${folder}/git/objects/pack`;
  return listDirectory(packs).reduce(
    (sum, { name }) => sum + (stat(`${packs}/${name}`)?.size ?? 0),
    0,
  );
}

/** Points the store's one ref at a tree that holds every object still needed, so that git keeps them. */
async function markLive(store: Store, lines: Line[]): Promise<void> {
  const states = new Set(
    [...lines, readNote<Seen>(store, "seen")].flatMap((each) => each?.state ?? []),
  );
  const bases = new Set([readNote<CurrentBase>(store, "base")?.id ?? []].flat());
  const blobs = new Set(states);
  const hold = (entries: Entries = []): void =>
    entries.forEach(([, entry]) => isStored(entry) && blobs.add(entry.blob));
  for (const { named, result } of lines) [named, result].forEach((entries) => hold(entries));
  for await (const [, content] of readBlobs(store, states)) {
    const { base, files }: State = JSON.parse(toText(content));
    bases.add(base);
    hold(files);
  }
  const trees = new Set<string>();
  for (const id of bases) {
    for (const { tree } of (await readJsonBlobs<Base>(store, [id])).values()) {
      trees.add(tree);
    }
  }
  const present = await sizesOf(store, [...blobs, ...bases, ...trees]);
  const rows = Array.from(
    present.keys(),
    (id) => `${trees.has(id) ? "040000 tree" : "100644 blob"} ${id}\t${id}`,
  );
  const [live] = linesOf(await git(store, ["mktree"], { stdin: terminated(rows, "\n") }));
  // Staged outside refs/, where git would take a leftover for a broken ref.
  writeAtomic(`${store.folder}/git/live`, `${live}\n`, { durable: true });
  Deno.renameSync(`${store.folder}/git/live`, `${store.folder}/git/refs/live`);
}
