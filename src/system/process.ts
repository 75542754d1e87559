import { attempt, stat, toBytes } from "./files.ts";
import { after } from "./timer.ts";

export interface Launch {
  readonly cwd?: string;
  /** Added to our environment, or all of it with `clearEnv`. */
  readonly env?: Record<string, string>;
  readonly clearEnv?: boolean;
  readonly stdin?: string | Uint8Array;
  /** Then the whole process tree is ended. */
  readonly timeoutMs?: number;
  /** Bytes kept of each stream. Past it, the start and the last chunk are kept and the rest is read and dropped. */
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
const PIPE_GRACE_MS = 25;
const HANDOVER_MS = 2000;
const SETSID = "/usr/bin/setsid";

/** Runs a program in a process group of its own, with pipes of its own. Throws if it cannot start. */
export async function runProcess(command: readonly string[], launch: Launch = {}): Promise<Ending> {
  const child = spawn(command, launch, "piped");
  const stdout = collect(child.stdout, launch.outputLimit);
  const stderr = collect(child.stderr, launch.outputLimit);
  feed(child, launch.stdin);
  let timedOut = false;
  const cancel = launch.timeoutMs === undefined ? undefined : after(launch.timeoutMs, () => {
    timedOut = true;
    killTree(child);
  });
  const { code, signal } = await child.status;
  cancel?.();
  const [out, err] = await Promise.all([stdout.finish(), stderr.finish()]);
  return { code, signal, timedOut, overflowed: out.overflowed || err.overflowed, stdout: out.bytes, stderr: err.bytes };
}

/** Starts a program that outlives us. Resolves once its input is handed over. */
export async function startDetached(command: readonly string[], launch: Launch = {}): Promise<void> {
  const child = spawn(command, launch, "null");
  // One that never reads a large input must not hold us up.
  await new Promise<void>((resume) => {
    const cancel = after(HANDOVER_MS, () => resume());
    feed(child, launch.stdin).then(() => resume(cancel()));
  });
  child.unref();
}

function spawn(command: readonly string[], launch: Launch, output: "piped" | "null"): Deno.ChildProcess {
  // To detach a child Deno forks, at a cost that grows with our memory. setsid does the same at a fixed cost.
  const isRunnable = (path = ""): boolean => path.startsWith("/") && ((stat(path)?.mode ?? 0) & 0o111) !== 0;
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

async function feed(child: Deno.ChildProcess, input: string | Uint8Array | undefined): Promise<void> {
  if (input === undefined) return;
  const writer = child.stdin.getWriter();
  // A program is free not to read its input.
  await Promise.allSettled([writer.write(toBytes(input) as Uint8Array<ArrayBuffer>), writer.close()]);
}

export function killTree(child: Deno.ChildProcess): void {
  attempt(() => {
    if (Deno.build.os !== "windows") Deno.kill(-child.pid, "SIGKILL");
    else new Deno.Command("taskkill", { args: ["/pid", `${child.pid}`, "/t", "/f"] }).outputSync();
  });
  attempt(() => child.kill("SIGKILL"));
}

interface Collected {
  readonly bytes: Uint8Array;
  readonly overflowed: boolean;
}

function collect(stream: ReadableStream<Uint8Array>, limit = Infinity): { finish(): Promise<Collected> } {
  const reader = stream.getReader();
  const chunks: Uint8Array[] = [];
  let tail: Uint8Array[] = [];
  let size = 0;
  let closed = false;
  const reading = (async () => {
    for (let chunk; (chunk = (await reader.read()).value); size += chunk.length) {
      if (size < limit) chunks.push(chunk);
      else tail = [chunk];
    }
  })().catch(() => {}).finally(() => closed = true);

  async function finish(): Promise<Collected> {
    // What the program wrote is in the pipe by now. A background child may write on, so the waits are counted.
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
  chunks.reduce((at, chunk) => (whole.set(chunk, at), at + chunk.length), 0);
  return whole;
}
