// A throwaway home and project, and the built program run in them with a cleared environment.
import { fileURLToPath } from "node:url";
import { dirname, resolve } from "pathe";
import { readText, realPath, stat, toText } from "../../src/system/files.ts";
import { describeMachine, thisMachine } from "../../src/system/machine.ts";
import { runProcess } from "../../src/system/process.ts";
import { RUN_FLAGS } from "../../src/system/self.ts";

export const REPOSITORY = resolve(fileURLToPath(new URL("../..", import.meta.url)));
export const PROGRAM = [Deno.execPath(), "run", ...RUN_FLAGS, `${REPOSITORY}/dist/bundle/main.js`];

const WINDOWS = Deno.build.os === "windows";
// Nothing else from the user's PATH, where a real harness might be. A version manager's python3
// needs its own home.
const SYSTEM_PATH = WINDOWS ? Deno.env.get("PATH") : "/usr/bin:/bin";
const PYTHON = WINDOWS || stat("/usr/bin/python3") ? undefined : realPython();

function realPython() {
  return toText(
    new Deno.Command("python3", { args: ["-c", "import sys; print(sys.executable)"] }).outputSync()
      .stdout,
  )
    .trim();
}

export interface RunOptions {
  stdin?: string | Uint8Array;
  cwd?: string;
  env?: Record<string, string>;
  timeoutMs?: number;
}

/**
 * Use as `using box = new Sandbox()`. Relative paths start at the project, and `~/` at the home.
 */
export class Sandbox {
  readonly root = realPath(Deno.makeTempDirSync({ prefix: "nxthooks-test-" }));
  readonly home: string;
  readonly project = `${this.root}/project`;
  /** First on PATH. */
  readonly bin = `${this.root}/bin`;
  readonly env: Record<string, string>;

  constructor({ homeName = "home" } = {}) {
    this.home = `${this.root}/${homeName}`;
    for (const folder of [this.home, this.project, this.bin]) Deno.mkdirSync(folder);
    if (PYTHON) Deno.symlinkSync(PYTHON, `${this.bin}/python3`);
    this.env = {
      HOME: this.home,
      PATH: [this.bin, SYSTEM_PATH].join(WINDOWS ? ";" : ":"),
      LANG: "C.UTF-8",
      DENO_DIR: `${this.root}/deno`,
      DENO_NO_UPDATE_CHECK: "1",
      ...(WINDOWS && { USERPROFILE: this.home, SystemRoot: Deno.env.get("SystemRoot")! }),
    };
  }

  get machine() {
    return describeMachine(thisMachine().os, (name) => this.env[name]);
  }

  get hooksDirectory() {
    return `${this.machine.folder("config")}/hooks.d`;
  }

  path(path: string) {
    return resolve(this.project, path.replace(/^~(?=\/|$)/, () => this.home));
  }

  write(path: string, data: string | Uint8Array, mode?: number) {
    const file = this.path(path);
    Deno.mkdirSync(dirname(file), { recursive: true });
    Deno.writeFileSync(file, typeof data === "string" ? new TextEncoder().encode(data) : data, {
      mode,
    });
    return file;
  }

  read(path: string) {
    return readText(this.path(path));
  }

  exists(path: string) {
    return stat(this.path(path)) !== undefined;
  }

  config(toml: string) {
    return this.write(`${this.machine.folder("config")}/config.toml`, toml);
  }

  /**
   * Writes a manifest with one hook, on before_tool unless `events` is given. `script` becomes its
   * source.
   */
  hook(name: string, { script, ...keys }: Record<string, unknown>) {
    const source = script === undefined
      ? {}
      : { source: this.write(`~/scripts/${name}.sh`, `${script}\n`) };
    const lines = Object.entries({ name, events: ["before_tool"], ...source, ...keys })
      .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
    return this.write(`${this.hooksDirectory}/${name}.toml`, `[[hook]]\n${lines.join("")}`);
  }

  async exec(
    command: readonly string[],
    { cwd = this.project, env, timeoutMs = 120_000, stdin }: RunOptions = {},
  ) {
    const ending = await runProcess(command, {
      cwd,
      stdin,
      timeoutMs,
      env: { ...this.env, ...env },
      clearEnv: true,
    });
    return { code: ending.code, stdout: toText(ending.stdout), stderr: toText(ending.stderr) };
  }

  /** Runs `nxthooks ARGS` from the bundle. */
  run(args: readonly string[], options?: RunOptions) {
    return this.exec([...PROGRAM, ...args], options);
  }

  /** Sends a payload with Claude Code's keys, and gives the `--out json` report. */
  async dispatch(
    event: string,
    payload: Record<string, unknown> = {},
    options: DispatchOptions = {},
  ) {
    return JSON.parse((await this.send("json", event, payload, options)).stdout);
  }

  /**
   * The same, giving what the harness would read. `answer` is stdout parsed, or undefined when it
   * is empty.
   */
  async native(
    event: string,
    payload: Record<string, unknown> = {},
    options: DispatchOptions = {},
  ) {
    const reply = await this.send("native", event, payload, options);
    return { ...reply, answer: reply.stdout ? JSON.parse(reply.stdout) : undefined };
  }

  private send(
    out: string,
    event: string,
    payload: Record<string, unknown>,
    options: DispatchOptions,
  ) {
    const { harness = "claude-code", flags = [] } = options;
    const stdin = JSON.stringify({ session_id: "s1", cwd: this.project, ...payload });
    return this.run(["dispatch", "--harness", harness, "--out", out, event, ...flags], {
      stdin,
      ...options,
    });
  }

  [Symbol.dispose]() {
    // A background job may still be writing.
    for (let tries = 5; stat(this.root); tries--) {
      try {
        Deno.removeSync(this.root, { recursive: true });
      } catch (error) {
        if (tries === 0) throw error;
      }
    }
  }
}

interface DispatchOptions extends RunOptions {
  harness?: string;
  flags?: string[];
}

export const bash = (command: string) => ({ tool_name: "Bash", tool_input: { command } });
export const write = (file_path: string, content = "text\n") => ({
  tool_name: "Write",
  tool_input: { file_path, content },
});
