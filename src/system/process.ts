import { attempt, stat, toBytes, toText } from "./files.ts";
import { after } from "./timer.ts";

export interface Launch {
  readonly cwd?: string;
  /** Variables to add to our environment, or the whole environment with `clearEnv`. */
  readonly env?: Record<string, string>;
  readonly clearEnv?: boolean;
  readonly stdin?: string | Uint8Array;
  /** The time after which the whole process tree is ended. */
  readonly timeoutMs?: number;
  /**
   * Bytes kept of each stream. Past it, the start and the last chunk are kept and the rest is
   * dropped, or ended.
   */
  readonly outputLimit?: number;
}

export interface Ending {
  readonly code: number;
  readonly signal: string | null;
  readonly timedOut: boolean;
  readonly overflowed: boolean;
  readonly stdout: Uint8Array;
  readonly stderr: Uint8Array;
}

/** How long pipes may stay open after an exit, when a background child holds them. */
const PIPE_GRACE_MS = 100;
/** How long a child runs before it gets a keeper. Most end sooner, and are spared that cost. */
const KEEPER_DELAY_MS = 250;
/** How many times its limit an output must be to count as endless. */
const ENDLESS_FACTOR = 64;
const HANDOVER_MS = 2000;
const SETSID = "/usr/bin/setsid";

/**
 * Runs a program in a process group of its own, with pipes of its own. Throws if it cannot start.
 */
export async function runProcess(command: readonly string[], launch: Launch = {}): Promise<Ending> {
  const child = spawn(command, launch, "piped");
  const kill = (): void => killTree(child);
  const stdout = collect(child.stdout, kill, launch.outputLimit);
  const stderr = collect(child.stderr, kill, launch.outputLimit);
  feed(child, launch.stdin);
  let timedOut = false;
  const release = supervise(child, launch.timeoutMs ?? Infinity, () => {
    timedOut = true;
    kill();
  });
  const { code, signal } = await child.status;
  release();
  const [out, err] = await Promise.all([stdout.finish(), stderr.finish()]);
  return {
    code,
    signal,
    timedOut,
    overflowed: out.overflowed || err.overflowed,
    stdout: out.bytes,
    stderr: err.bytes,
  };
}

/**
 * Calls `onTimeout` when the time is up, unless the result is called first. A child has a process
 * group of its own, so whoever kills us misses it. One that is slow therefore gets a keeper, which
 * ends the group once our pipe to it closes.
 */
export function supervise(
  child: Deno.ChildProcess,
  timeoutMs: number,
  onTimeout: () => void,
): () => void {
  if (timeoutMs <= KEEPER_DELAY_MS || Deno.build.os === "windows") {
    return after(timeoutMs, onTimeout);
  }
  const end = performance.now() + timeoutMs;
  let keeper: Deno.ChildProcess | undefined;
  let cancel = after(KEEPER_DELAY_MS, () => {
    cancel = after(end - performance.now(), onTimeout);
    const command = ["/bin/sh", "-c", `read -r _; kill -9 -${child.pid}`];
    keeper = attempt(() => spawn(command, { stdin: "", cwd: "/", clearEnv: true }, "null"));
  });
  return () => {
    cancel();
    attempt(() => keeper?.kill("SIGKILL"));
    keeper?.status.then(() => keeper?.stdin.close()).catch(() => {});
  };
}

/** Starts a program that outlives us. Resolves once its input is handed over. */
export async function startDetached(
  command: readonly string[],
  launch: Launch = {},
): Promise<void> {
  const child = spawn(command, launch, "null");
  // One that never reads a large input must not hold us up.
  await new Promise<void>((resume) => {
    const cancel = after(HANDOVER_MS, () => resume());
    feed(child, launch.stdin).then(() => resume(cancel()));
  });
  child.unref();
}

