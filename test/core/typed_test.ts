import assert from "node:assert/strict";
import * as fc from "fast-check";
import { buildEnvelope } from "../../src/core/envelope.ts";
import { KeyCollision, typedInput, withOwnKeys } from "../../src/core/typed/input.ts";
import { readResult } from "../../src/core/typed/result.ts";

function inputOf(event, input = {}, fields = {}) {
  const call = { event, raw: {}, cwd: "/p", sessionId: "s", fields };
  return typedInput(
    buildEnvelope(call, { harness: "h", project: "/p" }, { name: "Edit", input, files: [] }),
  );
}

Deno.test("the input is in camelCase at every depth, with what the types promise", () => {
  assert.partialDeepStrictEqual(
    inputOf("before_tool", { a_list: [{ old_string: "a_b" }] }, { permission_mode: "x" }),
    {
      event: "PreToolUse",
      sessionId: "s",
      permissionMode: "x",
      toolName: "Edit",
      toolInput: { aList: [{ oldString: "a_b" }] },
    },
  );
  assert.equal(inputOf("session_start").source, "startup");
  assert.equal(inputOf("session_start", {}, { source: "resume" }).source, "resume");
  assert.throws(() => inputOf("before_tool", { file_path: ".env", filePath: "ok" }), KeyCollision);
});

Deno.test("an input that a hook hands back unchanged has its own keys again", async () => {
  const key = fc.constantFrom("a", "file_path", "oldString", "_id", "a__b", "x_1", "constructor");
  const { tree } = fc.letrec((again) => ({
    tree: fc.dictionary(
      key,
      fc.oneof(
        { maxDepth: 3 },
        fc.string(),
        again("tree"),
        fc.array(again("tree"), { maxLength: 2 }),
      ),
      {
        noNullPrototype: true,
        maxKeys: 3,
      },
    ),
  }));
  const property = fc.property(tree, (input) => {
    assert.deepEqual(withOwnKeys(inputOf("before_tool", input).toolInput, input), input);
  });
  await fc.assert(property, { seed: 1 });
  assert.deepEqual(withOwnKeys({ file_path: "new", filePath: "old" }, { file_path: "old" }), {
    file_path: "new",
  });
});

Deno.test("a decision means what its event says", () => {
  for (
    const [event, decision, meaning] of [
      ["before_tool", "allow", "approve"],
      ["before_tool", "ask", "ask"],
      ["prompt_submit", "deny", "block"],
      ["permission_request", "defer", undefined],
      ["after_tool", "block", "block"],
      ["before_compact", "continue", undefined],
      ["before_compact", "stop", "block"],
      ["stop", "continue", "block"],
      ["subagent_stop", "finish", undefined],
    ]
  ) {
    const answer = readResult({ decision }, event);
    assert.deepEqual(
      [answer.decision, answer.failure],
      [meaning, undefined],
      `${event} ${decision}`,
    );
  }
  assert.equal(readResult({ decision: "stop", reason: "late" }, "session_start").halt, "late");
});

Deno.test("an invalid result is a failure, and a refusal in it still counts", () => {
  for (
    const [event, result, decision] of [
      ["before_tool", "deny", undefined],
      ["before_tool", { decision: "allow", updatedInput: "ls" }, undefined],
      ["before_tool", { decision: "deny", extra: 1 }, "block"],
      ["before_tool", { decision: "block" }, "block"],
      ["stop", { decision: "deny" }, undefined],
      ["claude-code:Setup", { additionalContext: "a" }, undefined],
    ]
  ) {
    const answer = readResult(result, event);
    assert.deepEqual([answer.decision, answer.failure?.cause], [
      decision,
      "returned an invalid result",
    ]);
  }
});
