// Some harnesses run the entries that we made for another too.
import assert from "node:assert/strict";
import { dispatch } from "../../src/dispatch/dispatch.ts";
import { callerOf } from "../../src/harnesses/mod.ts";
import { subject } from "../support/harnesses/mod.ts";
import { type Json, PROJECT } from "../support/harnesses/model.ts";
import { Sandbox } from "../support/sandbox.ts";

const ENTRY = { command: "NXT=hooks/1/0123456789ab dispatch" };
const wired = (hooks: object = {}, top: object = {}) =>
  JSON.stringify({ version: 1, hooks: { preToolUse: [ENTRY], ...hooks }, ...top });

const BORROWERS = [
  { id: "cursor", file: "~/.cursor/hooks.json", fixture: "preToolUse-Shell", env: {} },
  {
    id: "copilot",
    file: "~/.copilot/hooks/nxthooks.json",
    fixture: "borrowed-PreToolUse-Bash",
    env: { COPILOT_PROJECT_DIR: PROJECT },
  },
];

for (const { id, file, fixture, env } of BORROWERS) {
  const { model, payloads } = subject(id);

  /** The stanzas through which a guard blocked the call, as the real caller reads the answers. */
  const blockedThrough = async (ownFile: string | undefined, stanzas: string[]) => {
    using box = new Sandbox();
    Object.assign(box.env, env);
    box.hook("guard", { matchers: ["Bash"], block: "Not here." });
    if (ownFile !== undefined) box.write(file, ownFile);
    const blocked = [];
    for (const harness of stanzas) {
      const payload: Json = payloads[fixture];
      const { reply } = await dispatch({ harness, event: "before_tool", payload }, box.machine);
      const effect = model.read(reply, "before_tool", payload);
      if (effect.block?.includes("Not here.")) blocked.push(harness);
      else assert.deepEqual(effect, {});
    }
    return blocked;
  };

  Deno.test(`${id}: wired only into Claude Code, it is answered in its own format`, async () => {
    assert.deepEqual(await blockedThrough(undefined, ["claude-code"]), ["claude-code"]);
  });

  Deno.test(`${id}: wired into both, a hook runs once`, async () => {
    assert.deepEqual(await blockedThrough(wired(), ["claude-code", id]), [id]);
  });

  Deno.test(`${id}: where its own stanza may not run, Claude Code's still guards`, async () => {
    for (
      const ownFile of [
        `${wired()},`,
        wired({ preToolUse: [{ command: "theirs" }], stop: [ENTRY] }),
        wired({ preToolUse: [{ ...ENTRY, matcher: "Read" }] }),
        wired({}, { version: undefined }),
        id === "cursor" ? wired({ preToolUs: [] }) : wired({}, { disableAllHooks: true }),
      ]
    ) {
      assert.deepEqual(await blockedThrough(ownFile, ["claude-code"]), ["claude-code"], ownFile);
    }
  });
}

Deno.test("a real Claude Code call is Claude Code's, whatever variables are set", async () => {
  using box = new Sandbox();
  const { harness, payloads } = subject("claude-code");
  const machine = { ...box.machine, env: (name: string) => assert.fail(`read ${name}`) };
  for (const payload of Object.values(payloads)) {
    assert.equal(await callerOf("claude-code", payload, machine), harness);
  }
});

Deno.test("each payload of Copilot's is recognised through Claude Code's stanza", async () => {
  using box = new Sandbox();
  box.env.COPILOT_PROJECT_DIR = PROJECT;
  for (const payload of Object.values(subject("copilot").payloads)) {
    assert.equal((await callerOf("claude-code", payload, box.machine))?.id, "copilot");
  }
});

/**
 * Each entry that blocks a shell call, with the caller that its hook saw, as the guest reads it.
 */
async function blockers(box: Sandbox, id: string, entries: string[]): Promise<string[]> {
  const { model } = subject(id);
  const payload = id === "copilot"
    ? subject(id).payloads["borrowed-PreToolUse-Bash"]
    : model.shell("ls");
  const found = [];
  for (const harness of entries) {
    const { reply } = await dispatch({ harness, event: "before_tool", payload }, box.machine);
    const { block } = model.read(reply, "before_tool", payload);
    if (block) found.push(`${harness}: ${block.match(/from-(\S+)/)?.[1]}`);
  }
  return found;
}

function boxWithGuard(): Sandbox {
  const box = new Sandbox();
  const script = `grep -o '"harness":"[a-z-]*' | sed 's/.*"/from-/' >&2; exit 2`;
  box.hook("guard", { matchers: ["Bash"], script, timeout_ms: 60_000 });
  return box;
}

const COPILOT_FILE = "~/.copilot/hooks/nxthooks.json";
const VSCODE_FILE = "~/.copilot/hooks/nxthooks-vscode.json";
const OWN_ENTRY = JSON.stringify({ hooks: { PreToolUse: [ENTRY] } });

Deno.test("grok: one entry counts, and Claude Code's does where ours is switched off", async () => {
  using box = boxWithGuard();
  assert.deepEqual(await blockers(box, "grok", ["claude-code"]), ["claude-code: grok"]);
  box.write("~/.grok/hooks/nxthooks.json", OWN_ENTRY);
  assert.deepEqual(await blockers(box, "grok", ["claude-code", "cursor", "grok"]), ["grok: grok"]);
  box.write("~/.grok/disabled-hooks", "global/nxthooks:pre_tool_use[0].hooks[0]\n");
  assert.deepEqual(await blockers(box, "grok", ["claude-code"]), ["claude-code: grok"]);
});

Deno.test("vscode: of the three entries that it runs, the first that is wired counts", async () => {
  using box = boxWithGuard();
  const through = (...entries: string[]) => blockers(box, "vscode", entries);
  assert.deepEqual(await through("claude-code"), ["claude-code: vscode"]);
  box.write(COPILOT_FILE, wired());
  assert.deepEqual(await through("claude-code", "copilot"), ["copilot: vscode"]);
  box.write(VSCODE_FILE, OWN_ENTRY);
  assert.deepEqual(await through("claude-code", "copilot", "vscode"), ["vscode: vscode"]);
  const off = '{ "chat.hookFilesLocations": { "~/.copilot/hooks": false } }';
  box.write(`~/.config/Code/User/settings.json`, off);
  if (box.machine.os !== "linux") return;
  assert.deepEqual(await through("claude-code"), ["claude-code: vscode"]);
});

Deno.test("copilot: VS Code's entry counts only while its own is missing", async () => {
  using box = boxWithGuard();
  box.env.COPILOT_PROJECT_DIR = PROJECT;
  const through = (...entries: string[]) => blockers(box, "copilot", entries);
  box.write(VSCODE_FILE, OWN_ENTRY);
  assert.deepEqual(await through("claude-code", "vscode"), ["vscode: copilot"]);
  box.write(COPILOT_FILE, wired());
  assert.deepEqual(await through("claude-code", "vscode", "copilot"), ["copilot: copilot"]);
});

Deno.test("a stranger that sends a timestamp is not taken for VS Code", async () => {
  using box = new Sandbox();
  const payload = subject("vscode").model.shell("ls");
  for (const keys of [{ tool_name: "exec" }, { tool_name: "Bash" }, { agent_version: "1" }]) {
    const caller = await callerOf("claude-code", { ...payload, ...keys }, box.machine);
    assert.equal(caller?.id, "claude-code", JSON.stringify(keys));
  }
});
