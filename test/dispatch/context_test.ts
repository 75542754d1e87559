// What reaches the harness when hooks say too much, or something that it cannot use.
import assert from "node:assert/strict";
import { bash, Sandbox } from "../support/sandbox.ts";

const events = ["session_start"];

Deno.test("one hook's long context does not push out another's line", async () => {
  using box = new Sandbox();
  box.hook("a-lines", { events, script: "seq -f 'CTX: note number %g' 2000" });
  box.hook("b-text", { events, context: "long ".repeat(2000) });
  box.hook("c-line", { events, context: "Never deploy on a Friday." });
  const [text] = (await box.dispatch("session_start")).context;
  assert(text.length <= 4000 && text.length > 3900);
  assert.match(
    text,
    /note number 1\n\nnote number 2\n[^]*(long ){300}[^]*Never deploy on a Friday\./,
  );
});

Deno.test("a hook in Claude Code's dialect keeps all its context", async () => {
  using box = new Sandbox();
  box.write("notes.txt", "word ".repeat(1300) + "end");
  box.hook("imported", { events, dialect: "claude-code", command: "cat notes.txt" });
  box.hook("own", { events, context: "One line." });
  const { context } = await box.dispatch("session_start");
  assert.deepEqual(context, [`${box.read("notes.txt")}\n\nOne line.`]);
});

Deno.test("a rewrite that the harness would drop refuses the call", async () => {
  using box = new Sandbox();
  const deep = JSON.parse(`${"[".repeat(200)}${"]".repeat(200)}`);
  for (const updatedInput of [{}, { command: 5 }, { cmd: "ls" }, { command: "ls", deep }]) {
    box.write("answer.json", JSON.stringify({ hookSpecificOutput: { updatedInput } }));
    box.hook("h", { command: "cat answer.json" });
    const { answer } = await box.native("before_tool", bash("make"), { harness: "codex" });
    assert.equal(answer.hookSpecificOutput.permissionDecision, "deny");
    assert.match(answer.hookSpecificOutput.permissionDecisionReason, /\[h\] gave this call a new/);
  }
});
