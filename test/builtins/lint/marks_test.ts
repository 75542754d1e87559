import assert from "node:assert/strict";
import * as fc from "fast-check";
import { markFindings, without } from "../../../src/builtins/lint/marks.ts";

const lines = fc.array(
  fc.tuple(fc.constantFrom("x", "y", "z"), fc.constantFrom("one", "two", "three")),
);

function marked(file) {
  const findings = file.map(([name], at) => ({
    line: at + 1,
    code: "F1",
    message: `${name} from line ${at}`,
  }));
  return markFindings(findings, { path: "a", text: file.map(([, text]) => text).join("\n") });
}

Deno.test("a finding is new exactly when there are more of its kind than before", async () => {
  const count = (file, name) => file.filter(([each]) => each === name).length;
  const property = fc.property(lines, lines, (before, after) => {
    const fresh = without(marked(after), marked(before).map(({ mark }) => mark));
    for (const name of "xyz") {
      const told = fresh.filter(({ finding }) => finding.message.startsWith(name));
      assert.equal(told.length, Math.max(0, count(after, name) - count(before, name)));
    }
  });
  await fc.assert(property, { seed: 1 });
});
