// A project in which an agent works: each call is recorded, in this process, and then really runs.
import assert from "node:assert/strict";
import { runMaintenance } from "../../../src/builtins/snapshots/background.ts";
import {
  findSnapshot,
  findTurn,
  openCatalog,
  worthListing,
} from "../../../src/builtins/snapshots/catalog.ts";
import declaration from "../../../src/builtins/snapshots/declaration.ts";
import { History } from "../../../src/builtins/snapshots/history.ts";
import { run } from "../../../src/builtins/snapshots/mod.ts";
import { isEmpty, planUndo } from "../../../src/builtins/snapshots/plan.ts";
import { carryOut } from "../../../src/builtins/snapshots/restore.ts";
import { isAfterTool } from "../../../src/core/events.ts";
import { decodeCommon } from "../../../src/harnesses/shared/common.ts";
import { analyseCall } from "../../../src/shell/analyse.ts";
import { attempt, listDirectory } from "../../../src/system/files.ts";
import { observe } from "../../../src/workspace/changes/observe.ts";
import { locateStore } from "../../../src/workspace/changes/store.ts";
import { Repositories } from "../../../src/workspace/repositories.ts";
import { bash, PROGRAM, Sandbox, write } from "../../support/sandbox.ts";

export const posixTest = (name, fn, { ignore = false } = {}) =>
  Deno.test({
    name,
    fn,
    ignore: ignore || Deno.build.os === "windows",
    sanitizeOps: false,
    sanitizeResources: false,
  });

/** Root may read and write anything, so there the test runs again as a user who may not. */
export function unprivilegedTest({ filename }, name, fn) {
  const asUser = async () => {
    const test = [Deno.execPath(), "test", "-A", "--no-check", "--filter", name, filename];
    const args = ["--user", "--map-user=1000", "--map-group=1000", ...test];
    const { success, stdout } = await new Deno.Command("unshare", { args }).output();
    const report = new TextDecoder().decode(stdout);
    assert.ok(success && / 1 passed/.test(report), report);
  };
  const isRoot = Deno.uid() === 0;
  posixTest(name, isRoot ? asUser : fn, { ignore: isRoot && !canUnshare("--map-user=1000") });
}

export function canUnshare(...flags) {
  return attempt(() =>
    new Deno.Command("unshare", { args: [...flags, "true"] }).outputSync().success
  );
}

export const DAY_MS = 24 * 3600_000;

export class Workshop extends Sandbox {
  settings = declaration.settings.parse({ wait_ms: 50_000 });
  calls = 0;
  /** How far the snapshots' clock is ahead of the disk's. */
  clockAhead = 0;
  now = () => Date.now() + this.clockAhead;
  /** The background's work, which waits for `runJobs`. */
  jobs = [];
  /** The texts that the user has heard. */
  notices = [];

  constructor() {
    super();
    this.write("~/.gitconfig", GIT_CONFIG);
  }

  store() {
    return locateStore(this.project, this);
  }

  async runJobs() {
    for (const job of this.jobs.splice(0)) {
      await runMaintenance(job, { machine: this.machine, now: this.now });
    }
  }

  /** Makes a file look as if it were written so much later. */
  postdate(path, ms) {
    const time = new Date(Date.now() + ms);
    Deno.utimeSync(this.path(path), time, time);
  }

  /** What a person types, with no hook. */
  sh(script) {
    const options = { args: ["-ec", script], cwd: this.project, env: this.env, clearEnv: true };
    const { code, stdout, stderr } = new Deno.Command("/bin/sh", options).outputSync();
    assert.equal(code, 0, new TextDecoder().decode(stderr));
    return new TextDecoder().decode(stdout);
  }

  /** Gives the call, with what it changed. */
  async fire(event, payload = {}, { session = "s1", dry = false, harness = "test" } = {}) {
    const { machine, project, settings, now } = this;
    const sent = { session_id: session, cwd: project, ...payload };
    let call = decodeCommon(sent, { event, machine, tools: {} });
    call = {
      ...call,
      tool: call.tool && await analyseCall(call.tool, { ...machine, cwd: call.cwd }),
    };
    call = { ...call, repositories: new Repositories(machine).of(call, project) };
    const startJob = (job) => this.jobs.push(job);
    const host = { machine, project, settings, dry, harness, timeoutMs: 0, now, startJob };
    if (isAfterTool(event) || event === "stop") call = { ...call, ...await observe(call, host) };
    const { failure, notices = [] } = await run(call, host);
    assert.equal(failure, undefined);
    this.notices.push(...notices.map(({ text }) => text));
    return call;
  }

