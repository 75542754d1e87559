// One real harness in a throwaway home, with the scripted model and the probe.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { PortableEvent } from "../../../src/core/events.ts";
import type { Harness } from "../../../src/harnesses/harness.ts";
import { loadHarness } from "../../../src/harnesses/mod.ts";
import { attempt, readText, toText } from "../../../src/system/files.ts";
import { runProcess } from "../../../src/system/process.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { type Claim, Claims } from "./claims.ts";
import { type Action, type Driver, loadDriver, type Step } from "./driver.ts";
import { Model, PROMPT } from "./model.ts";
import { Outcome } from "./outcome.ts";
import { type Cue, Probe } from "./probe.ts";
import { pathWith } from "./programs.ts";
import { SELECTION } from "./selection.ts";

const MAX_TURN_MS = 300_000;
const MAX_LINGER_MS = 60_000;

export interface Script {
  readonly cues?: readonly Cue[];
  readonly steps?: readonly Step[];
  readonly subagentSteps?: readonly Step[];
}

export type Scenario = (lab: Lab) => Promise<void>;

export class Lab {
  readonly box = new Sandbox();
  readonly claims: Claims;
  readonly model: Model;
  readonly probe: Probe;
  /** The step of the scenario that is running. */
  private context?: Deno.TestContext;
  private runs = 0;

  static async open(id: string): Promise<Lab> {
    return new Lab((await loadHarness(id))!, await loadDriver(id));
  }

  constructor(readonly harness: Harness, readonly driver: Driver) {
    const { box } = this;
    this.claims = new Claims(harness);
    this.model = new Model(driver, box.project);
    this.probe = new Probe(box, (driver.ownEvents ?? []).map((name) => `${harness.id}:${name}`));
    const temporary = `${box.root}/tmp`;
    Deno.mkdirSync(temporary);
    Object.assign(box.env, {
      PATH: pathWith(driver.headless(PROMPT, box)[0]!, box.bin),
      PWD: box.project,
      SHELL: "/bin/bash",
      TMPDIR: temporary,
    });
    Object.assign(box.env, driver.prepare(box, this.model.url));
  }

  play(parent: Deno.TestContext, name: string, scenario: Scenario): Promise<boolean> {
    return parent.step(name, (context) => {
      this.context = context;
      return scenario(this);
    });
  }

  /** Runs `nxthooks ARGS`, and holds it to an exit code. */
  async nxthooks(args: readonly string[], expected = 0): Promise<string> {
    const { code, stdout, stderr } = await this.box.run(args);
    assert.equal(
      code,
      expected,
      `nxthooks ${args.join(" ")} exited ${code}:\n${(stdout + stderr).slice(-1500)}`,
    );
    return stdout + stderr;
  }

  begin({ cues = [], steps = [], subagentSteps = [] }: Script): void {
    this.probe.reset(cues);
    Object.assign(this.model, {
      requests: [],
      steps: [...steps],
      subagentSteps: [...subagentSteps],
    });
  }

  soFar(shown = ""): Outcome {
    return new Outcome(this.probe.heard(), this.model.requests, shown);
  }

  end(shown: string): Outcome {
    const outcome = this.soFar(shown);
    this.claims.settleFrom(outcome);
    if (SELECTION.keep) {
      this.box.write(
        `${this.box.root}/runs/${++this.runs}-${this.context?.name ?? "turn"}.json`,
        JSON.stringify(outcome),
      );
    }
    return outcome;
  }

  /** One headless turn, which must play every step unless a hook is meant to cut it short. */
  async turn(script: Script, { cutShort = false } = {}): Promise<Outcome> {
    const { box } = this;
    this.begin(script);
    const launch = { cwd: box.project, env: box.env, clearEnv: true, timeoutMs: MAX_TURN_MS };
    const { stdout, stderr, timedOut } = await runProcess(
      this.driver.headless(PROMPT, box),
      launch,
    );
    await this.untilOursHaveEnded();
    const outcome = this.end(toText(stdout) + toText(stderr));
    assert.ok(!timedOut, `The turn did not end.\n${outcome}`);
    const left = this.model.steps.length;
    assert.ok(cutShort || left === 0, `The turn ended with ${left} steps left.\n${outcome}`);
    return outcome;
  }

  /** Some harnesses leave without waiting for the last event's hooks. */
  async untilOursHaveEnded(): Promise<void> {
    const ours = () => processesWith("cmdline", this.box.machine.folder("data"));
    for (const deadline = Date.now() + MAX_LINGER_MS; ours().length > 0; await sleep(100)) {
      assert.ok(Date.now() < deadline, `These outlive the harness: ${JSON.stringify(ours())}`);
    }
  }

  comesHeadless(event: PortableEvent): boolean {
    const { headlessLacks = [], racesWithExit = [] } = this.driver;
    return this.claims.due(event) && ![...headlessLacks, ...racesWithExit].includes(event);
  }

  check(name: string, assertions: () => void | Promise<void>): Promise<boolean> {
    return this.context!.step(name, assertions);
  }

  /** Checks a claim, if the harness's table makes it. */
  async show(
    event: PortableEvent,
    claim: Claim,
    assertions: () => void | Promise<void>,
  ): Promise<void> {
    if (this.claims.due(event, claim) && await this.check(`${event}: ${claim}`, assertions)) {
      this.claims.settle(event, claim);
    }
  }

  assertExists(path: string): void {
    assert.ok(this.box.exists(path), `${path} is missing`);
  }

  assertAbsent(path: string): void {
    assert.ok(!this.box.exists(path), `${path} exists`);
  }

  read(path: string): Action {
    return { kind: "read", path: this.box.path(path) };
  }

  write(path: string, content = "text\n"): Action {
    return { kind: "write", path: this.box.path(path), content };
  }

  edit(path: string, old: string, replacement: string): Action {
    return { kind: "edit", path: this.box.path(path), old, new: replacement };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    // Codex and Cline leave a server running. Only what this lab started has its throwaway home.
    for (const { pid } of processesWith("environ", `\0HOME=${this.box.home}\0`)) {
      attempt(() => Deno.kill(pid, "SIGKILL"));
    }
    await this.model[Symbol.asyncDispose]();
    if (SELECTION.keep) console.log(`Kept ${this.box.root}`);
    else this.box[Symbol.dispose]();
  }
}

function processesWith(
  part: "cmdline" | "environ",
  text: string,
): { pid: number; command: string }[] {
  const read = (pid: number, name: string) => attempt(() => readText(`/proc/${pid}/${name}`)) ?? "";
  return [...Deno.readDirSync("/proc")]
    .map(({ name }) => Number(name))
    .filter((pid) => pid > 0 && `\0${read(pid, part)}`.includes(text))
    .map((pid) => ({ pid, command: read(pid, "cmdline") }));
}

export const shell = (command: string): Action => ({ kind: "shell", command });
export const say = (text: string): Step => ({ kind: "say", text });
