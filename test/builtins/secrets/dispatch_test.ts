// The two built-ins as a harness meets them, through the built program.
import assert from "node:assert/strict";
import { bash, Sandbox, write } from "../../support/sandbox.ts";
import { githubToken } from "./fakes.ts";
import { filesHolding } from "./hook.ts";

Deno.test("a refused secret is in no answer and no file of ours", async () => {
  using box = new Sandbox();
  const token = githubToken();
  const edits = [{ old_string: "a", new_string: "b" }, { old_string: "c", new_string: token }];
  const batch = { tool_name: "MultiEdit", tool_input: { file_path: "a.txt", edits } };
  for (const call of [write("a.txt", token), bash(`echo ${token} > a.txt`), batch]) {
    const { stdout, stderr } = await box.native("before_tool", call);
    assert.match(stdout + stderr, /GitHub personal access token/);
    assert.ok(!(stdout + stderr).includes(token));
  }
  assert.notDeepEqual(filesHolding("secret-scan", box.machine.folder("state")), []);
  assert.deepEqual(filesHolding(token, box.home), []);
});

Deno.test("Claude Code is given masked output, and [secrets] can switch that off", async () => {
  using box = new Sandbox();
  const payload = { ...bash("env"), tool_response: { stdout: `A=${githubToken()}`, stderr: "" } };
  const { answer } = await box.native("after_tool", payload);
  assert.equal(
    answer.hookSpecificOutput.updatedToolOutput.stdout,
    "A=[nxthooks-masked:github-personal-access-token]",
  );
  box.config("[secrets]\nmask_output = false\n");
  assert.equal((await box.native("after_tool", payload)).answer, undefined);
});
