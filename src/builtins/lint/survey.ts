// Every finding in some files, folders or git's index, for the `nxtlint` command.
import { messageOf } from "../../core/json.ts";
import { attempt, listDirectory, stat, toText } from "../../system/files.ts";
import { runProcess } from "../../system/process.ts";
import { type Job, lint } from "./lint.ts";
import type { Finding, Linter, Source } from "./linter.ts";
import { findProgram, linterFor, readSource, sizeLimit } from "./toolbox.ts";

export interface Survey {
  readonly findings: (Finding & { readonly path: string; readonly linter: string })[];
  /** What was not linted, and why. */
  readonly skipped: string[];
}

export interface Selection {
  readonly paths: readonly string[];
  /** A folder in the repository whose staged files are wanted. */
  readonly stagedIn?: string;
}

/** Bounds the text held in memory at once. */
const FILES_AT_ONCE = 256;
const NOT_SOURCE = /^(\..*|node_modules|__pycache__|venv)$/;
const STAGED_FILE = /:\d+ 100\d+ \w+ (\w+) \w\0([^\0]*)\0/g;

export async function survey({ paths, stagedIn }: Selection, job: Job): Promise<Survey> {
  const { findings, skipped }: Survey = { findings: [], skipped: [] };
  const skip = (error: unknown): [] => (skipped.push(messageOf(error)), []);
  const blobs = new Map<string, string | undefined>();
  for (const path of paths) {
    for (const file of await filesUnder(path, job).catch(skip)) blobs.set(file, undefined);
  }
  for (const [file, blob] of stagedIn ? await stagedFiles(stagedIn, job).catch(skip) : []) blobs.set(file, blob);

  async function read(path: string, linter: Linter): Promise<Source> {
    const onDisk = readSource(path, linter);
    const blob = blobs.get(path);
    const text = blob && stagedIn ? await git(["cat-file", "blob", blob], stagedIn, job) : onDisk?.text;
    if (text !== undefined && text.length <= sizeLimit(linter)) return { path, text, differs: text !== onDisk?.text };
    throw new Error(`${path} cannot be read, or is over the limit of ${sizeLimit(linter) / 1024} KiB`);
  }

  for (const [linter, files] of Map.groupBy(blobs.keys(), (path) => linterFor(path, job))) {
    for (let at = 0; linter && at < files.length; at += FILES_AT_ONCE) {
      const sources: Source[] = [];
      for (const path of files.slice(at, at + FILES_AT_ONCE)) {
        sources.push(...[await read(path, linter).catch(skip)].flat());
      }
      for (const [index, found] of (await lint(linter, sources, job).catch(skip)).entries()) {
        for (const finding of found) findings.push({ path: sources[index]!.path, linter: linter.name, ...finding });
      }
    }
  }
  findings.sort((a, b) => a.path === b.path ? 0 : a.path < b.path ? -1 : 1);
  return { findings, skipped: [...new Set(skipped)] };
}

/** In a repository, what git does not ignore. */
async function filesUnder(path: string, job: Job): Promise<string[]> {
  const info = stat(path);
  if (!info) throw new Error(`${path} does not exist`);
  if (!info.isDirectory) return [path];
  const listing = await git(["ls-files", "-z", "--cached", "--others", "--exclude-standard"], path, job).catch(() =>
    ""
  );
  const files = listing.split("\0").map((name) => `${path}/${name}`).filter((file) =>
    attempt(() => stat(file))?.isFile
  );
  return listing ? files : walk(path);
}

function walk(folder: string): string[] {
  return listDirectory(folder).flatMap(({ name, isFile, isDirectory }) =>
    isFile ? [`${folder}/${name}`] : isDirectory && !NOT_SOURCE.test(name) ? walk(`${folder}/${name}`) : []
  );
}

async function stagedFiles(folder: string, job: Job): Promise<[path: string, blob: string][]> {
  const root = (await git(["rev-parse", "--show-toplevel"], folder, job)).replace(/\n$/, "");
  const changes = await git(["diff", "--cached", "--raw", "-z", "--no-abbrev", "--no-renames"], root, job);
  return [...changes.matchAll(STAGED_FILE)].map(([, blob = "", name]) => [`${root}/${name}`, blob]);
}

async function git(args: string[], cwd: string, job: Job): Promise<string> {
  const program = findProgram("git", job);
  if (!program) throw new Error("git is not on PATH");
  // The setting names a program for git to run.
  const { code, stdout, stderr } = await runProcess([program, "-c", "core.fsmonitor=false", ...args], { cwd });
  if (code !== 0) throw new Error(`git ${args[0]} failed in ${cwd}: ${toText(stderr).trim()}`);
  return toText(stdout);
}
