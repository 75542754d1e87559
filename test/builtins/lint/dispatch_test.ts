// The built-in as a harness meets it, through the bundle.
import assert from "node:assert/strict";
import { Sandbox, write } from "../../support/sandbox.ts";
import { fakeRuff } from "./agent.ts";

async function heard(box, event, payload = {}) {
  return (await box.native(event, payload)).answer?.hookSpecificOutput?.additionalContext;
}

async function change(box, path, text) {
  assert.equal(await heard(box, "before_tool", write(path, text)), undefined);
  box.write(path, text);
  return await heard(box, "after_tool", write(path, text));
}

Deno.test("comments that a JSON file already had neither nag nor hide a real error", async () => {
  using box = new Sandbox();
  box.write("tool.json", '// why\n{"a": 1}');
  assert.equal(await change(box, "tool.json", '// why\n{"a": 1, // more\n"b": 2}'), undefined);
  assert.equal(
    await change(box, "tool.json", '// why\n{"a": 1\n"b": 2}'),
    "[NxtLint] tool.json:3 syntax Comma expected",
  );
  box.config('[lint]\noff = ["json"]\n');
  assert.equal(await change(box, "other.json", "[1 2]"), undefined);
  assert.equal((await box.run(["nxtlint", "other.json"])).code, 0);
});

Deno.test(
  "an unused name reaches the model with the next prompt",
  { ignore: Deno.build.os === "windows" },
  async () => {
    using box = new Sandbox();
    fakeRuff(box);
    assert.equal(await change(box, "a.py", "F401:idle\n"), undefined);
    assert.equal((await box.native("stop")).answer, undefined);
    assert.equal(
      await heard(box, "prompt_submit", { prompt: "go on" }),
      "[NxtLint] a.py:1 F401 idle",
    );
  },
);
