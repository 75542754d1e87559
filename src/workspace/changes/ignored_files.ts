// What a snapshot holds of the things that git skips: small ignored files such as .env, a
// submodule's `.git` file, and the names of the rest, so that their loss is noticed.
import { extname } from "../../core/paths.ts";
import { isRealFolder } from "./quota.ts";
import { Disk, isInfo, isLeftOut, stampOf } from "./disk.ts";
import { isExcludedFolder, sortIgnored, TEMPORARY_ENDING } from "./ignore.ts";
import { keyIn, pathOf } from "./keys.ts";
import type { Stamped } from "./notes.ts";
import { MEGABYTE } from "./settings.ts";
import type { Store } from "./store.ts";

const MAX_FILE_MB = 1;
/** Of files, and of folders. Each is looked at on every call. */
const MAX_LISTED = 300;

interface Listing {
  /** As `ls-files --ignored --directory` gives them. */
  readonly names: readonly string[];
  /** The keys that the snapshot has anyway. */
  readonly held: ReadonlySet<string>;
  readonly repositories: readonly string[];
  readonly earlier: Stamped;
}

export async function storeIgnored(
  store: Store,
  { names, held, repositories, earlier }: Listing,
): Promise<{ stamped: Stamped; listsAll: boolean }> {
  const known = new Map(earlier);
  const listed = sortIgnored(names);
  const files = listed.files.filter((key) => !held.has(key) && !key.endsWith(TEMPORARY_ENDING));
  const gitFiles = repositories.map((tree) => keyIn(tree, ".git"));
  // A folder that is no longer ignored must not look deleted.
  const earlierFolders = earlier.filter(([, { entry }]) => isLeftOut(entry) && !entry.stamp);
  const folders = new Set([...listed.folders, ...gitFiles, ...earlierFolders.map(([key]) => key)]
    .filter((key) => !held.has(key) && !isExcludedFolder(store, key)));

  const stamped: Stamped = [];
  const disk = new Disk(store, { maxFileMb: Math.min(MAX_FILE_MB, store.settings.max_file_mb) });
  let room = store.settings.max_file_mb * MEGABYTE;
  for (const key of [...gitFiles, ...mostWanted(files, known)]) {
    let found = disk.inspect(key);
    if (isInfo(found) && found.isDirectory) continue;
    if (isInfo(found) && found.size > room) {
      found = { leftOut: "one of too many ignored files", stamp: stampOf(found) };
    }
    if (isInfo(found)) room -= found.size;
    const { entry, stamp } = await disk.stamped(key, found, known.get(key));
    if (entry) stamped.push([key, { entry: { ...entry, ignored: true }, stamp }]);
  }
  const standing = mostWanted([...folders], known).filter((key) =>
    isRealFolder(pathOf(store, key))
  );
  for (const key of standing) {
    const leftOut = gitFiles.includes(key) ? "a repository's history" : "an ignored folder";
    stamped.push([key, { entry: { leftOut, ignored: true } }]);
  }
  return {
    stamped: stamped.sort(([a], [b]) => a < b ? -1 : 1),
    listsAll: files.length <= MAX_LISTED && folders.size <= MAX_LISTED,
  };
}

/**
 * Those to look at, when there are too many. A rare ending comes first, since one .env is someone's
 * work and a thousand .o files are not. Then come those that the last snapshot had.
 */
function mostWanted(keys: string[], known: ReadonlyMap<string, unknown>): string[] {
  if (keys.length <= MAX_LISTED) return keys;
  const kinds = [...Map.groupBy(keys, (key) => extname(key)).values()];
  return kinds.sort((a, b) => a.length - b.length)
    .flatMap((kind) => kind.sort((a, b) => Number(known.has(b)) - Number(known.has(a))))
    .slice(0, MAX_LISTED);
}
