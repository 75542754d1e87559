// Text that an event cannot carry.
import assert from "node:assert/strict";
import { listDirectory } from "../../src/system/files.ts";
import { githubToken } from "../builtins/secrets/fakes.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("a failure as a session ends is announced in the next one, once", async () => {
  using box = new Sandbox();
  box.hook("h", { script: "exit 1", events: ["session_end"] });
  await box.native("session_end");
  const { systemMessage } = (await box.native("session_start", { session_id: "s2" })).answer;
  assert.match(systemMessage, /^\[nxthooks\] 'h' has failed 1 time \(exit 1\)\. Run/);
  assert.equal((await box.native("session_start", { session_id: "s3" })).stdout, "");
});

Deno.test("what waits when a subagent ends reaches the main agent", async () => {
  using box = new Sandbox();
  box.hook("h", { context: "the subagent is done", events: ["subagent_stop"] });
  await box.native("subagent_stop", { agent_id: "a1", agent_type: "helper" });
  assert.match(
    (await box.native("prompt_submit", { prompt: "go" })).stdout,
    /the subagent is done/,
  );
});

Deno.test("a credential in text that waits is masked before it is stored", async () => {
  using box = new Sandbox();
  const token = githubToken();
  box.hook("h", { script: `echo CTX:saw ${token}`, events: ["notification"] });
  await box.native("notification");
  const folder = `${box.machine.folder("state")}/sessions`;
  const stored = listDirectory(folder).map(({ name }) => box.read(`${folder}/${name}`)).join();
  assert(stored.includes("saw ") && !stored.includes(token));
});