  /** Announces a call, and gives the function that reports its end. */
  async begin(payload, { ids = true, ...options } = {}) {
    const call = { ...payload, tool_use_id: ids ? `call-${++this.calls}` : undefined };
    await this.fire("before_tool", call, options);
    return () => this.fire("after_tool", call, options);
  }

  async agentRuns(command, options) {
    const end = await this.begin(bash(command), options);
    this.sh(command);
    return await end();
  }

  /** The call names only a script, so nothing but the disk tells what it does. */
  agentRunsScript(text, options) {
    this.write(`${this.bin}/task`, `#!/bin/sh -e\n${text}\n`, 0o755);
    return this.agentRuns("task", options);
  }

  async agentWrites(path, content, options) {
    const end = await this.begin(write(this.path(path), content), options);
    this.write(path, content);
    return await end();
  }

  async plan({ id, paths, session, turn } = {}) {
    const history = new History(this.store());
    const catalog = await openCatalog({ history }, session);
    const snapshot = id && findSnapshot(catalog, id);
    const calls = turn && findTurn(catalog).calls;
    const { plan } = await planUndo(history, {
      snapshot,
      paths,
      turn: calls,
      among: catalog.steps,
    });
    return { plan, apply: async () => (await carryOut(plan)).id };
  }

  /** Undefined when there is nothing to undo. */
  async undo(request) {
    const { plan, apply } = await this.plan(request);
    if (!plan || isEmpty(plan)) return undefined;
    const left = [
      ...plan.left.map(({ key, reason }) => [key, reason]),
      ...plan.git.left.map(({ kind, name, reason }) => [kind === "ref" ? name : kind, reason]),
    ];
    return { id: await apply(), left: Object.fromEntries(left) };
  }

  /** Runs the real `undo`, and kills it. Gives the undo's id if it ended before that. */
  async killedUndo(killAt, flags = []) {
    const preload = ["--preload", `${import.meta.dirname}/kill_at.js`];
    const command = [...PROGRAM.toSpliced(-1, 0, ...preload), "undo", "--yes", "--json", ...flags];
    const { code, stdout, stderr } = await this.exec(command, { env: { KILL_AT: `${killAt}` } });
    assert.ok(code === 0 || code === 137, stdout + stderr);
    return code === 0 ? JSON.parse(stdout).undo : undefined;
  }

  /** Newest first. */
  async listed() {
    const catalog = await openCatalog({ history: new History(this.store()) });
    return (await Array.fromAsync(worthListing(catalog))).map(({ snapshot, changes }) => ({
      ...(snapshot.start ?? snapshot),
      changed: changes.map(({ key }) => key),
    }));
  }

  /** HEAD, refs, the stash and the index of a work tree, as git prints them. */
  gitState(tree = ".") {
    return this.sh(`cd '${tree}'; git symbolic-ref -q HEAD || git rev-parse HEAD
      git for-each-ref refs/heads refs/tags; git stash list --format='%H %gs'; git ls-files -sv`);
  }

  /** Every file, link and folder, with its bytes and mode. */
  tree(folder = this.project, { withGit = true } = {}) {
    return Object.fromEntries(
      listDirectory(folder).filter(({ name, isDirectory }) =>
        withGit || name !== ".git" || !isDirectory
      ).map(({ name }) => {
        const path = `${folder}/${name}`;
        const { isDirectory, isSymlink, mode } = Deno.lstatSync(path);
        const content = isDirectory
          ? this.tree(path, { withGit })
          : isSymlink
          ? Deno.readLinkSync(path)
          : Deno.readFileSync(path);
        return [name, { mode, content }];
      }),
    );
  }

  /** Enough files that they go into a git index, rather than being listed in each snapshot. */
  fill(folder = "bulk", count = 260) {
    for (let at = 0; at < count; at++) {
      this.write(`${folder}/${at % 10}/f${at}.txt`, `file ${at}\n`);
    }
  }
}

const GIT_CONFIG = `[user]
name = t
email = t@example.com
[init]
defaultBranch = main
[protocol "file"]
allow = always
`;

export const COMMIT = "git -c user.name=t -c user.email=t@example.com commit -qm files";
