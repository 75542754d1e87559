// The one place that starts git.
import { findInstalled } from "./developer_tools.ts";
import { toText } from "./files.ts";
import type { Machine } from "./machine.ts";
import { usersEnvironment } from "./self.ts";

/**
 * What git sees of the user's environment.
 *
 * - `isolated`: no variable, and neither the user's nor the system's config. For our own stores.
 * - `configured`: the user's config and ignore file, and no `GIT_*` variable. For asking about the
 *   repository at `cwd`.
 * - `network`: every variable, for logins and proxies, but those that name a repository. For a
 *   clone or a fetch.
 * - `inherited`: every variable. In a commit hook, they name the index that is being committed.
 */
export type GitEnvironment = "isolated" | "configured" | "network" | "inherited";

export interface GitOptions {
  readonly machine: Machine;
  readonly environment: GitEnvironment;
  readonly cwd: string;
  /** Variables to add to those that `environment` gives. */
  readonly env?: Record<string, string>;
  readonly stdin?: string | Uint8Array;
  readonly timeoutMs?: number;
}

export interface GitResult {
  readonly code: number;
  readonly timedOut: boolean;
  readonly stdout: Uint8Array;
  readonly stderr: string;
}

export const GIT_MISSING = "git is not installed, or is not on PATH";

const CONFIG_VARIABLES = ["HOME", "USERPROFILE", "XDG_CONFIG_HOME", "PATH", "DEVELOPER_DIR"];
/** The variables that say where a repository or a part lies (`git rev-parse --local-env-vars`). */
const REPOSITORY_VARIABLES = [
  "GIT_ALTERNATE_OBJECT_DIRECTORIES",
  "GIT_COMMON_DIR",
  "GIT_DIR",
  "GIT_GRAFT_FILE",
  "GIT_IMPLICIT_WORK_TREE",
  "GIT_INDEX_FILE",
  "GIT_OBJECT_DIRECTORY",
  "GIT_PREFIX",
  "GIT_SHALLOW_FILE",
  "GIT_WORK_TREE",
];
const MAX_BATCH_BYTES = 32 * 2 ** 20;

const foundPrograms = new WeakMap<Machine, string>();

/** The path of git, or undefined where there is none that can run. */
export function findGit(machine: Machine): string | undefined {
  const program = foundPrograms.get(machine) ?? findInstalled("git", machine);
  if (program) foundPrograms.set(machine, program);
  return program;
}

/** Runs git, and gives its result whatever the exit code. Throws where git is missing. */
export async function runGit(args: readonly string[], options: GitOptions): Promise<GitResult> {
  const { machine, cwd, stdin, timeoutMs } = options;
  const program = findGit(machine);
  if (!program) throw new Error(GIT_MISSING);
  // A repository's own config may name any program as its file monitor.
  const allArgs = ["-c", "core.fsmonitor=false", ...args];
  const launch = { cwd, clearEnv: true, env: { ...variablesFor(options), ...options.env } };

  // A fetch starts helpers, which a timeout must end too.
  if (stdin !== undefined || options.environment === "network") {
    const { runProcess } = await import("./process.ts");
    const ending = await runProcess([program, ...allArgs], { ...launch, stdin, timeoutMs });
    return { ...ending, stderr: toText(ending.stderr) };
  }
  // Streamed pipes are slow to load, so the commands that run on every tool call do without them.
  const signal = timeoutMs === undefined ? undefined : AbortSignal.timeout(Math.ceil(timeoutMs));
  const { code, stdout, stderr } = await new Deno.Command(program, {
    ...launch,
    args: allArgs,
    signal,
  }).output();
  const timedOut = code !== 0 && signal?.aborted === true;
  return { code, timedOut, stdout, stderr: toText(stderr) };
}

/** Runs git and gives what it printed. Throws with git's own words unless it succeeds. */
export async function gitOutput(args: readonly string[], options: GitOptions): Promise<Uint8Array> {
  const result = await runGit(args, options);
  if (result.code !== 0) throw gitFailure(args, result);
  return result.stdout;
}

