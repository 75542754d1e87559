// Reads snapshots back: what a path held, and whether a snapshot could have seen it at all.
import { remove, writeAtomic } from "../../system/files.ts";
import type { Base } from "./base.ts";
import { readBlobs, readJsonBlobs, type Source } from "./blobs.ts";
import { isPlaceholder, type State } from "./capture.ts";
import { type Entry, FILE, isLeftOut, isStored, LINK } from "./disk.ts";
import { fieldsOf, git, terminated } from "./store_git.ts";
import type { Picture } from "./log.ts";
import { ignoresCase, isOutside, parentsOf, type Store } from "./store.ts";

export type Files = ReadonlyMap<string, Entry>;

interface LoadedBase {
  readonly files: Files;
  readonly modes: ReadonlyMap<string, number>;
  readonly rules: string;
}

const NO_BASE: LoadedBase = { files: new Map(), modes: new Map(), rules: "" };

/** A snapshot's files: those of a base, and those that it lists itself. */
export class View {
  constructor(
    readonly base: LoadedBase,
    readonly own: Files,
    /** It looked at the whole project. */
    readonly complete = false,
    private readonly folders: ReadonlyMap<string, number> = new Map(),
  ) {}

  static of(files: Files): View {
    return new View(NO_BASE, files);
  }

  /** Undefined where the snapshot has nothing to say: the file was absent, or out of its sight. */
  get(key: string): Entry | undefined {
    const hidden = parentsOf(key).map((parent) => this.own.get(parent)).find(isLeftOut);
    return this.own.has(key)
      ? this.own.get(key)
      : this.base.files.get(key) ?? (hidden?.stamp ? undefined : hidden);
  }

  keys(): Set<string> {
    return new Set([...this.base.files.keys(), ...this.own.keys()]);
  }

  /** Every key at which the two may differ. */
  keysAgainst(other: View): Set<string> {
    return this.base === other.base
      ? new Set([...this.own.keys(), ...other.own.keys()])
      : new Set([...this.keys(), ...other.keys()]);
  }

  folderMode(key: string): number | undefined {
    return this.folders.get(key) ?? this.base.modes.get(key);
  }
}

/** The files of a git tree, without submodules. */
export async function readTree(
  store: Store,
  tree: string,
  { modes, source }: { modes?: ReadonlyMap<string, number>; source?: Source },
): Promise<Files> {
  const files = new Map<string, Entry>();
  for (
    const row of fieldsOf(
      await git(store, ["ls-tree", "-r", "-z", tree], { env: source ? { GIT_DIR: source } : {} }),
    )
  ) {
    const tab = row.indexOf("\t");
    const [[octal = "", type, blob = ""], key] = [row.slice(0, tab).split(" "), row.slice(tab + 1)];
    const mode = parseInt(octal, 8);
    if (type !== "blob" || isPlaceholder(key)) continue;
    files.set(key, { mode: mode === LINK ? LINK : FILE | (modes?.get(key) ?? mode), blob });
  }
  return files;
}

const STATES_AT_ONCE = 200;
const BASES_KEPT = 4;

export class Archive {
  private readonly states = new Map<string, State>();
  private readonly bases = new Map<string, Promise<LoadedBase>>();

  /** `stateIds` are oldest first. They are mostly read newest first, so each read fetches those before it too. */
  constructor(private readonly store: Store, private readonly stateIds: readonly string[]) {}

  async view({ state: id, named = [], folders: around = [], partial }: Picture): Promise<View> {
    if (!id) return new View(NO_BASE, new Map(named), false, new Map(around));
    const { base, files, folders } = await this.state(id);
    if (!this.bases.has(base)) this.bases.set(base, this.loadBase(base));
    const loaded = this.bases.get(base)!;
    if (this.bases.size > BASES_KEPT) this.bases.delete(this.bases.keys().next().value!);
    return new View(
      await loaded,
      new Map([...files, ...named]),
      !partial,
      new Map([...folders, ...around]),
    );
  }

  async state(id: string): Promise<State> {
    if (!this.states.has(id)) {
      const at = this.stateIds.lastIndexOf(id);
      const batch = [id, ...this.stateIds.slice(Math.max(0, at - STATES_AT_ONCE), at + 2)];
      for (const [each, state] of await readJsonBlobs<State>(this.store, batch)) {
        this.states.set(each, state);
      }
    }
    return this.states.get(id) ?? this.missing(id);
  }

  private async loadBase(id: string): Promise<LoadedBase> {
    const base = (await readJsonBlobs<Base>(this.store, [id])).get(id) ?? this.missing(id);
    const modes = new Map(base.modes);
    return { files: await readTree(this.store, base.tree, { modes }), modes, rules: base.rules };
  }

  private missing(id: string): never {
    throw new Error(`Cannot read a snapshot: object ${id} is missing from ${this.store.folder}`);
  }

  /**
   * Those of `keys` that were certainly absent at the time of `view`: it looked for them and did not find them. This
   * is the only ground on which a file is ever deleted.
   */
  async knownAbsent(view: View, keys: readonly string[]): Promise<Set<string>> {
    const unheld = keys.filter((key) => !view.get(key));
    const checked = unheld.filter((key) => view.get(key) === null);
    const inSight = (key: string): boolean =>
      !isOutside(key) && !key.toLowerCase().split("/").includes(".git");
    const others = view.complete
      ? unheld.filter((key) => view.get(key) === undefined && inSight(key))
      : [];
    const ignored = await this.ignored(view, others);
    // Where case is ignored, "new.txt" may be the very file that the snapshot holds as "New.txt".
    const held = ignoresCase(this.store.folder)
      ? [...view.keys()].filter((key) => view.get(key))
      : [];
    const twins = new Set(held.map((key) => key.toLowerCase()));
    return new Set(
      [...checked, ...others.filter((key) => !ignored.has(key))].filter((key) =>
        !twins.has(key.toLowerCase())
      ),
    );
  }

  /** Asks git which of `keys` the rules ignored, as they stood in `view`. */
  async ignored(view: View, keys: readonly string[]): Promise<Set<string>> {
    if (keys.length === 0) return new Set();
    const places = new Map<string, string[]>();
    for (const folder of new Set(["", ...keys.flatMap(parentsOf)])) {
      const key = folder ? `${folder}/.gitignore` : ".gitignore";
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
      for await (const [id, content] of readBlobs(this.store, places.keys())) {
        for (const key of places.get(id)!) writeAtomic(`${tree}/${key}`, content);
        places.delete(id);
      }
      for (const id of places.keys()) this.missing(id);
      const args = [
        "-c",
        `core.excludesFile=${scratch}/rules`,
        "check-ignore",
        "--no-index",
        "-z",
        "--stdin",
      ];
      // "./" keeps a leading ":" from being read as pathspec magic.
      const stdin = terminated(keys.map((key) => `./${key}`));
      const output = await git(this.store, args, {
        cwd: tree,
        env: { GIT_WORK_TREE: tree },
        stdin,
        mayFindNothing: true,
      });
      return new Set(fieldsOf(output).map((path) => path.slice(2)));
    } finally {
      remove(scratch);
    }
  }
}
