// Reads snapshots back from a store's objects.
import { basename } from "../../core/paths.ts";
import { stat, toText } from "../../system/files.ts";
import { objectPath, type OtherGitFolder, readBlobs, readJsonBlob } from "./blobs.ts";
import { type Entry, FILE, isSame, LINK } from "./disk.ts";
import { isOutside } from "./keys.ts";
import type { DiskState } from "./log.ts";
import { type Base, isPlaceholder, type State } from "./state.ts";
import type { Store } from "./store.ts";
import { git, rowsOf } from "./store_git.ts";
import { type Files, type LoadedBase, NO_BASE, View } from "./view.ts";

/** Two snapshots to compare. With `sameRules`, what one could see, the other could too. */
export interface Pair {
  readonly before: View;
  readonly after: View;
  readonly keys: Iterable<string>;
  readonly sameRules?: boolean;
}

interface TreeOptions {
  readonly modes?: ReadonlyMap<string, number>;
  readonly source?: OtherGitFolder;
  /** Only these files. */
  readonly keys?: readonly string[];
}

const MAX_STATES_AT_ONCE = 200;
const MAX_BASES_KEPT = 4;
/** After this many git processes for a few files each, it pays to read a base whole. */
const MAX_LOOK_UPS = 20;
/** Windows starts no command of over 32,767 characters. */
const MAX_ARGUMENTS_LENGTH = 20_000;

/** The files of a git tree, without submodules. */
export async function readTree(
  store: Store,
  tree: string,
  { modes, source, keys }: TreeOptions,
): Promise<Files> {
  const args = keys ? ["ls-tree", "-z", tree, "--", ...keys] : ["ls-tree", "-z", "-r", tree];
  const env = { GIT_LITERAL_PATHSPECS: "1", ...(source && { GIT_DIR: source }) };
  const files = new Map<string, Entry>();
  for (const [key, [octal = "", type, blob = ""]] of rowsOf(await git(store, args, { env }))) {
    const mode = parseInt(octal, 8);
    if (type !== "blob" || isPlaceholder(key)) continue;
    files.set(key, { mode: mode === LINK ? LINK : FILE | (modes?.get(key) ?? mode), blob });
  }
  return files;
}

export class Archive {
  private readonly states = new Map<string, State>();
  private readonly bases = new Map<string, Promise<LoadedBase>>();
  private lookUps = 0;

  /** `stateIds` are oldest first. */
  constructor(private readonly store: Store, private readonly stateIds: readonly string[]) {}

  async view(seen: DiskState): Promise<View> {
    if (!seen.state) {
      return new View(NO_BASE, new Map(seen.named), { folders: new Map(seen.folders) });
    }
    const state = await this.state(seen.state);
    const base = this.bases.get(state.base) ?? this.loadBase(state.base);
    this.bases.set(state.base, base);
    if (this.bases.size > MAX_BASES_KEPT) this.bases.delete(this.bases.keys().next().value!);
    return viewOf(seen, state, await base);
  }

  /** Mostly the two share a base, and then only the few files that differ are looked up in it. */
  async pair(
    first: DiskState & { state: string },
    last: DiskState & { state: string },
  ): Promise<Pair> {
    const [one, other] = [await this.state(first.state), await this.state(last.state)];
    const [listedFirst, listedLast] = [viewOf(first, one).own, viewOf(last, other).own];
    const keys = [...new Set([...listedFirst.keys(), ...listedLast.keys()])].filter((key) => {
      const [from, to] = [listedFirst.get(key), listedLast.get(key)];
      return from === undefined || to === undefined || !isSame(from, to);
    });
    const sameRules = one.base === other.base &&
      !keys.some((key) => basename(key) === ".gitignore");
    const unlisted = keys.filter((key) =>
      !(listedFirst.has(key) && listedLast.has(key)) && !isOutside(key) && key !== ""
    );
    if (unlisted.length > 0) this.lookUps += 1;
    const isCostly = this.lookUps > MAX_LOOK_UPS ||
      unlisted.join(" ").length > MAX_ARGUMENTS_LENGTH;
    if (!sameRules || isCostly) {
      const [before, after] = [await this.view(first), await this.view(last)];
      return { before, after, keys: before.keysAgainst(after), sameRules };
    }
    const base = await (this.bases.get(one.base) ?? this.loadBase(one.base, unlisted));
    return { before: viewOf(first, one, base), after: viewOf(last, other, base), keys, sameRules };
  }

  async state(id: string): Promise<State> {
    if (!this.states.has(id) && !stat(objectPath(this.store, id))) await this.unpackAround(id);
    const state = this.states.get(id) ?? await readJsonBlob<State>(this.store, id);
    this.states.set(id, state);
    return state;
  }

  /** States are mostly read newest first, so one git process fetches those before it too. */
  private async unpackAround(id: string): Promise<void> {
    const at = this.stateIds.lastIndexOf(id);
    const ids = [id, ...this.stateIds.slice(Math.max(0, at - MAX_STATES_AT_ONCE), at + 2)];
    for await (const [each, content] of readBlobs(this.store, ids)) {
      this.states.set(each, JSON.parse(toText(content)));
    }
  }

  private async loadBase(id: string, keys?: readonly string[]): Promise<LoadedBase> {
    const base = await readJsonBlob<Base>(this.store, id);
    const modes = new Map(base.modes);
    const files = keys?.length === 0
      ? new Map()
      : await readTree(this.store, base.tree, { modes, keys });
    return { files, modes, rules: base.rules };
  }
}

function viewOf(seen: DiskState, state: State, base: LoadedBase = NO_BASE): View {
  return new View(base, new Map([...state.files, ...seen.named ?? []]), {
    complete: !seen.partial,
    listsIgnored: state.listsIgnored,
    folders: new Map([...state.folders, ...seen.folders ?? []]),
  });
}