export function gitFailure(args: readonly string[], result: GitResult): Error {
  const cause = result.timedOut ? "it took too long" : result.stderr.trim();
  const error = new Error(`git ${args[0]} failed: ${cause || `exit ${result.code}`}`);
  return Object.assign(error, { name: "GitFailure" });
}

/** Whether git ran and failed. It goes by name, as each chunk of the bundle has its own classes. */
export function isGitFailure(error: unknown): boolean {
  return (error as Error | undefined)?.name === "GitFailure";
}

function variablesFor({ machine, environment }: GitOptions): Record<string, string> {
  const pick = (names: readonly string[]): Record<string, string> =>
    Object.fromEntries(names.flatMap((name) => {
      const value = machine.env(name);
      return value ? [[name, value]] : [];
    }));

  switch (environment) {
    case "isolated":
      return { ...pick(["SystemRoot", "DEVELOPER_DIR"]), GIT_CONFIG_NOSYSTEM: "1" };
    case "configured":
      return pick(["SystemRoot", ...CONFIG_VARIABLES]);
    case "network": {
      const variables = { ...usersEnvironment(), ...pick(CONFIG_VARIABLES) };
      for (const name of REPOSITORY_VARIABLES) delete variables[name];
      return variables;
    }
    case "inherited":
      return usersEnvironment();
  }
}

/** A file name that git printed. A byte order mark is part of a name. */
export function nameOf(bytes: Uint8Array): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

/** The fields of output that was asked for with `-z`. */
export function fieldsOf(stdout: Uint8Array): string[] {
  return nameOf(stdout).split("\0").slice(0, -1);
}

export function linesOf(stdout: Uint8Array): string[] {
  return toText(stdout).split(/\r?\n/).filter(Boolean);
}

/** Fields as git reads them on its input, each followed by `end`. */
export function terminated(fields: Iterable<string>, end: string = "\0"): string {
  return Array.from(fields, (field) => field + end).join("");
}

/** The size of each of these objects that the repository has, by full id. */
export async function objectSizes(
  ids: Iterable<string>,
  options: GitOptions,
): Promise<Map<string, number>> {
  const sizes = new Map<string, number>();
  const stdin = terminated(new Set(ids), "\n");
  if (stdin === "") return sizes;
  for (
    const line of linesOf(await gitOutput(["cat-file", "--batch-check"], { ...options, stdin }))
  ) {
    const [id = "", , size] = line.split(" ");
    if (size !== undefined) sizes.set(id, Number(size));
  }
  return sizes;
}

/** The content of each of these objects that the repository has, once each, in bounded memory. */
export async function* readObjects(
  ids: Iterable<string>,
  options: GitOptions,
): AsyncGenerator<[id: string, content: Uint8Array]> {
  for (const batch of inBatches(await objectSizes(ids, options))) {
    const stdin = terminated(batch, "\n");
    yield* parseBatch(await gitOutput(["cat-file", "--batch"], { ...options, stdin }));
  }
}

function* inBatches(sizes: ReadonlyMap<string, number>): Generator<string[]> {
  let batch: string[] = [];
  let bytes = 0;
  for (const [id, size] of sizes) {
    batch.push(id);
    bytes += size;
    if (bytes < MAX_BATCH_BYTES) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}

/** Splits the output of `cat-file --batch`: "ID TYPE SIZE", the bytes, and a line break. */
export function* parseBatch(output: Uint8Array): Generator<[id: string, content: Uint8Array]> {
  let at = 0;
  while (at < output.length) {
    const start = output.indexOf(0x0a, at) + 1;
    const [id = "", type, size] = toText(output.subarray(at, start)).trimEnd().split(" ");
    if (type === "missing") {
      at = start;
      continue;
    }
    const end = start + Number(size);
    if (output[end] !== 0x0a) throw new Error(`Cannot read git's object ${id}: it is damaged`);
    yield [id, output.subarray(start, end)];
    at = end + 1;
  }
}
