// A throwaway home, and the lifecycle run in this process. A shell script stands in for the 90 MB
// program.
import assert from "node:assert/strict";
import { VERSION } from "../../src/core/version.ts";
import { readInstallation } from "../../src/install/installation.ts";
import { install, uninstall } from "../../src/install/lifecycle.ts";
import { printFiles } from "../../src/install/print.ts";
import { verify } from "../../src/install/verify.ts";
import { listDirectory, lstat } from "../../src/system/files.ts";
import { Sandbox } from "../support/sandbox.ts";

export function posixTest(name, body) {
  Deno.test({ name, ignore: Deno.build.os === "windows", fn: body });
}

/**
 * One harness for each kind of wiring: the file of theirs that shows it is there, and what we
 * write.
 */
export const KINDS = [
  { id: "claude-code", sign: "~/.claude.json", path: "~/.claude/settings.json", shared: true },
  { id: "codex", sign: "~/.codex/auth.json", path: "~/.codex/hooks.json", shared: true },
  {
    id: "gemini",
    sign: "~/.gemini/installation_id",
    path: "~/.gemini/settings.json",
    shared: true,
  },
  {
    id: "pool",
    sign: "~/.config/poolside/credentials.json",
    path: "~/.config/poolside/settings.yaml",
    shared: true,
  },
  {
    id: "copilot",
    sign: "~/.copilot/config.json",
    path: "~/.copilot/hooks/nxthooks.json",
    shared: true,
  },
  { id: "nova", sign: "~/.compass/state.json", path: "~/.compass/hooks/PreToolUse/nxthooks.yaml" },
  {
    id: "opencode",
    sign: "~/.config/opencode/opencode.json",
    path: "~/.config/opencode/plugins/nxthooks.ts",
  },
  { id: "pi", sign: "~/.pi/agent/auth.json", path: "~/.pi/agent/extensions/nxthooks/index.ts" },
  { id: "hermes", sign: "~/.hermes/state.db", path: "~/.hermes/plugins/nxthooks/__init__.py" },
];

export class Home extends Sandbox {
  /** An administrator's policy is looked for below `system`, never in the real /etc. */
  readonly system = `${this.root}/system`;

  override get machine() {
    return { ...super.machine, systemRoot: this.system };
  }

  get runtimeRoot() {
    return this.machine.folder("data");
  }

  /** Makes harnesses present. */
  with(...ids) {
    for (const id of ids) this.write(KINDS.find((kind) => kind.id === id).sign, "{}\n");
    if (ids.includes("nova")) this.write(`${this.bin}/nova`, "", 0o755);
    return this;
  }

  withEveryKind() {
    return this.with(...KINDS.map(({ id }) => id));
  }

  /** By default it prints its version and its arguments. */
  program(version = VERSION, script = `echo "${version} $*"`) {
    const text = `#!/bin/sh\n[ "$1" = --version ] && exit 0\n${script}\n`;
    return { version, executable: this.write(`${this.root}/program-${version}`, text, 0o755) };
  }

  install(options = {}) {
    return install(this.machine, {
      approve: true,
      program: options.program ?? this.program(),
      ...options,
    });
  }

  async print(options = {}) {
    return (await printFiles(await readInstallation(this.machine), options)).files;
  }

  uninstall(options = {}) {
    return uninstall(this.machine, { purgeConfig: true, ...options });
  }

  async verify(options = {}) {
    return verify(await readInstallation(this.machine, options.project), {
      program: options.program ?? this.program(),
      ...options,
    });
  }

  /** What `verify` holds against this home, one line for each gap. */
  async gaps() {
    return gapsIn(await this.verify());
  }

  async assertSound() {
    assert.equal(await this.gaps(), "");
  }

  json(path) {
    return JSON.parse(this.read(path));
  }

  editJson(path, change) {
    const value = this.json(path);
    this.write(path, JSON.stringify(change(value) ?? value, null, 2));
  }

  /** The command that a harness has for an event, as `verify` found it. */
  async stanza(id, event = "before_tool") {
    const { slots } = (await this.verify()).harnesses.find(({ local }) => local.harness.id === id);
    const { state, stanza } = slots.find((slot) => slot.stanza.event === event);
    assert.equal(state, "intact");
    return stanza.command;
  }

  shell(command, options = {}) {
    return this.exec(["/bin/sh", "-c", command], { stdin: "{}", ...options });
  }

  /** Every path below a folder, with its mode and its bytes. */
  tree(folder = this.home) {
    const entries = {};
    const walk = (path) => {
      const { isDirectory, isSymlink, mode } = lstat(path);
      const content = isSymlink
        ? Deno.readLinkSync(path)
        : isDirectory
        ? "folder"
        : Deno.readTextFileSync(path);
      entries[path.slice(folder.length)] = `${mode.toString(8)} ${content}`;
      if (isDirectory) listDirectory(path).forEach(({ name }) => walk(`${path}/${name}`));
    };
    walk(folder);
    return entries;
  }
}

export function gapsIn({ findings }) {
  return findings.filter(({ level }) => level === "gap").map(lineOf).join("\n");
}

export function linesIn({ findings }) {
  return findings.map(lineOf).join("\n");
}

function lineOf({ subject, message, fix }) {
  return `${subject}: ${message}${fix ? ` -> ${fix}` : ""}`;
}

export const theirGroup = (command) => ({ matcher: "Bash", hooks: [{ type: "command", command }] });
