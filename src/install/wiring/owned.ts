// Files and folders that are ours alone. Whatever sits at their path without our marker is someone
// else's.
import { isInside } from "../../core/paths.ts";
import type { Stanza } from "../../harnesses/setup.ts";
import {
  findMarkedCommand,
  type Marked,
  markerFor,
  parseMarkedFile,
} from "../../harnesses/shared/marker.ts";
import { listDirectory, lstat, readText, stat } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import { ensureFile, ensureGone, stagedCopies } from "../../system/settings/edit.ts";
import type { Installation } from "../installation.ts";
import { filesBelow } from "../runtime.ts";
import { type Rewiring, type SlotState, stateOfOther, type WiringTarget } from "./target.ts";

const STAMP = ".nxt-managed";
const READABLE = 0o644;
const EXECUTABLE = 0o755;

interface Owned {
  readonly harness: string;
  readonly path: string;
  /** What the files start. */
  readonly runtime: string;
  readonly executable?: boolean;
}

type Contents = Readonly<Record<string, string>>;

function foreign(path: string): Error {
  return new Error(`${path}: it is not ours, so it is left alone; move it away`);
}

/** A single file, with its marker wherever `find` looks. */
function fileTarget(
  { harness, path, runtime, executable }: Owned,
  { find, wanted }: {
    find(text: string): Marked | undefined;
    wanted(): Promise<{ text: string; stanza?: Stanza }>;
  },
): WiringTarget {
  const present = (): Marked | undefined => stat(path)?.isFile ? find(readText(path)!) : undefined;
  return {
    path,
    async wire(): Promise<Rewiring> {
      const found = present();
      if (!found && stat(path)) throw foreign(path);
      const { text, stanza } = await wanted();
      const { marker, payload } = find(text)!;
      const usualMode = found ? undefined : READABLE;
      const edits = ensureFile(path, text, executable ? EXECUTABLE : usualMode);
      const state = edits.length === 0
        ? "intact"
        : found
        ? await stateOfOther(found, marker)
        : "missing";
      const own = { marker: `nxt:${marker}`, own_sha256: await sha256(payload), runtime };
      const record = { harness, form: "comment-line", file: path, slot: path, ...own } as const;
      return { edits, slots: [{ record, state, stanza }] };
    },
    unwire: () =>
      Promise.resolve({
        edits: ensureGone(...stagedCopies(path), ...present() ? [path] : []),
        slots: [],
      }),
    print: async () => ({ edits: [{ path, text: (await wanted()).text }], slots: [] }),
  };
}

export function pluginFileTarget(
  owned: Owned,
  comment: string,
  contents: () => Promise<Contents>,
): WiringTarget {
  async function wanted(): Promise<{ text: string }> {
    const body = (await contents())[""]!;
    return { text: `${comment} nxt:${await markerFor(body)}\n${body}` };
  }
  return fileTarget(owned, { find: parseMarkedFile, wanted });
}

export function stanzaFileTarget(
  owned: Owned,
  wanted: () => Promise<{ text: string; stanza: Stanza }>,
): WiringTarget {
  return fileTarget(owned, { find: findMarkedCommand, wanted });
}

async function treeHash(contents: Contents): Promise<string> {
  const names = Object.keys(contents).sort();
  return sha256(
    (await Promise.all(names.map(async (name) => `${name}\n${await sha256(contents[name]!)}`)))
      .join("\n"),
  );
}

export function folderTarget(
  { harness, path, runtime }: Owned,
  contents: () => Promise<Contents>,
  { machine: { home } }: Installation,
): WiringTarget {
  const stamp = `${path}/${STAMP}`;
  const stamped = (): Marked | undefined => parseMarkedFile(readText(stamp) ?? "");
  const isUnclaimed = (): boolean =>
    !stat(path)?.isFile && listDirectory(path).every(({ name }) => name.endsWith(".nxt-tmp"));

  /** The stamp comes first, so that the folder is known as ours whenever we are stopped. */
  async function wantedFiles(): Promise<Contents> {
    const files = await contents();
    const hash = await treeHash(files);
    // Dotfiles may share the folder, so the home is not named.
    const portable = isInside(runtime, home) ? `~${runtime.slice(home.length)}` : runtime;
    const stampText = `nxt:${await markerFor(hash)}\nsource=${hash}\nruntime=${portable}\n`;
    return { [STAMP]: stampText, ...files };
  }

  async function wire(): Promise<Rewiring> {
    const found = stamped();
    if (!found && !isUnclaimed()) throw foreign(path);
    const files = await wantedFiles();
    const hash = await treeHash(await contents());
    const marker = await markerFor(hash);
    const names = filesBelow(path).filter((name) => name !== STAMP);
    const actual = await treeHash(
      Object.fromEntries(names.map((name) => [name, readText(`${path}/${name}`) ?? ""])),
    );
    const edits = [
      ...Object.entries(files).flatMap(([name, text]) => ensureFile(`${path}/${name}`, text)),
      ...ensureGone(
        ...names.filter((name) => !Object.hasOwn(files, name)).map((name) => `${path}/${name}`),
      ),
    ].map((edit) => stat(edit.path) ? edit : { ...edit, mode: READABLE });
    let state: SlotState = edits.length === 0 ? "intact" : "missing";
    if (found && edits.length > 0) {
      state = await stateOfOther({ marker: found.marker, payload: actual }, marker);
    }
    const own = { marker: `nxt:${marker}`, own_sha256: hash, runtime };
    return {
      edits,
      slots: [{ record: { harness, form: "marker-file", file: stamp, slot: path, ...own }, state }],
    };
  }

  function unwire(): Promise<Rewiring> {
    const inside = lstat(path)?.isSymlink
      ? []
      : listDirectory(path).filter(({ name }) => name !== STAMP);
    const paths = stamped() || isUnclaimed()
      ? [...inside.map(({ name }) => `${path}/${name}`), path]
      : [];
    return Promise.resolve({ edits: ensureGone(...paths), slots: [] });
  }

  async function print(): Promise<Rewiring> {
    const files = await wantedFiles();
    const edits = Object.entries(files).map(([name, text]) => ({ path: `${path}/${name}`, text }));
    return { edits, slots: [] };
  }

  return { path, wire, unwire, print };
}
