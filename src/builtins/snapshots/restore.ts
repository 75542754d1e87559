// Carries out a plan. Before it changes anything, all that it will overwrite is safely in the store and the log.
import { messageOf } from "../../core/json.ts";
import { attempt, listDirectory, lstat } from "../../system/files.ts";
import { readBlobs, sizesOf } from "../../workspace/changes/blobs.ts";
import { Deadline } from "../../workspace/changes/deadline.ts";
import {
  Disk,
  type Entries,
  isOlderThan,
  isSame,
  LINK,
  OVERWRITTEN_FILE_MB,
  stampOf,
  type Stored,
} from "../../workspace/changes/disk.ts";
import { nameOf } from "../../workspace/changes/store_git.ts";
import type { History } from "./history.ts";
import { append } from "../../workspace/changes/log.ts";
import { isStep, type Plan, type Restore } from "./plan.ts";
import {
  ensureStore,
  isOutside,
  parentsOf,
  pathOf,
  type Store,
} from "../../workspace/changes/store.ts";
import type { View } from "../../workspace/changes/view.ts";

/** Gives the id of the snapshot that takes this undo back. */
export function carryOut(history: History, plan: Plan): Promise<string> {
  const { store } = history;
  ensureStore(store);
  return Deadline.distant().withLock(`${store.folder}/undo.lock`, async () => {
    const time = Date.now();
    const picture = await history.now();
    await checkContents(store, plan);
    const { named, stamps } = await storeOverwritten(store, plan.restores);
    const target = isStep(plan.snapshot) ? plan.snapshot.start : plan.snapshot;
    const { id } = append(store, {
      kind: "undo",
      time,
      tool: "undo",
      summary: [target.id.slice(0, 10), ...plan.paths?.map((key) => key || ".") ?? []].join(" ")
        .slice(0, 160),
      ...picture,
      named,
      result: plan.restores.map(({ key, to }) => [key, to]),
      undoes: plan.undoes.map(({ start }) => start.id),
      paths: plan.paths,
    }, { durable: true });
    try {
      await change(store, plan, { stamps, since: target.time });
    } catch (error) {
      throw new Error(
        `${
          messageOf(error)
        }\nNothing is lost: run it again to finish, or \`nxthooks undo ${id}\` to go back`,
      );
    }
    append(store, { kind: "done", time: Date.now(), call: id });
    return id;
  });
}

async function checkContents(store: Store, { restores, source }: Plan): Promise<void> {
  const present = await sizesOf(store, restores.flatMap(({ to }) => to?.blob ?? []), source);
  const lost = restores.find(({ to }) => to && !present.has(to.blob));
  if (lost) {
    throw new Error(
      `Cannot restore ${lost.key}: its content is missing from the store. Nothing was changed`,
    );
  }
}

function stampAt(path: string): string | undefined {
  const info = lstat(path);
  // Changing one name of a hard-linked file moves the ctime of the others.
  return info && !info.isDirectory ? stampOf({ ...info, ctime: null }) : undefined;
}

async function storeOverwritten(store: Store, restores: readonly Restore[]) {
  const disk = new Disk(store, { keep: "durable", maxFileMb: OVERWRITTEN_FILE_MB });
  const named: Entries = [];
  const stamps = new Map<string, string | undefined>();
  for (const { key, from } of restores) {
    if (from) stamps.set(key, stampAt(pathOf(store, key)));
    const entry = await disk.entry(key);
    if (!isSame(entry, from)) {
      throw new Error(`${key} has changed since the preview. Nothing was changed: run it again`);
    }
    named.push([key, entry]);
  }
  return { named, stamps };
}

async function change(
  store: Store,
  { restores, source, view }: Plan,
  { stamps, since }: { stamps: Map<string, string | undefined>; since: number },
): Promise<void> {
  /** An agent may still be at work, so each file is looked at once more, at the last moment. */
  function checkUntouched(key: string): void {
    if (stampAt(pathOf(store, key)) !== stamps.get(key)) {
      throw new Error(`${key} changed while the undo was running`);
    }
  }

  const deletions = restores.filter(({ to }) => !to);
  const parents = new Set(deletions.flatMap(({ key }) => isOutside(key) ? [] : parentsOf(key)));
  const newFolders = [...parents].map((key) => pathOf(store, key)).filter((path) =>
    cameSince(path, since)
  );
  for (const { key } of deletions) {
    checkUntouched(key);
    Deno.removeSync(pathOf(store, key));
  }

  const madeFolders: string[] = [];
  const writes = Map.groupBy(restores.filter(({ to }) => to), ({ to }) => to!.blob);
  for await (const [blob, content] of readBlobs(store, writes.keys(), source)) {
    for (const { key, to } of writes.get(blob)!) {
      madeFolders.push(...makeParents(store, key, view));
      put(pathOf(store, key), { ...to!, content }, () => checkUntouched(key));
    }
    writes.delete(blob);
  }
  if (writes.size > 0) throw new Error("Some content went missing from the store");
  for (const key of Deno.build.os === "windows" ? [] : madeFolders.reverse()) {
    const mode = view.folderMode(key);
    if (mode !== undefined) Deno.chmodSync(pathOf(store, key), mode);
  }

  // Those that are left empty go too.
  for (const path of newFolders.reverse()) {
    if (lstat(path)?.isDirectory) attempt(() => Deno.removeSync(path));
  }
}

/** For a folder that holds added files. If it has gained no entry since `time`, it was moved here with them. */
function cameSince(folder: string, time: number): boolean {
  return !isOlderThan(folder, time) || isOlderThan(folder, time, "mtime");
}

/** Gives the folders that it made. They stay writable until their files are in. */
function makeParents(store: Store, key: string, view: View): string[] {
  if (!isOutside(key)) Deno.mkdirSync(store.project, { recursive: true });
  return parentsOf(key).filter((parent) => {
    const info = lstat(pathOf(store, parent));
    if (info && !info.isDirectory) {
      throw new Error(`Cannot restore ${key}: ${parent} is not a folder`);
    }
    if (!info) {
      Deno.mkdirSync(pathOf(store, parent), { mode: (view.folderMode(parent) ?? 0o777) | 0o700 });
    }
    return !info;
  });
}

/** By rename, so the file is never half written, and a link in its place is replaced rather than followed. */
function put(
  path: string,
  { mode, content }: Stored & { content: Uint8Array },
  lastCheck: () => void,
): void {
  const staged = path.replace(/[^/]*$/, `.${crypto.randomUUID()}.nxt-tmp`);
  try {
    if (mode === LINK) {
      Deno.symlinkSync(nameOf(content), staged, { type: "file" });
    } else {
      Deno.writeFileSync(staged, content, { createNew: true, mode: 0o600 });
      if (Deno.build.os !== "windows") Deno.chmodSync(staged, mode & 0o7777);
    }
    lastCheck();
    if (lstat(path)?.isDirectory) removeEmptyTree(path);
    Deno.renameSync(staged, path);
  } catch (error) {
    attempt(() => Deno.removeSync(staged));
    throw error;
  }
}

/** Fails, rather than delete a file. */
function removeEmptyTree(path: string): void {
  for (const { name, isDirectory } of listDirectory(path)) {
    if (isDirectory) removeEmptyTree(`${path}/${name}`);
  }
  Deno.removeSync(path);
}
