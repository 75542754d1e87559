// One commit of a git source. It is fetched into a bare repository and read from git's objects, so
// no checkout, filter or git hook of the source ever runs.
import { lookUp, messageOf } from "../../core/json.ts";
import { toText } from "../../system/files.ts";
import { fieldsOf, type GitOptions, gitOutput, readObjects, runGit } from "../../system/git.ts";
import type { Machine } from "../../system/machine.ts";
import type { Revision, RevisionEntry } from "./revision.ts";

export const COMMIT_IS_GONE = "Its history may have been rewritten";

export interface GitRequest {
  readonly url: string;
  /** A branch, a tag or a commit. Without it, the default branch. */
  readonly ref?: string;
  /** A commit that must be in the history of the one that is fetched. */
  readonly after?: string;
  /** An empty folder that outlives the revision. */
  readonly scratch: string;
}

const MAX_FETCH_MS = 5 * 60 * 1000;
const FETCH_VARIABLES = {
  // Other transports can run a command that the URL names.
  GIT_ALLOW_PROTOCOL: "file:git:http:https:ssh",
  // A fetch has no terminal of its own to ask for a password at.
  GIT_TERMINAL_PROMPT: "0",
};
/** What git would read as an option, a refspec or a revision expression. */
const NOT_A_REF = /^[-+]|[\s:*?[\\^~]|\.\.|@\{/;
const NO_DEFAULT_BRANCH = "it is empty, or has no default branch. Name a branch after a #";
const COMMIT_ID = /^[0-9a-f]{7,64}$/i;
const TREE_LINE = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s;
const KINDS: Readonly<Record<string, RevisionEntry["kind"]>> = {
  "100755": "executable",
  "120000": "link",
  "160000": "submodule",
};

export async function gitRevision(request: GitRequest, machine: Machine): Promise<Revision> {
  const { ref, after } = request;
  if (ref !== undefined && NOT_A_REF.test(ref)) {
    throw new Error(`"${ref}" is not the name of a branch, a tag or a commit`);
  }
  const { commit, git } = await fetchInto("sha1", request, machine).catch((error) => {
    if (!messageOf(error).includes("mismatched algorithms")) throw error;
    return fetchInto("sha256", request, machine);
  });
  if (after && (await runGit(["merge-base", "--is-ancestor", after, commit], git)).code !== 0) {
    throw new Error(
      `its history was rewritten, and no longer holds the pinned commit ${after.slice(0, 12)}. ` +
        "If you expect that, review it with `nxthooks update --force`",
    );
  }

  const ids = new Map<string, string>();
  const lines = fieldsOf(await gitOutput(["ls-tree", "-r", "-z", "--long", commit], git));
  const entries = lines.map((line): RevisionEntry => {
    const [, mode = "", id = "", size, path = ""] = TREE_LINE.exec(line) ?? [];
    ids.set(path, id);
    return { path, kind: lookUp(KINDS, mode) ?? "file", size: Number(size) || 0 };
  });

  async function read(wanted: readonly RevisionEntry[]): Promise<Map<string, Uint8Array>> {
    const paths = Map.groupBy(wanted.map(({ path }) => path), (path) => ids.get(path)!);
    const contents = new Map<string, Uint8Array>();
    for await (const [id, bytes] of readObjects(paths.keys(), git)) {
      for (const path of paths.get(id) ?? []) contents.set(path, bytes);
    }
    return contents;
  }
  return { commit, entries, read };
}

/** git fetches only into a repository that uses the same hash as the source. */
async function fetchInto(
  hash: "sha1" | "sha256",
  request: GitRequest,
  machine: Machine,
): Promise<{ commit: string; git: GitOptions }> {
  const cwd = `${request.scratch}/${hash}`;
  Deno.mkdirSync(cwd);
  const env = { GIT_DIR: ".", GIT_DEFAULT_HASH: hash };
  const git: GitOptions = { machine, environment: "isolated", cwd, env };
  await gitOutput(["init", "--bare", "--quiet", "--template="], git);
  return { commit: await fetchCommit(request, git), git };
}

async function fetchCommit(
  { url, ref = "HEAD", after }: GitRequest,
  git: GitOptions,
): Promise<string> {
  /** Gives git's complaint, or undefined on success. */
  async function fetch(flags: string[], refspecs: string[]): Promise<string | undefined> {
    const { code, timedOut, stderr } = await runGit(
      [
        "-c",
        "gc.auto=0",
        "-c",
        "maintenance.auto=false",
        "fetch",
        ...flags,
        "--",
        url,
        ...refspecs,
      ],
      {
        ...git,
        environment: "network",
        env: { ...git.env, ...FETCH_VARIABLES },
        timeoutMs: MAX_FETCH_MS,
      },
    );
    if (timedOut) throw new Error("git did not finish fetching it within 5 minutes");
    return code === 0 ? undefined : stderr.trim().split("\n\n")[0]!.replace(/\s*\n\s*/g, " ");
  }

  async function commitOf(name: string): Promise<string | undefined> {
    const { code, stdout } = await runGit(["rev-parse", "--verify", `${name}^{commit}`], git);
    return code === 0 ? toText(stdout).trim() : undefined;
  }

  const depth = after ? [] : ["--depth=1"];
  const complaint = await fetch(["--quiet", "--no-tags", ...depth], [ref]);
  if (complaint?.includes("couldn't find remote ref") && !COMMIT_ID.test(ref)) {
    throw new Error(ref === "HEAD" ? NO_DEFAULT_BRANCH : `it has no branch or tag "${ref}"`);
  }
  if (complaint !== undefined && !COMMIT_ID.test(ref)) {
    throw new Error(`git cannot fetch it: ${complaint}`);
  }
  // No server gives out a commit by a short id, and some not by a full one.
  if (complaint !== undefined) {
    const again = await fetch(["--quiet", "--tags"], ["+refs/heads/*:refs/remotes/source/*"]);
    if (again !== undefined) throw new Error(`git cannot fetch it: ${again}`);
  }
  const commit = await commitOf(complaint === undefined ? "FETCH_HEAD" : ref);
  if (commit) return commit;
  throw new Error(`it has no commit ${ref}. ${COMMIT_IS_GONE}`);
}
