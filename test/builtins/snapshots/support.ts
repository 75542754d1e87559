// A project in which an agent works: each call goes through the hook, in this process, and then really runs.
import assert from "node:assert/strict";
import {
  findSnapshot,
  openCatalog,
  worthListing,
} from "../../../src/builtins/snapshots/catalog.ts";
import declaration from "../../../src/builtins/snapshots/declaration.ts";
import { run } from "../../../src/builtins/snapshots/mod.ts";
import { planUndo } from "../../../src/builtins/snapshots/plan.ts";
import { carryOut } from "../../../src/builtins/snapshots/restore.ts";
import { locateStore } from "../../../src/workspace/changes/store.ts";
import { decodeCommon } from "../../../src/harnesses/shared/common.ts";
import { analyseCall } from "../../../src/shell/analyse.ts";
import { listDirectory } from "../../../src/system/files.ts";
import { bash, Sandbox, write } from "../../support/sandbox.ts";

export const posixTest = (name, fn, { ignore = false } = {}) =>
  Deno.test({
    name,
    fn,
    ignore: ignore || Deno.build.os === "windows",
    sanitizeOps: false,
    sanitizeResources: false,
  });

export const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

export class Workshop extends Sandbox {
  settings = declaration.settings.parse({ wait_ms: 50_000 });
  calls = 0;

  store() {
    return locateStore(this.project, this.machine, this.settings);
  }

  /** What a person types, with no hook. */
  sh(script) {
    const options = { args: ["-ec", script], cwd: this.project, env: this.env, clearEnv: true };
    const { code, stdout, stderr } = new Deno.Command("/bin/sh", options).outputSync();
    assert.equal(code, 0, new TextDecoder().decode(stderr));
    return new TextDecoder().decode(stdout);
  }

  async fire(event, payload = {}, { session = "s1", dry = false } = {}) {
    const { machine, project, settings } = this;
    const decoded = decodeCommon({ session_id: session, cwd: project, ...payload }, {
      event,
      machine,
      tools: {},
    });
    const tool = decoded.tool && await analyseCall(decoded.tool, { ...machine, cwd: decoded.cwd });
    const answer = await run({ ...decoded, tool }, {
      machine,
      project,
      settings,
      dry,
      harness: "test",
      can: [],
      timeoutMs: 0,
    });
    assert.equal(answer.failure, undefined);
    return answer;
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
    await end();
  }

  async agentWrites(path, content, options) {
    const end = await this.begin(write(this.path(path), content), options);
    this.write(path, content);
    await end();
  }

  /** Moves all that has happened into the past. */
  backdate(ms) {
    const log = `${this.store().folder}/log.jsonl`;
    this.write(log, this.read(log).replace(/"time":(\d+)/g, (_, time) => `"time":${time - ms}`));
  }

  async plan({ id, paths, session } = {}) {
    const catalog = await openCatalog(this.store(), session);
    const snapshot = id && findSnapshot(catalog, id);
    const plan = await planUndo(catalog.history, { snapshot, paths, among: catalog.steps });
    return { plan, apply: () => carryOut(catalog.history, plan) };
  }

  /** Undefined when there is nothing to undo. */
  async undo(request) {
    const { plan, apply } = await this.plan(request);
    return plan &&
      {
        id: await apply(),
        left: Object.fromEntries(plan.left.map(({ key, reason }) => [key, reason])),
      };
  }

  /** Newest first. */
  async listed() {
    const rows = await Array.fromAsync(worthListing(await openCatalog(this.store())));
    return rows.map(([step, changes]) => ({
      ...(step.start ?? step),
      changed: changes.map(({ key }) => key),
    }));
  }

  /** Every file, link and folder, with its bytes and mode. */
  tree(folder = this.project) {
    return Object.fromEntries(
      listDirectory(folder).map(({ name }) => {
        const path = `${folder}/${name}`;
        const { isDirectory, isSymlink, mode } = Deno.lstatSync(path);
        const content = isDirectory
          ? this.tree(path)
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

export const COMMIT = "git -c user.name=t -c user.email=t@example.com commit -qm files";
