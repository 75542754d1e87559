// The texts that `nxthooks scan` and `nxtlint` read: files on disk, or what is staged in git.
import { listDirectory, readBytes, stat, toText } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { runProcess } from "../system/process.ts";
import { usersEnvironment } from "../system/self.ts";
import { which } from "../system/which.ts";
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

async function git(
  args: string[],
  { machine, cwd, stdin }: { machine: Machine; cwd: string; stdin?: string },
) {
  const program = which("git", machine);
  // Inside a commit hook, git's variables name the index that is being committed.
  const launch = { cwd, stdin, env: usersEnvironment(), clearEnv: true };
  return program
    ? await runProcess([program, "-c", "core.fsmonitor=false", ...args], launch)
    : undefined;
}

function sourceOf(path: string, bytes: Uint8Array, before?: Uint8Array): SourceFile[] {
  return bytes.subarray(0, 8000).includes(0)
    ? []
    : [{ path, text: toText(bytes), before: before && toText(before) }];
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

export async function filesBelow(folder: string, machine: Machine): Promise<string[]> {
  const where = { machine, cwd: folder };
  // A folder that is itself ignored was named on purpose.
  const named = (await git(["check-ignore", "--quiet", "."], where))?.code === 0;
  const listing = named ? undefined : await git(
    ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"],
    where,
  );
  const ignored = new Set(listing?.code === 0 ? toText(listing.stdout).split("\0") : []);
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
  async function output(args: string[], stdin?: string): Promise<Uint8Array> {
    const ending = await git(args, { machine, cwd: project, stdin });
    if (ending?.code === 0) return ending.stdout;
    throw new Error(
      `Cannot read what is staged: ${ending ? toText(ending.stderr).trim() : "git is not on PATH"}`,
    );
  }

  await output(["rev-parse", "--git-dir"]);
  const listing = await output([
    "diff",
    "--cached",
    "--raw",
    "-z",
    "--no-abbrev",
    "--find-renames",
    "--diff-filter=AMRT",
  ]);
  const changes = [
    ...toText(listing).matchAll(/:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0[^\0]*|\w+)\0([^\0]*)\0/g),
  ]
    .filter(([, , mode]) => mode !== SUBMODULE_MODE)
    .map(([, oldMode, , before = "", after = "", path]) => ({
      path: `${project}/${path}`,
      blobs: NO_BLOB.test(before) || oldMode === SUBMODULE_MODE ? [after] : [after, before],
    }));
  const batch = await output(
    ["cat-file", "--batch"],
    changes.flatMap(({ blobs }) => blobs).map((id) => `${id}\n`).join(""),
  );
  let at = 0;
  function nextBlob(): Uint8Array {
    const start = batch.indexOf(0x0a, at) + 1;
    const [id, , size] = toText(batch.subarray(at, start)).split(" ");
    if (size === undefined) throw new Error(`Cannot read what is staged: git has no object ${id}`);
    at = start + Number(size) + 1;
    return batch.subarray(start, at - 1);
  }
  for (const { path, blobs } of changes) {
    const [after, before] = blobs.map(nextBlob);
    yield* after!.length > MAX_FILE_BYTES ? [{ path }] : sourceOf(path, after!, before);
  }
}
