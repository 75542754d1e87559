// Asks git what the ignore rules hid, as they stood in a snapshot.
import { remove, writeAtomic } from "../../system/files.ts";
import { fieldsOf, terminated } from "../../system/git.ts";
import { missingObject, readBlobs } from "./blobs.ts";
import { isLeftOut, isStored, LINK } from "./disk.ts";
import { keyIn, parentsOf } from "./keys.ts";
import type { Store } from "./store.ts";
import { git } from "./store_git.ts";
import type { View } from "./view.ts";

/** Where a .gitignore was not stored, every key counts as ignored. */
export async function ignoredIn(store: Store, view: View, keys: string[]): Promise<Set<string>> {
  if (keys.length === 0) return new Set();
  const places = new Map<string, string[]>();
  for (const folder of new Set(["", ...keys.flatMap(parentsOf)])) {
    const key = keyIn(folder, ".gitignore");
    const entry = view.get(key);
    if (isLeftOut(entry)) return new Set(keys);
    if (isStored(entry) && entry.mode !== LINK) {
      places.set(entry.blob, [...places.get(entry.blob) ?? [], key]);
    }
  }
  const scratch = Deno.makeTempDirSync({ prefix: "nxthooks-rules-" });
  try {
    const tree = `${scratch}/tree`;
    Deno.mkdirSync(tree);
    writeAtomic(`${scratch}/rules`, view.base.rules);
    for await (const [id, content] of readBlobs(store, places.keys())) {
      for (const key of places.get(id)!) writeAtomic(`${tree}/${key}`, content);
      places.delete(id);
    }
    for (const id of places.keys()) throw missingObject(store, id);
    const args = ["check-ignore", "--no-index", "-z", "--stdin"];
    const { stdout } = await git(store, ["-c", `core.excludesFile=${scratch}/rules`, ...args], {
      cwd: tree,
      env: { GIT_WORK_TREE: tree },
      // "./" keeps a leading ":" from being read as pathspec magic.
      stdin: terminated(keys.map((key) => `./${key}`)),
      mayFindNothing: true,
    });
    return new Set(fieldsOf(stdout).map((path) => path.slice(2)));
  } finally {
    remove(scratch);
  }
}
