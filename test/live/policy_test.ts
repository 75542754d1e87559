// An administrator's policy. `verify` must fail exactly when the real program goes unguarded.
// Each run sees a scratch folder as /etc, in a mount namespace of its own.
import assert from "node:assert/strict";
import { loadHarness } from "../../src/harnesses/mod.ts";
import { remove } from "../../src/system/files.ts";
import { POLICY_CASES } from "../install/policy_cases.ts";
import { PROGRAM } from "../support/sandbox.ts";
import claudeCode from "./drivers/claude_code.ts";
import codex from "./drivers/codex.ts";
import { Lab, shell } from "./rig/lab.ts";

const WITH_OWN_ETC = ["unshare", "--mount", "sh", "-c", 'mount --bind "$0" /etc && exec "$@"'];

for (const [id, driver] of [["claude-code", claudeCode], ["codex", codex]] as const) {
  Deno.test(`verify knows when a policy stops our hooks in ${id}`, async (test) => {
    const confined = { ...driver };
    await using lab = new Lab((await loadHarness(id))!, confined);
    const { box } = lab;
    const confine = (command) => [...WITH_OWN_ETC, `${box.root}/etc`, ...command];
    confined.headless = (prompt) => confine(driver.headless(prompt));
    const put = (path, value) =>
      box.write(
        path.startsWith("/") ? box.root + path : path,
        typeof value === "string" ? value : JSON.stringify(value),
      );
    const nxthooks = (...args) => box.exec(confine([...PROGRAM, ...args]));
    put("/etc/passwd", `root:x:0:0::${box.home}:/bin/bash\n`);
    await lab.nxthooks(["install", "--approve"]);

    async function assertCalls(expected) {
      const outcome = await lab.turn({ steps: [shell("echo hello")] });
      assert.equal(outcome.heard("before_tool").length, expected, `${outcome}`);
      const { code, stdout } = await nxthooks("verify");
      assert.equal(code, expected > 0 ? 0 : 1, stdout);
    }

    // With another endpoint, such as the scripted model, Claude Code ignores the server's policy.
    const cases = POLICY_CASES[id].filter(({ name }) => name !== "the server's policy");
    for (const { name, files, cause } of cases) {
      const written = Object.entries(files).map(([path, value]) => put(path, value));
      await lab.play(test, name, () => assertCalls(cause ? 0 : 1));
      written.forEach(remove);
    }

    await lab.play(test, "managed hooks only, with ours among them", async () => {
      for (const [path, value] of Object.entries(cases[0].files)) put(path, value);
      const printed = await nxthooks("install", "--print", "--json", "--harnesses", id);
      const [{ managedPath, text }] = JSON.parse(printed.stdout).files;
      put(managedPath, text);
      assert.equal((await nxthooks("install")).code, 0);
      await assertCalls(1);
    });
  });
}
