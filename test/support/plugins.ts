// The real shim files in a sandbox, driven by stand-ins for the harnesses that load them.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { chunksOf, readLines } from "../../src/system/lines.ts";
import { type Plugin, pluginFiles } from "../../src/harnesses/shared/plugin_files.ts";
import { attempt, toBytes, toText } from "../../src/system/files.ts";
import { PROGRAM, REPOSITORY, type Sandbox } from "./sandbox.ts";

const HOSTS = `${REPOSITORY}/test/shims/hosts`;
export const POSIX_ONLY = { ignore: Deno.build.os === "windows" };

/** A process that answers each JSON line that it reads with one that it writes. */
export class Conversation {
  readonly process: Deno.ChildProcess;
  /** Complete once the process has ended. */
  readonly stderr: Promise<string>;
  private readonly input;
  private readonly lines: string[] = [];
  private readonly reading: Promise<void>;
  private over = false;

  constructor(box: Sandbox, [program, ...args]: readonly string[]) {
    const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    const place = { cwd: box.project, env: box.env, clearEnv: true };
    this.process = new Deno.Command(program!, { args, ...place, ...pipes }).spawn();
    this.stderr = this.process.stderr.text();
    this.input = this.process.stdin.getWriter();
    const reader = this.process.stdout.getReader({ mode: "byob" });
    const read = async (buffer: Uint8Array) => {
      const { value, done } = await reader.read(new Uint8Array(buffer.length));
      return done ? null : (buffer.set(value), value.length);
    };
    this.reading = readLines(
      chunksOf({ read }),
      Infinity,
      ({ bytes }) => this.lines.push(toText(bytes)),
    )
      .finally(() => {
        this.over = true;
      });
  }

  send(line: unknown) {
    return this.input.write(
      toBytes(`${typeof line === "string" ? line : JSON.stringify(line)}\n`) as Uint8Array<
        ArrayBuffer
      >,
    );
  }

  async next() {
    await until("a line", () => this.lines.length > 0 || this.over);
    if (this.lines.length === 0) assert.fail(`The process ended:\n${await this.stderr}`);
    return JSON.parse(this.lines.shift()!);
  }

  async say(line: unknown) {
    await this.send(line);
    return this.next();
  }

  /** Closes the input, and gives the exit code. */
  async end() {
    await this.input.close().catch(() => {});
    await Promise.all([this.reading, this.stderr]);
    return (await this.process.status).code;
  }

  async [Symbol.asyncDispose]() {
    await this.end();
  }
}

/** Writes a plugin's files, and a program for them that notes each start in `~/children`. */
export function writePlugin(box: Sandbox, plugin: Plugin): void {
  const command = PROGRAM.map((word) => `'${word}'`).join(" ");
  const program = box.write(
    "~/nxthooks",
    `#!/bin/sh\necho $$ >> ~/children\nexec ${command} "$@"\n`,
    0o755,
  );
  for (const [name, text] of Object.entries(pluginFiles(plugin, program, box.home))) {
    box.write(`~/plugin/${name || "index.ts"}`, text);
  }
}

/** Starts a file of test/shims/hosts, which loads the plugin. */
export function startHost(box: Sandbox, plugin: Plugin, host: string): Conversation {
  writePlugin(box, plugin);
  const runtime = host.endsWith(".py")
    ? ["python3", "-B"]
    : [Deno.execPath(), "run", "-A", "--no-config", "--no-lock"];
  return new Conversation(box, [...runtime, `${HOSTS}/${host}`]);
}

export function children(box: Sandbox): number[] {
  return (box.read("~/children") ?? "").split("\n").filter(Boolean).map(Number);
}

export function isRunning(pid: number): boolean {
  // In a container, nobody may collect an orphan that has ended.
  const state = attempt(() => Deno.readTextFileSync(`/proc/${pid}/stat`));
  return state === undefined
    ? attempt(() => (Deno.kill(pid, 0), true)) ?? false
    : !/\) Z /.test(state);
}

export async function until(what: string, condition: () => unknown): Promise<void> {
  for (const deadline = Date.now() + 120_000; !condition(); await sleep(5)) {
    assert.ok(Date.now() < deadline, `Gave up waiting for ${what}`);
  }
}

/** Adds a hook that keeps every envelope of these events, and gives a way to read them. */
export function listen(box: Sandbox, events: string[]) {
  box.hook("listen", { events, script: 'printf "%s\\n" "$(cat)" >> ~/heard', timeout_ms: 60_000 });
  return () =>
    (box.read("~/heard") ?? "").split("\n").filter(Boolean).map((line) => JSON.parse(line));
}

/** Adds a hook that gives this JSON answer. */
export function answering(
  box: Sandbox,
  event: string,
  answer: unknown,
  keys: Record<string, unknown> = {},
): void {
  const script = `cat <<'END'\n${JSON.stringify(answer)}\nEND`;
  box.hook(`answer-${event}`, { events: [event], script, timeout_ms: 60_000, ...keys });
}
