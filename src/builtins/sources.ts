// The texts that `nxthooks scan` and `nxtlint` read: files on disk, or what is staged in git.
import { listDirectory, readBytes, stat } from "../system/files.ts";
import {
  fieldsOf,
  findGit,
  GIT_MISSING,
  type GitOptions,
  nameOf,
  objectSizes,
  readObjects,
  runGit,
} from "../system/git.ts";
import type { Machine } from "../system/machine.ts";
import { encodingMarkedIn, toMarkedText } from "../system/read_start.ts";
import { MAX_FILE_BYTES } from "./secrets/current_text.ts";

/** A binary file is no source. One past the size limit has no text. */
export interface SourceFile {
  readonly path: string;
  readonly text?: string;
  /** The committed text, whose secrets are not new. */
  readonly before?: string;
}

const NO_BLOB = /^0+$/;
const SUBMODULE_MODE = "160000";
/** One change of `git diff --raw -z`. Of a renamed file, it takes the new path. */
const RAW_CHANGE = /:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0[^\0]*|\w+)\0([^\0]*)\0/g;

/** Inside a commit hook, git's variables name the index that is being committed. */
function gitIn(cwd: string, machine: Machine): GitOptions {
  return { machine, cwd, environment: "inherited" };
}

function sourceOf(path: string, bytes: Uint8Array, before?: Uint8Array): SourceFile[] {
  const isBinary = !encodingMarkedIn(bytes) && bytes.subarray(0, 8000).includes(0);
  if (isBinary) return [];
  return [{ path, text: toMarkedText(bytes), before: before && toMarkedText(before) }];
}

/** Below a folder, what git ignores is left out, and links are not followed. */
export async function* sourcesAt(path: string, machine: Machine): AsyncGenerator<SourceFile> {
  const info = stat(path);
  if (!info) throw new Error(`${path} does not exist`);
  for (const file of info.isDirectory ? await filesBelow(path, machine) : [path]) {
    const { isFile, size = 0 } = stat(file) ?? {};
    if (isFile) {
      yield* size > MAX_FILE_BYTES
        ? [{ path: file }]
        : sourceOf(file, readBytes(file) ?? new Uint8Array());
    }
  }
}

async function ignoredBelow(folder: string, machine: Machine): Promise<string[]> {
  if (!findGit(machine)) return [];
  const git = gitIn(folder, machine);
  // A folder that is itself ignored was named on purpose.
  if ((await runGit(["check-ignore", "--quiet", "."], git)).code === 0) return [];
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const { code, stdout } = await runGit(args, git);
  return code === 0 ? fieldsOf(stdout) : [];
}

export async function filesBelow(folder: string, machine: Machine): Promise<string[]> {
  const ignored = new Set(await ignoredBelow(folder, machine));
  const walk = (below: string): string[] =>
    listDirectory(`${folder}/${below}`).flatMap(({ name, isDirectory, isFile }) => {
      const path = below + name + (isDirectory ? "/" : "");
      if (name === ".git" || ignored.has(path)) return [];
      return isDirectory ? walk(path) : isFile ? [`${folder.replace(/\/$/, "")}/${path}`] : [];
    });
  return walk("");
}

/** Each staged file as the index has it, which may not be as the disk has it. */
export async function* stagedSources(
  project: string,
  machine: Machine,
): AsyncGenerator<SourceFile> {
  const git = gitIn(project, machine);
  async function output(...args: string[]): Promise<string> {
    if (!findGit(machine)) throw cannotRead(GIT_MISSING);
    const { code, stdout, stderr } = await runGit(args, git);
    if (code !== 0) throw cannotRead(stderr.trim());
    return nameOf(stdout);
  }

  await output("rev-parse", "--git-dir");
  const flags = ["--cached", "--raw", "-z", "--no-abbrev", "--find-renames", "--diff-filter=AMRT"];
  const changes = [...(await output("diff", ...flags)).matchAll(RAW_CHANGE)]
    .filter(([, , mode]) => mode !== SUBMODULE_MODE)
    .map(([, oldMode, , before = "", after = "", path]) => ({
      path: `${project}/${path}`,
      after,
      before: NO_BLOB.test(before) || oldMode === SUBMODULE_MODE ? undefined : before,
    }));
  const ids = changes.flatMap(({ after, before }) => before ? [after, before] : [after]);
  const sizes = await objectSizes(ids, git);
  const readable = ids.filter((id) => (sizes.get(id) ?? Infinity) <= MAX_FILE_BYTES);
  const blobs = new Map(await Array.fromAsync(readObjects(readable, git)));
  for (const { path, after, before } of changes) {
    if (!sizes.has(after)) throw cannotRead(`git has no object ${after}`);
    const blob = blobs.get(after);
    yield* blob ? sourceOf(path, blob, blobs.get(before ?? "")) : [{ path }];
  }
}

function cannotRead(cause: string): Error {
  return new Error(`Cannot read what is staged: ${cause}`);
}
