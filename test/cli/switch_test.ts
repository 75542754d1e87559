import assert from "node:assert/strict";
import { bash, Sandbox } from "../support/sandbox.ts";

const GUARD = '[[hook]]\nname = "guard"\nevents = "before_tool"\nblock = "no"\n';

Deno.test("a project's hook is switched off for that project only", async () => {
  using box = new Sandbox();
  const [api, web] = [box.path("api.v2"), box.path("web")];
  for (const cwd of [api, web]) {
    box.write(`${cwd}/.nxt/hooks.d/guard.toml`, GUARD);
    await box.run(["trust", "--yes"], { cwd });
  }
  const verdicts = () =>
    Array.fromAsync([api, web], async (cwd) => {
      return (await box.dispatch("before_tool", { ...bash("ls"), cwd, session_id: cwd })).verdict;
    });

  assert.match((await box.run(["disable", "guard"], { cwd: api })).stdout, /for .*api\.v2, in/);
  assert.deepEqual(await verdicts(), ["allow", "block"]);
  await box.run(["enable", "guard"], { cwd: api });
  assert.equal(box.read(`${box.machine.folder("config")}/config.toml`), "");

  box.config("[hooks.guard]\nenabled = false\n");
  assert.equal((await box.run(["enable", "guard"], { cwd: api })).code, 0);
  assert.deepEqual(await verdicts(), ["block", "block"]);
});
