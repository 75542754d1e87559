// Keeps one `nxthooks serve` child and exchanges JSON lines with it. `nxthooks install` writes this
// file.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import process from "node:process";

const PROGRAM = "@PROGRAM@";
/** How long a child may take to pick up a request before another is tried. */
const PICKUP_MS = 5_000;
/** A child at work reports every second, unless one long step holds it up. */
const SILENCE_MS = 30_000;
/** The harness itself may have been suspended, with the answer waiting in the pipe. */
const LAST_LOOK_MS = 100;
/** What the program exits with when the version that it starts is gone. */
const NOT_FOUND = 127;

export interface Answer {
  block?: string;
  ask?: string;
  approve?: true;
  args?: Record<string, unknown>;
  output?: string;
  context?: string;
  message?: string;
  halt?: string;
}

interface Line {
  id?: number;
  answer?: Answer;
  guarded?: boolean;
  error?: string;
  retired?: true;
}

/** How one try ended. Without `pickedUp` no hook has run, so the request may be sent again. */
interface Attempt extends Line {
  pickedUp?: boolean;
  missing?: boolean;
}

class Child {
  /** It takes no more requests. */
  retired = false;
  #hung = false;
  #lastId = 0;
  readonly #waiting = new Map<number, (line: Attempt) => void>();
  readonly #process;

  constructor(program: string, harness: string) {
    const args = ["serve", "--harness", harness];
    // Only a shell can start a .cmd file. Elsewhere a process group of its own keeps Ctrl+C from
    // the child.
    const shell = process.platform === "win32";
    const command = shell ? [program, ...args].map((word) => `"${word}"`).join(" ") : program;
    const child = spawn(command, shell ? [] : args, {
      cwd: homedir(),
      stdio: ["pipe", "pipe", "ignore"],
      detached: !shell,
      windowsHide: true,
      shell,
    });
    this.#process = child;
    child.on("error", (error) => this.#ended({ error: error.message }));
    child.on(
      "close",
      (code, signal) =>
        this.#ended({
          error: `it ended with ${signal ?? `exit ${code}`}`,
          missing: code === NOT_FOUND,
        }),
    );
    child.stdin.on("error", () => {});
    let unfinished = "";
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      const lines = text.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      for (const line of lines) this.#receive(line);
    });
    // Only the timer of a request in flight keeps the harness alive. Bun's stdin has no unref.
    for (const handle of [child, child.stdin, child.stdout]) {
      (handle as { unref?(): void }).unref?.();
    }
  }

  send(request: { event: string; waitMs: number }, pickupMs: number): Promise<Attempt> {
    const id = ++this.#lastId;
    const until = performance.now() + request.waitMs;
    this.#process.stdin.write(`${JSON.stringify({ id, ...request })}\n`);
    return new Promise((resolve) => {
      const attempt: Attempt = {};
      const finish = (line: Attempt): void => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        if (this.#hung && this.#waiting.size === 0) this.#kill();
        resolve({ ...attempt, ...line });
      };
      const giveUp = (): void => {
        this.retired = true;
        this.#hung = true;
        finish({ error: "it stopped answering" });
      };
      const lookOnceMore = (): void => {
        timer = setTimeout(giveUp, LAST_LOOK_MS);
      };
      const expectWithin = (ms: number): ReturnType<typeof setTimeout> =>
        setTimeout(lookOnceMore, Math.max(0, Math.min(ms, until - performance.now())));
      let timer = expectWithin(pickupMs);
      this.#waiting.set(id, (line) => {
        if (line.answer || line.error || line.retired) return finish(line);
        Object.assign(attempt, line, { pickedUp: true });
        clearTimeout(timer);
        timer = expectWithin(SILENCE_MS);
      });
    });
  }

  #receive(text: string): void {
    try {
      const line: Line = JSON.parse(text);
      if (line.retired) this.retired = true;
      this.#waiting.get(line.id ?? 0)?.(line);
    } catch {
      // Not a line of the protocol. A request that it was meant for runs out of time.
    }
  }

  #ended(ending: Attempt): void {
    this.retired = true;
    for (const deliver of this.#waiting.values()) deliver(ending);
  }

  #kill(): void {
    const { pid, exitCode, signalCode } = this.#process;
    if (pid === undefined || exitCode !== null || signalCode !== null) return;
    if (process.platform !== "win32") this.#process.kill("SIGKILL");
    else {spawn("taskkill", ["/pid", `${pid}`, "/t", "/f"], { stdio: "ignore" }).on(
        "error",
        () => {},
      );}
  }
}

export class Client {
  #child: Child | undefined;
  #saidMissing = false;
  /**
   * Events on which a fail-closed hook has run. They stand in when no child lives to say what
   * applies.
   */
  readonly #guarded = new Set<string>();
  readonly #harness: string;
  readonly #program = PROGRAM.replace(/^~/, () => homedir());

  constructor(harness: string) {
    this.#harness = harness;
  }

  /** Never rejects. */
  async ask(event: string, payload: object, preflight?: true): Promise<Answer> {
    const chosen = Number(process.env.NXTHOOKS_DISPATCH_TIMEOUT_MS);
    const request = { event, waitMs: chosen > 0 ? chosen : 600_000, preflight, payload };
    let attempt = await this.#try(request, PICKUP_MS);
    if (!attempt.answer && !attempt.pickedUp) attempt = await this.#try(request, SILENCE_MS);
    if (attempt.guarded) this.#guarded.add(event);
    const said = this.#saidMissing;
    this.#saidMissing = !attempt.answer && !attempt.pickedUp &&
      (attempt.missing || !existsSync(this.#program));
    if (attempt.answer) return attempt.answer;
    if (this.#saidMissing) {
      return said ? {} : {
        message: "[nxthooks] No hook is running: the runtime is missing. Run `nxthooks install`.",
      };
    }
    const fault = `[nxthooks] The dispatcher gave no verdict on ${event}: ${
      attempt.error ?? "it was replaced"
    }.`;
    return attempt.guarded ?? this.#guarded.has(event)
      ? { block: `${fault} A fail-closed hook applies, so this is blocked.` }
      : { message: `${fault} Its hooks were skipped.` };
  }

  async #try(request: { event: string; waitMs: number }, pickupMs: number): Promise<Attempt> {
    try {
      if (!this.#child || this.#child.retired) {
        this.#child = new Child(this.#program, this.#harness);
      }
      return await this.#child.send(request, pickupMs);
    } catch (error) {
      return { error: String(error) };
    }
  }
}

/** One value for the whole process: a harness may load its plugins more than once. */
export function shared<T>(name: string, create: () => T): T {
  const values = globalThis as unknown as Record<symbol, T>;
  const key = Symbol.for(`nxthooks.1.${name}`);
  values[key] ??= create();
  return values[key];
}

/** A result's blocks with new text in place of the old. Images and sound stay. */
export function withText(
  blocks: Record<string, unknown>[],
  text: string,
): Record<string, unknown>[] {
  return [
    { type: "text", text },
    ...blocks.filter(({ type }) => type === "image" || type === "audio"),
  ];
}

/**
 * Harnesses run a tool with the object that they showed us, so new arguments must go into that
 * object.
 */
export function overwrite(target: Record<string, unknown>, values: Record<string, unknown>): void {
  for (const key of Object.keys(target)) delete target[key];
  Object.assign(target, values);
}
