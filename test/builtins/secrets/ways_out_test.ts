// Every way by which a credential could leave through the built program.
import assert from "node:assert/strict";
import { bash, Sandbox } from "../../support/sandbox.ts";
import { B62, draw, githubToken } from "./fakes.ts";
import { filesHolding } from "./hook.ts";

const ignore = Deno.build.os === "windows";
const token = githubToken();
const key = draw(40, B62);
const LEAK = `${token} and aws_secret_access_key=${key}`;
const MASKED = "[nxthooks-masked:github-personal-access-token] and " +
  "aws_secret_access_key=[nxthooks-masked:secret-value]";

function assertClean(text: string, label: string) {
  assert.ok(![token.slice(4, 14), key.slice(0, 10)].some((it) => text.includes(it)), label + text);
}

Deno.test("Claude Code gets each tool's result back in its own shape", async () => {
  using box = new Sandbox();
  const image = { type: "image", data: "AAAA", mimeType: "image/png" };
  const results = (text: string) => ({
    Read: { type: "notebook", file: { filePath: "a.ipynb", cells: [{ source: text }] } },
    mcp__vault__read: [image, { type: "text", text }],
  });
  for (const [tool_name, tool_response] of Object.entries(results(LEAK))) {
    const { answer } = await box.native("after_tool", { tool_name, tool_input: {}, tool_response });
    assert.deepEqual(answer.hookSpecificOutput.updatedToolOutput, results(MASKED)[tool_name]);
  }
});

Deno.test("the user hears when text has no place in a result", { ignore }, async () => {
  using box = new Sandbox();
  const said = JSON.stringify({ hookSpecificOutput: { updatedToolOutput: "new" } });
  box.hook("replace", { events: ["after_tool"], script: `echo '${said}'` });
  const call = { tool_name: "Glob", tool_input: {}, tool_response: { filenames: ["a"] } };
  const { answer } = await box.native("after_tool", call);
  assert.deepEqual(Object.keys(answer), ["systemMessage"]);
  assert.match(answer.systemMessage, /new output for this tool was not used/);
});

Deno.test("the user hears of a credential in a failed call's output", async () => {
  using box = new Sandbox();
  const failed = { ...bash("cat has-token.txt missing.txt"), error: `Exit code 1\n${token}` };
  const told = /A credential reached the model: GitHub personal access token\./;
  assert.match((await box.native("after_tool_failure", failed)).answer.systemMessage, told);

  // Qwen shows a message only at the end of the turn.
  const qwen = { harness: "qwen" };
  await box.native("after_tool_failure", { ...failed, tool_name: "run_shell_command" }, qwen);
  assert.match((await box.native("stop", {}, qwen)).answer.systemMessage, told);
  assert.deepEqual(filesHolding(token, box.home), []);
});

Deno.test("what a hook says reaches neither the model nor our files", { ignore }, async () => {
  using box = new Sandbox();
  const leak = `$(cat '${box.write("leak.txt", LEAK)}')`;
  const events = ["after_tool"];
  box.hook("fails", { fail: "closed", script: `echo "${leak}" >&2; exit 1` });
  box.hook("refuses", { script: `echo "${leak}" >&2; exit 2` });
  const specific = `{\\"additionalContext\\":\\"${leak}\\",\\"updatedToolOutput\\":\\"${leak}\\"}`;
  box.hook("tells", {
    events,
    order: 900,
    script: `echo "{\\"systemMessage\\":\\"${leak}\\",\\"hookSpecificOutput\\":${specific}}"`,
  });

  const before = await box.native("before_tool", bash("ls"));
  assert.ok(before.stdout.includes(MASKED));
  const after = await box.native("after_tool", { ...bash("ls"), tool_response: { stdout: "a" } });
  assert.equal(after.answer.hookSpecificOutput.updatedToolOutput.stdout, MASKED);
  assertClean(before.stdout + after.stdout, "dispatch");
  for (const args of [["try", "bash", "ls", "--json"], ["log", "--failed"]]) {
    assertClean((await box.run(args)).stdout, args[0]!);
  }
  assert.deepEqual(filesHolding(key, box.machine.folder("state")), []);
});

Deno.test("the journal keeps no credential from a path that a guard matched", async () => {
  using box = new Sandbox();
  box.write(`~/${token}/kept.txt`, "");
  await box.dispatch("before_tool", bash(`rm -rf ~/${token}`));
  const state = box.machine.folder("state");
  assert.equal(filesHolding("nxthooks-masked", `${state}/journal`).length, 1);
  assert.deepEqual(filesHolding(token, state), []);
});

Deno.test(
  "commands print no credential from a manifest or a settings file",
  { ignore },
  async () => {
    using box = new Sandbox();
    const command = `notify --to the-usual-channel-of-the-team ${LEAK}`;
    box.hook("notify", { events: ["stop"], command });
    box.hook("broken", { events: [token], command: "true" });
    const handler = { hooks: [{ type: "command", command }] };
    box.write("~/.claude/settings.json", JSON.stringify({ hooks: { Stop: [handler] } }));
    for (
      const args of [["list"], ["list", "--json"], ["check"], ["import", "--dry-run", "--json"]]
    ) {
      const { stdout, stderr } = await box.run(args);
      assert.match(stdout + stderr, /nxthooks-masked/, args.join(" "));
      assertClean(stdout + stderr, args.join(" "));
    }
    const { stdout } = await box.native("session_start");
    assert.match(stdout, /nxthooks-masked/);
    assertClean(stdout, "alert");
  },
);