function spawn(
  command: readonly string[],
  launch: Launch,
  output: "piped" | "null",
): Deno.ChildProcess {
  // To detach a child Deno forks, at a cost that grows with our memory. setsid does the same at a
  // fixed cost.
  const isRunnable = (path = ""): boolean =>
    path.startsWith("/") && ((stat(path)?.mode ?? 0) & 0o111) !== 0;
  const viaSetsid = Deno.build.os === "linux" && isRunnable(command[0]) && isRunnable(SETSID);
  const [program = "", ...args] = viaSetsid ? [SETSID, ...command] : command;
  return new Deno.Command(program, {
    args,
    cwd: launch.cwd,
    env: launch.env,
    clearEnv: launch.clearEnv,
    stdin: launch.stdin === undefined ? "null" : "piped",
    stdout: output,
    stderr: output,
    // On Windows a detached child gets a console window, and taskkill needs no group.
    detached: !viaSetsid && (Deno.build.os !== "windows" || output === "null"),
  }).spawn();
}

async function feed(
  child: Deno.ChildProcess,
  input: string | Uint8Array | undefined,
): Promise<void> {
  if (input === undefined) return;
  const writer = child.stdin.getWriter();
  // A program is free not to read its input.
  await Promise.allSettled([
    writer.write(toBytes(input) as Uint8Array<ArrayBuffer>),
    writer.close(),
  ]);
}

export function killTree(child: Deno.ChildProcess): void {
  if (Deno.build.os === "windows") {
    attempt(() =>
      new Deno.Command("taskkill", { args: ["/pid", `${child.pid}`, "/t", "/f"] }).outputSync()
    );
  } else {
    for (const pid of [-child.pid, ...attempt(() => descendantsOf(child.pid)) ?? []]) {
      attempt(() => Deno.kill(pid, "SIGKILL"));
    }
  }
  attempt(() => child.kill("SIGKILL"));
}

/** The processes below `root`. Some have left its group, as whatever `timeout` runs does. */
function descendantsOf(root: number): number[] {
  const { stdout } = new Deno.Command("/bin/ps", {
    args: ["-A", "-o", "pid=", "-o", "ppid="],
    clearEnv: true,
  })
    .outputSync();
  const rows = toText(stdout).trim().split("\n").map((row) => row.trim().split(/\s+/).map(Number));
  const family = new Set([root]);
  for (const parent of family) {
    for (const [pid, ppid] of rows) if (ppid === parent) family.add(pid!);
  }
  return [...family].slice(1);
}

interface Collected {
  readonly bytes: Uint8Array;
  readonly overflowed: boolean;
}

function collect(
  stream: ReadableStream<Uint8Array>,
  onEndless: () => void,
  limit = Infinity,
): { finish(): Promise<Collected> } {
  const reader = stream.getReader();
  const chunks: Uint8Array[] = [];
  let tail: Uint8Array[] = [];
  let size = 0;
  let closed = false;
  async function readAll(): Promise<void> {
    while (true) {
      const { value: chunk } = await reader.read();
      if (!chunk) return;
      if (size < limit) chunks.push(chunk);
      else tail = [chunk];
      if (size > limit * ENDLESS_FACTOR) return onEndless();
      size += chunk.length;
    }
  }
  const reading = readAll().catch(() => {}).finally(() => {
    closed = true;
  });

  async function finish(): Promise<Collected> {
    // What the program wrote is in the pipe by now. A background child may write on, so the waits
    // are counted.
    for (let waits = 0, seen = -1; !closed && seen !== size && waits < 4; waits++) {
      seen = size;
      await new Promise<void>((resume) => {
        const cancel = after(PIPE_GRACE_MS, () => resume());
        reading.then(() => resume(cancel()));
      });
    }
    if (!closed) await reader.cancel();
    return { bytes: concat([...chunks, ...tail]), overflowed: size > limit };
  }
  return { finish };
}

export function concat(chunks: readonly Uint8Array[]): Uint8Array {
  if (chunks.length === 1) return chunks[0]!;
  const whole = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}
