// One state of a source, and how the files of one folder are taken out of it.
import { dirname, isInside, join } from "../../core/paths.ts";
import { type FileContent, type Files, isLitter, sortedByPath } from "../../directory/copies.ts";

export interface RevisionEntry {
  readonly path: string;
  readonly kind: "file" | "executable" | "link" | "submodule";
  readonly size: number;
}

export interface Revision {
  /** Undefined for a folder that is no repository. */
  readonly commit?: string;
  /** The repository on this machine whose checked-out commit this is. */
  readonly workTree?: string;
  readonly entries: readonly RevisionEntry[];
  /** The bytes of each of these, by path. A link's bytes are its target. */
  read(entries: readonly RevisionEntry[]): Promise<Map<string, Uint8Array>>;
}

const MAX_FILES = 5000;
const MAX_MEBIBYTES = 64;
const MAX_LINK_CHAIN = 4;
/** An empty step, a step up or git's own folder, or what Windows reads as a step or a drive. */
const UNSAFE_PATH = /(^|\/)(\.{0,2}|\.git)(\/|$)|\\|^\w:/i;
const ABSOLUTE_PATH = /^([/\\~]|\w:)/;

/** A path inside a source in its plain form, with "" for the top. Throws where it leads out. */
export function insidePath(path: string, what: string): string {
  const plain = join(path || ".").replace(/\/$/, "").replace(/^\.$/, "");
  if (ABSOLUTE_PATH.test(path) || isInside(plain, "..")) {
    throw new Error(`${what} leads out of the collection's folder, to ${path}`);
  }
  return plain;
}

function assertWithinLimits(sizes: readonly number[]): void {
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (sizes.length <= MAX_FILES && total <= MAX_MEBIBYTES * 2 ** 20) return;
  throw new Error(
    `it holds more than ${MAX_FILES} files or ${MAX_MEBIBYTES} MiB. ` +
      "Name the folder that has the hooks with --path",
  );
}

export function entriesIn({ entries }: Revision, folder: string): RevisionEntry[] {
  return entries.filter(({ path }) => folder === "" || path.startsWith(`${folder}/`));
}

/** The files below `folder`. A link becomes a copy of its target, so no link is ever written. */
export async function filesIn(revision: Revision, folder: string): Promise<Files> {
  const entries = entriesIn(revision, folder)
    .filter(({ path, kind }) => kind !== "submodule" && !isLitter(path));
  assertWithinLimits(entries.map(({ size }) => size));
  const contents = await revision.read(entries);
  const files = new Map<string, FileContent>();
  const links = new Map<string, string>();
  for (const { path, kind } of entries) {
    const name = folder === "" ? path : path.slice(folder.length + 1);
    if (UNSAFE_PATH.test(name)) throw new Error(`it has a file with the unsafe path ${path}`);
    const bytes = contents.get(path);
    if (!bytes) throw new Error(`${path} cannot be read`);
    if (kind === "link") links.set(name, targetOf(name, new TextDecoder().decode(bytes)));
    else files.set(name, { bytes, executable: kind === "executable" });
  }
  copyLinkTargets(links, files);
  return sortedByPath(files);
}

function targetOf(link: string, target: string): string {
  const path = ABSOLUTE_PATH.test(target) ? target : join(dirname(link), target);
  return insidePath(path, `the link ${link}`);
}

/** A link may lead to another, so each round settles those whose targets are there by then. */
function copyLinkTargets(links: Map<string, string>, files: Map<string, FileContent>): void {
  for (let round = 0; round < MAX_LINK_CHAIN; round++) {
    const paths = [...files.keys()];
    for (const [link, target] of links) {
      const below = files.has(target) ? [target] : paths.filter((path) => isInside(path, target));
      for (const path of below) files.set(link + path.slice(target.length), files.get(path)!);
      if (below.length > 0) links.delete(link);
      if (files.size > MAX_FILES) break;
    }
    assertWithinLimits([...files.values()].map(({ bytes }) => bytes.length));
  }
}
