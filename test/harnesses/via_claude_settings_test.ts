// Cursor and Copilot run Claude Code's stanzas too.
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

Deno.test("a real Claude Code call is Claude Code's, even under Copilot's variables, and reads none of them", async () => {
  using box = new Sandbox();
  const { harness, payloads } = subject("claude-code");
  const machine = { ...box.machine, env: (name: string) => assert.fail(`read ${name}`) };
  for (const payload of Object.values(payloads)) {
    assert.equal(await callerOf("claude-code", payload, machine), harness);
  }
});

Deno.test("every payload that Copilot sends through Claude Code's stanza is known for Copilot's", async () => {
  using box = new Sandbox();
  box.env.COPILOT_PROJECT_DIR = PROJECT;
  for (const payload of Object.values(subject("copilot").payloads)) {
    assert.equal((await callerOf("claude-code", payload, box.machine))?.id, "copilot");
  }
});
