// Talks to the process in which a typed hook lives. shims/typed_host.ts is the other side.
import { type JsonObject, objectOf, parseJson, textOf } from "../core/json.ts";
import { attempt, toJsonLine } from "./files.ts";
import { killTree, startDetached, supervise } from "./process.ts";
import { entryFile, RUN_FLAGS, selfCommand, usersEnvironment } from "./self.ts";
import { after } from "./timer.ts";

export interface HostRequest {
  readonly cwd?: string;
  readonly env?: Record<string, string>;
  /** The hook's input. Without one, the answer is the hook's declaration. */
  readonly input?: JsonObject;
  readonly context?: JsonObject;
}

/** The hook's answer. After anything but a value, its process is gone. */
export type HostReply =
  | { readonly value: unknown }
  | { readonly timedOut: true }
  | { readonly cause: string; readonly detail?: string };

const MAX_REPLY_LENGTH = 1024 * 1024;
/** How long an answer may still be in the pipe after an exit. */
const PIPE_GRACE_MS = 50;

let restoration: Record<string, string | null> | undefined;

/** What turns our environment into the user's. Null unsets. */
export function toUsersEnvironment(): Record<string, string | null> {
  if (restoration) return restoration;
  const [ours, theirs] = [Deno.env.toObject(), usersEnvironment()];
  const changed = Object.keys({ ...ours, ...theirs }).filter((key) => ours[key] !== theirs[key]);
  restoration = Object.fromEntries(changed.map((key) => [key, theirs[key] ?? null]));
  return restoration;
}

function commandFor(module: string): string[] {
  return entryFile()
    ? [Deno.execPath(), "run", ...RUN_FLAGS, module]
    : selfCommand("script", "--bundled", module);
}

function lineFor(request: HostRequest, mark: string): Uint8Array<ArrayBuffer> {
  return toJsonLine({ ...request, mark, env: { ...toUsersEnvironment(), ...request.env } });
}

/** Runs the hook once, and waits for nothing. */
export function sendDetached(module: string, request: HostRequest): Promise<void> {
  return startDetached(commandFor(module), { stdin: lineFor(request, "") });
}

export class HookHost {
  readonly #child: Deno.ChildProcess;
  readonly #writer: WritableStreamDefaultWriter<Uint8Array<ArrayBuffer>>;
  readonly #reader: ReadableStreamDefaultReader<Uint8Array>;
  #onExit = (_status: Deno.CommandStatus): void => {};
  alive = true;

  constructor(readonly module: string) {
    const [program, ...args] = commandFor(module);
    const detached = Deno.build.os !== "windows";
    this.#child = new Deno.Command(program!, {
      args,
      stdin: "piped",
      stdout: "piped",
      stderr: "null",
      detached,
    })
      .spawn();
    this.#writer = this.#child.stdin.getWriter();
    this.#reader = this.#child.stdout.getReader();
    this.#child.status.then((status) => {
      this.alive = false;
      this.#onExit(status);
    });
  }

  /** Sends a request and waits for its reply. Only one may be under way. */
  async ask(request: HostRequest, timeoutMs: number): Promise<HostReply> {
    const mark = `nxthooks:${Math.random()}:`;
    const line = lineFor(request, mark);
    this.#child.ref();
    this.#writer.write(line).catch(() => {});
    const { promise, resolve } = Promise.withResolvers<HostReply>();
    const timers = [supervise(this.#child, timeoutMs, () => resolve({ timedOut: true }))];
    this.#onExit = ({ code, signal }) => {
      const cause = signal ? `killed by ${signal}` : `exit ${code} before it answered`;
      timers.push(after(PIPE_GRACE_MS, () => resolve({ cause })));
    };
    this.#readReply(mark).then((reply) => reply && resolve(reply), () => {});
    const reply = await promise;
    this.#onExit = () => {};
    for (const cancel of timers) cancel();
    if (!("value" in reply)) {
      killTree(this.#child);
      this.close();
    }
    this.#child.unref();
    return reply;
  }

  /** The reply that follows `mark`, or undefined where the output ends first. */
  async #readReply(mark: string): Promise<HostReply | undefined> {
    const decoder = new TextDecoder();
    let text = "";
    while (true) {
      const { value: chunk } = await this.#reader.read();
      if (!chunk) return;
      text += decoder.decode(chunk, { stream: true });
      const start = text.indexOf(mark);
      text = text.slice(start < 0 ? -mark.length : start);
      const end = start < 0 ? -1 : text.indexOf("\n");
      if ((end < 0 ? text.length : end) > MAX_REPLY_LENGTH) {
        return { cause: "returned more than 1 MiB" };
      }
      if (end < 0) continue;
      const reply = parseJson(text.slice(mark.length, end));
      if (reply === undefined) return { cause: "printed into its own answer" };
      const { value, error } = objectOf(reply);
      return error === undefined ? { value } : { cause: "threw", detail: textOf(error) };
    }
  }

  /** Closes the process's input, after which it ends by itself. */
  close(): void {
    this.alive = false;
    attempt(() => Promise.allSettled([this.#writer.close(), this.#reader.cancel()]));
  }
}
