// Whatever a hook prints, each harness gets an answer that it accepts and obeys.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readAnswer } from "../../src/core/answer.ts";
import { fit, NOTHING_PENDING } from "../../src/core/fit.ts";
import { applyPolicy } from "../../src/core/merge.ts";
import { supportFor } from "../../src/harnesses/harness.ts";
import { callsOf, SUBJECTS } from "../support/harnesses/mod.ts";

const HOOK = { name: "h", policy: "enforce", fail: "open" };
const PIECES = [
  ...'\ud83d|\ude00|😀|\0|\x1b[31m|\x1c|\x85|\u2028|\ufeff|\r|\n| |"|\\|\\ud83d|{|}|é|a'.split("|"),
  '{"decision":"approve"}',
];
const short = fc.array(fc.constantFrom(...PIECES), { maxLength: 5 }).map((all) => all.join(""));
const text = fc.oneof(
  { arbitrary: short, weight: 12 },
  { arbitrary: short.map((piece) => `a${piece}😀`.repeat(5000)), weight: 1 },
);

/** As the strictest readers do: no half of a surrogate pair, and no stray line break. */
function assertWellFormed(stdout) {
  assert.doesNotMatch(stdout, /[\r\x85\u2028\u2029]/);
  for (const line of stdout.split("\n").filter(Boolean)) {
    JSON.parse(line, (key, value) => {
      assert(key.isWellFormed() && (typeof value !== "string" || value.isWellFormed()));
      return value;
    });
  }
}

for (const subject of SUBJECTS) {
  const { harness, model } = subject;
  Deno.test(`${harness.id}: a denial holds, whatever text comes with it`, async () => {
    const abilities = ({ event, cannot }) =>
      supportFor(harness, event)?.can.filter((ability) => !cannot?.includes(ability)) ?? [];
    const calls = callsOf(subject).map(({ call }) => call)
      .filter((call) => !call.ignore && abilities(call).includes("block"));
    const property = fc.property(fc.constantFrom(...calls), text, text, (call, reason, note) => {
      const { event } = call;
      const said = { decision: "block", reason, systemMessage: note, additionalContext: note };
      const exit = { code: 0, stdout: JSON.stringify(said), stderr: "" };
      const answer = applyPolicy(HOOK, readAnswer(exit, event), event);
      const options = { event, can: abilities(call), waiting: NOTHING_PENDING, contextLimit: 4000 };
      const reply = harness.encode(fit(answer, options).verdict, call);
      assertWellFormed(reply.stdout);
      assert.match(model.read(reply, event, call.raw).block, /[^\s\p{Cc}]/u);
    });
    await fc.assert(property, { seed: 13, numRuns: 80 });
  });
}
