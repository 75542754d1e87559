// Local git repositories to add collections from.
import assert from "node:assert/strict";
import { bash, type Sandbox } from "../support/sandbox.ts";

export const rule = (name, keys) =>
  `[[hook]]\nname = "${name}"\nevents = ["before_tool"]\n${keys}\n`;

export const command = (command, more = {}) => ({ type: "command", command, ...more });

export const pluginHooks = (...handlers) =>
  JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: handlers }] } });

export class Repository {
  constructor(readonly box: Sandbox, readonly path: string) {}

  static async create(box: Sandbox, name: string, files: Record<string, string>) {
    const repository = new Repository(box, `${box.root}/${name}`);
    Deno.mkdirSync(repository.path, { recursive: true });
    await repository.git("init", "-q", "-b", "main");
    await repository.commit(files);
    return repository;
  }

  async git(...args: string[]) {
    const identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"];
    const { code, stdout, stderr } = await this.box.exec(["git", ...identity, ...args], {
      cwd: this.path,
    });
    assert.equal(code, 0, stderr);
    return stdout.trim();
  }

  write(files: Record<string, string>) {
    for (const [path, text] of Object.entries(files)) {
      this.box.write(`${this.path}/${path}`, text, text.startsWith("#!") ? 0o755 : undefined);
    }
  }

  /** Gives the new commit. */
  async commit(files: Record<string, string> = {}, ...flags: string[]) {
    this.write(files);
    await this.git("add", "-A");
    await this.git("commit", "-q", "--allow-empty", "-m", "change", ...flags);
    return await this.head();
  }

  head() {
    return this.git("rev-parse", "HEAD");
  }
}

let sessions = 0;

/** The reason for which a shell call in `cwd` is stopped, or "". */
export async function reasonIn(box: Sandbox, cwd = box.project, harness = "claude-code") {
  const payload = { ...bash("ls"), cwd, session_id: `session-${sessions++}` };
  return (await box.dispatch("before_tool", payload, { harness })).reason;
}

/** Runs nxthooks, holds it to an exit code, and gives all that it printed. */
export async function run(box: Sandbox, args: string[], { code = 0, cwd = box.project } = {}) {
  const result = await box.run(args, { cwd });
  assert.equal(result.code, code, result.stdout + result.stderr);
  return result.stdout + result.stderr;
}

/** The files of a collection whose one rule blocks with these words. */
export const says = (words) => ({ "hooks.d/guard.toml": rule("guard", `block = "${words}"`) });
