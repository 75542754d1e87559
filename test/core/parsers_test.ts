import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readExit } from "../../src/core/answer.ts";
import { parsePatch } from "../../src/core/patch.ts";
import { splitPatch } from "../../src/core/tools.ts";

const seeded = { seed: 1, numRuns: 300 };
const mixOf = (...pieces: string[]) =>
  fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string()), { maxLength: 30 }).map((list) =>
    list.join("")
  );

Deno.test("a patch gives back the files and lines that it was made from", async () => {
  const lines = fc.array(
    fc.oneof(fc.string(), fc.constantFrom("*** Delete File: x", "*** End Patch", "@@", "+", "-")),
    { maxLength: 5 },
  );
  const path = fc.stringMatching(/^\w[\w ./é-]{0,10}\w$/);
  const file = fc.record({
    operation: fc.constantFrom("add", "update", "delete"),
    path,
    before: lines,
    after: lines,
  })
    .map((it) => ({
      ...it,
      before: it.operation === "update" ? it.before : [],
      after: it.operation === "delete" ? [] : it.after,
    }));
  const verbs = { add: "Add", update: "Update", delete: "Delete" };
  await fc.assert(
    fc.property(fc.array(file), fc.constantFrom("\n", "\r\n"), (files, newline) => {
      const body = files.flatMap((
        { operation, path, before, after },
      ) => [
        `*** ${verbs[operation]} File: ${path}`,
        ...before.map((line) => `-${line}`),
        ...after.map((line) => `+${line}`),
      ]);
      assert.deepEqual(
        parsePatch(["*** Begin Patch", ...body, "*** End Patch", ""].join(newline)),
        files,
      );
    }),
    seeded,
  );
});

Deno.test("an indented header, a move and lines after an early end are all seen", () => {
  const drafts = splitPatch(
    "*** Begin Patch\n  *** Update File: a \n*** Move to: b\n@@ def f\n keep\n-old\n***  End Patch\n+new\nEOF",
  );
  assert.deepEqual(drafts.map(({ input, action }) => [input, action]), [
    [{ file_path: "a", old_string: "", new_string: "" }, "delete"],
    [{ file_path: "b", old_string: "keep\nold", new_string: "keep\nnew" }, "write"],
  ]);
});

Deno.test("a denial in JSON is found among any log lines, however the hook ended", async () => {
  const logs = fc.array(mixOf("{", "}", '{"level":"info"}', "CTX:"), { maxLength: 5 }).map((
    lines,
  ) => lines.map((line) => `log ${line}\n`).join(""));
  await fc.assert(
    fc.property(
      logs,
      logs,
      fc.constantFrom(0, 2),
      fc.constantFrom(0, 1, 2),
      (before, after, indent, code) => {
        const denial = JSON.stringify(
          { hookSpecificOutput: { permissionDecision: "deny", permissionDecisionReason: "no" } },
          null,
          indent,
        );
        const { decision, reason } = readExit({
          code,
          stdout: `${before}${denial}\n${after}`,
          stderr: "",
        });
        assert.deepEqual([decision, reason], ["block", "no"]);
      },
    ),
    seeded,
  );
});

Deno.test("a denial is found when it is indented, or in the middle of a long JSON log", () => {
  const denial = { decision: "block", reason: "no" };
  const log = '{"level":"info"}\n'.repeat(300) + "{not json}\n";
  const indented = JSON.stringify(denial, null, 2).replace(/^/gm, "    ");
  for (const stdout of [`${log}${JSON.stringify(denial)}\n${log}`, `checking\n${indented}\ndone`]) {
    assert.equal(readExit({ code: 0, stdout, stderr: "" }).decision, "block");
  }
});

Deno.test("a denial that cannot be read is a failure, never a pass", () => {
  const garbled = [
    '{"level":"info"}\n{"decision": "block", "reason": "a "b""}',
    "{'decision': 'block'}",
    `${"{torn}\n".repeat(100)}{"decision": "block"}`,
    "{\n  hookSpecificOutput: { permissionDecision: 'deny' }\n}",
    '{"hookSpecificOutput": {"permissionDecision": "denied"}}',
  ];
  for (const stdout of garbled) assert(readExit({ code: 0, stdout, stderr: "" }).failure, stdout);
  for (
    const stdout of [
      "{not json}",
      "the decision: fine",
      '{"hookSpecificOutput":{"permissionDecision":"defer"}}',
    ]
  ) {
    assert.equal(readExit({ code: 0, stdout, stderr: "" }).failure, undefined, stdout);
  }
});
