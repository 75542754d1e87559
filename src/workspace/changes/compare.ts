// Compares two snapshots. A file counts as added only if the first knew it to be absent, since
// that is the only ground on which undo ever deletes one.
import { basename } from "../../core/paths.ts";
import type { Pair } from "./archive.ts";
import { type Entry, isLeftOut, isSame } from "./disk.ts";
import { byKey, isOutside } from "./keys.ts";
import { ignoresCase, type Store } from "./store.ts";
import type { View } from "./view.ts";

export interface Change {
  readonly key: string;
  readonly from: Entry;
  readonly to: Entry;
  /** Why it may be someone else's work. */
  readonly doubt?: string;
}

/** In name order. */
export async function compare(store: Store, pair: Pair): Promise<Change[]> {
  const changes: Change[] = [];
  for (const key of pair.keys) {
    const [from, to] = [pair.before.get(key) ?? null, pair.after.get(key) ?? null];
    if (!isSame(from, to)) changes.push({ key, from, to });
  }
  const added = changes.filter(({ from }) => !from).map(({ key }) => key);
  const absent = added.length > 0 ? await knownAbsent(store, pair, added) : new Set();
  return changes.filter(({ key, from }) => from || absent.has(key)).sort(byKey);
}

/** Those of `keys` that the first snapshot looked for, and did not find. */
async function knownAbsent(store: Store, pair: Pair, keys: string[]): Promise<Set<string>> {
  const { before, after } = pair;
  const named = keys.filter((key) => before.get(key) === null);
  const inSight = keys.filter((key) =>
    before.details.complete && before.get(key) === undefined && !isOutside(key) &&
    !key.toLowerCase().split("/").includes(".git")
  );
  const { ignored = [], plain = [] } = Object.groupBy(
    inSight,
    (key) => after.get(key)?.ignored ? "ignored" : "plain",
  );
  const absent = [
    ...named,
    ...ignored.filter((key) => wouldHaveListed(before, key, after.get(key))),
    ...pair.sameRules ? plain : await withoutIgnored(store, pair, plain),
  ];
  if (!ignoresCase(store)) return new Set(absent);
  // Where case is ignored, "new.txt" may be the very file that the snapshot holds as "New.txt".
  const held = [...before.keys()].filter((key) => before.get(key));
  const twins = new Set(held.map((key) => key.toLowerCase()));
  return new Set(absent.filter((key) => !twins.has(key.toLowerCase())));
}

function wouldHaveListed(view: View, key: string, entry: Entry | undefined): boolean {
  const isFolder = isLeftOut(entry) && !entry.stamp;
  const isHidden = view.skippedFolderAround(key, { ignored: true }) !== undefined;
  return view.details.listsIgnored === true && !isFolder && !isHidden;
}

async function withoutIgnored(store: Store, pair: Pair, keys: string[]): Promise<string[]> {
  if (keys.length === 0) return [];
  const { ignoredIn } = await import("./ignored_then.ts");
  const hidden = await ignoredIn(store, pair.before, keys);
  // A tool's cache folder ignores itself. Taking away only that rule would help nobody.
  const rules = keys.filter((key) => basename(key) === ".gitignore");
  const selfIgnored = await ignoredIn(store, pair.after, rules);
  return keys.filter((key) => !hidden.has(key) && !selfIgnored.has(key));
}
