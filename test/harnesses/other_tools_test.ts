// Tools that only some models or settings bring out. The live suite runs those that can be had
// offline.
import assert from "node:assert/strict";
import { MACHINE, subject } from "../support/harnesses/mod.ts";
import { FILE, PROJECT } from "../support/harnesses/model.ts";

function use(id: string, tool_name: string, tool_input: unknown) {
  const { tool } = subject(id).harness.decode(
    { cwd: PROJECT, tool_name, tool_input },
    "before_tool",
    MACHINE,
  );
  return [tool!.uses[0]!.name, tool!.uses[0]!.input];
}

Deno.test("claude-code: a monitor is a shell call, unless it watches a WebSocket", () => {
  assert.deepEqual(use("claude-code", "Monitor", { command: "ls" }), ["Bash", { command: "ls" }]);
  assert.deepEqual(use("claude-code", "Monitor", { ws: {} }), ["Monitor", { ws: {} }]);
});

Deno.test("copilot: the other shell, and the editor that is several tools in one", () => {
  assert.deepEqual(use("copilot", "local_shell", { command: "ls" }), ["Bash", { command: "ls" }]);
  for (
    const [args, name, input] of [
      [{ command: "view" }, "Read", {}],
      [{ command: "create", file_text: "a" }, "Write", { content: "a" }],
      [{ command: "str_replace", old_str: "a", new_str: "b" }, "Edit", {
        old_string: "a",
        new_string: "b",
      }],
      [{ command: "insert", insert_line: 1, new_str: "b" }, "Edit", { new_string: "b" }],
    ] as const
  ) {
    const expected = [name, { file_path: FILE, ...input }];
    assert.deepEqual(use("copilot", "str_replace_editor", { path: FILE, ...args }), expected);
  }
});

Deno.test("gemini: each URL in the prompt of a fetch reaches hooks as a url", () => {
  const prompt = "Compare https://a.test/x and\nhttp://b.test";
  const payload = { tool_name: "web_fetch", tool_input: { prompt } };
  const { uses } = subject("gemini").harness.decode(payload, "before_tool", MACHINE).tool!;
  assert.deepEqual(uses.map(({ name, input }) => [name, input]), [
    ["WebFetch", { url: "https://a.test/x", prompt }],
    ["WebFetch", { url: "http://b.test", prompt }],
  ]);
  assert.deepEqual(use("gemini", "web_fetch", { url: "http://b.test" }), ["WebFetch", {
    url: "http://b.test",
  }]);
});
