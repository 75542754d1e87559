import { toText } from "../../system/files.ts";
import { which } from "../../system/which.ts";
import { Deadline } from "./deadline.ts";
import type { Store } from "./store.ts";

export interface GitOptions {
  readonly env?: Record<string, string>;
  readonly cwd?: string;
  readonly stdin?: string;
  readonly deadline?: Deadline;
  /** Exit 1 means "none found". */
  readonly mayFindNothing?: boolean;
}

export interface GitOutput {
  readonly stdout: Uint8Array;
  readonly stderr: string;
}

export class GitFailed extends Error {
  override name = "GitFailed";
}

/** By name, since each chunk of the bundle has its own copy of the class. */
export const isGitFailure = (error: unknown): boolean => (error as Error)?.name === "GitFailed";

const programs = new WeakMap<Store, string>();

/** Runs git on the store, with none of the user's variables or config. */
export function git(store: Store, args: string[], options: GitOptions = {}): Promise<GitOutput> {
  const env = { GIT_DIR: `${store.folder}/git`, GIT_CONFIG_NOSYSTEM: "1", ...options.env };
  return runGit(store, args, { ...options, env });
}

/** Options that make git look at the project through an index. */
export function throughIndex({ project }: Store, index: string, deadline: Deadline): GitOptions {
  return { cwd: project, env: { GIT_WORK_TREE: project, GIT_INDEX_FILE: index }, deadline };
}

export async function runGit(
  store: Store,
  args: string[],
  options: GitOptions,
): Promise<GitOutput> {
  const { cwd = store.machine.home, stdin, deadline = Deadline.distant() } = options;
  const program = programs.get(store) ?? which("git", store.machine);
  if (!program) throw new Error("Cannot keep snapshots without git: install it, or put it on PATH");
  programs.set(store, program);
  deadline.check();
  const systemRoot = store.machine.env("SystemRoot");
  const launch = {
    cwd,
    clearEnv: true,
    env: { ...(systemRoot && { SystemRoot: systemRoot }), ...options.env },
  };
  // Streamed pipes and timers are slow to load, so the calls that every snapshot makes do without them.
  const { code, stdout, stderr } = stdin === undefined
    ? await new Deno.Command(program, {
      ...launch,
      args,
      signal: AbortSignal.timeout(deadline.left),
    }).output()
    : await (await import("../../system/process.ts"))
      .runProcess([program, ...args], { ...launch, stdin, timeoutMs: deadline.left });
  if (code === 0 || (code === 1 && options.mayFindNothing)) {
    return { stdout, stderr: toText(stderr) };
  }
  if (deadline.left < 5) throw deadline.missed();
  throw new GitFailed(
    `git ${args[0]} failed on ${store.folder}: ${toText(stderr).trim() || `exit ${code}`}`,
  );
}

/** A byte order mark is part of a name. */
export function nameOf(bytes: Uint8Array): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

/** The fields of output that was asked for with `-z`. */
export function fieldsOf({ stdout }: GitOutput): string[] {
  return nameOf(stdout).split("\0").slice(0, -1);
}

export function linesOf({ stdout }: GitOutput): string[] {
  return toText(stdout).split(/\r?\n/).filter(Boolean);
}

export function terminated(fields: Iterable<string>, end = "\0"): string {
  return Array.from(fields, (field) => field + end).join("");
}
