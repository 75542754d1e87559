import assert from "node:assert/strict";
import { createDecider } from "../../src/dispatch/dispatch.ts";
import { bash, Sandbox } from "../support/sandbox.ts";

function requestFor(box: Sandbox, command: string) {
  const payload = { session_id: "s1", cwd: box.project, ...bash(command) };
  return { harness: "claude-code", event: "before_tool", payload };
}

Deno.test("a decider judges with the chosen hooks, and writes nothing", async () => {
  using box = new Sandbox();
  box.hook("no-deploy", { commands: ["deploy"], block: "Not today." });
  const decide = createDecider(box.machine);

  assert.equal((await decide(requestFor(box, "deploy"))).verdict.reason, "Not today.");
  assert.equal((await decide(requestFor(box, "ls"))).verdict.decision, undefined);
  const unguarded = await decide({ ...requestFor(box, "deploy"), chooseHooks: () => [] });
  assert.equal(unguarded.verdict.decision, undefined);
  assert.deepEqual(box.machine.namesIn(box.home), [".config"]);
});

Deno.test("a decider remembers its sessions, so a notice comes once", async () => {
  using box = new Sandbox();
  box.write(".nxt/hooks.d/a.toml", '[[hook]]\nname = "a"\nevents = ["stop"]\nblock = "no"\n');
  const decide = createDecider(box.machine);

  assert.match((await decide(requestFor(box, "ls"))).verdict.message, /not trusted/);
  assert.equal((await decide(requestFor(box, "ls"))).verdict.message, "");
});
