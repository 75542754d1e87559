// Grok and Kimi show hooks only the start of what is large.
import assert from "node:assert/strict";
import { NO_OBJECTION } from "../../src/core/verdict.ts";
import { projectHook, send } from "../dispatch/support.ts";
import { MACHINE, subject } from "../support/harnesses/mod.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("grok: a cut input passes no guard, a project's too, through either entry", async () => {
  using box = new Sandbox();
  const cut = {
    ...subject("grok").model.write("", ""),
    cwd: box.project,
    workspaceRoot: box.project,
    tool_input: '{"content":"aaaa',
    toolInputTruncated: true,
  };
  assert.equal((await send(box, cut, { harness: "grok" })).verdict.decision, undefined);
  await projectHook(box, ".", { paths: ["**/.env"], block: "Not that file." });
  for (const harness of ["grok", "claude-code"]) {
    const { verdict } = await send(box, cut, { harness });
    assert.equal(verdict.decision, "block");
    assert.match(verdict.reason, /first 128 KiB.*Split it/);
  }
});

Deno.test("grok: the text of a cut read is found, and can be replaced", () => {
  const { harness, payloads } = subject("grok");
  const tool_response =
    '{"type":"ReadFile","FileContent":{"content":"a\\n\\"b","content_concise":"a';
  const payload = { ...payloads["after_tool-read"], tool_response };
  const call = harness.decode(payload, "after_tool", MACHINE);
  assert.equal(call.output, 'a\n"b');
  const answer = JSON.parse(harness.encode({ ...NO_OBJECTION, output: "new" }, call).stdout);
  assert.equal(answer.hookSpecificOutput.updatedToolOutput.FileContent.content, "new");
});

Deno.test("kimi: the model hears when a new output drops what hooks never saw", () => {
  const { harness, payloads } = subject("kimi");
  const payload = { ...payloads["after_tool-shell"], tool_output: "a".repeat(2000) };
  const call = harness.decode(payload, "after_tool", MACHINE);
  const { stdout } = harness.encode({ ...NO_OBJECTION, output: "new" }, call);
  assert.match(stdout, /"new\\n.*the rest of it was dropped/);
});
