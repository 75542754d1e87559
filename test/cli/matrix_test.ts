import assert from "node:assert/strict";
import { stripVTControlCharacters } from "node:util";
import { matrixData, matrixLines } from "../../src/cli/matrix.ts";
import { EVENTS } from "../../src/core/events.ts";
import type { Harness } from "../../src/harnesses/harness.ts";
import { allHarnesses } from "../../src/harnesses/mod.ts";

const harnesses = await allHarnesses();
const plain = (shown: Harness[]) => matrixLines(shown).map(stripVTControlCharacters);

function invented(events: Partial<Harness["events"]>, keys: Partial<Harness> = {}): Harness {
  const none = Object.fromEntries(
    EVENTS.map((event) => [event, { gap: "no such event" }]),
  ) as Harness["events"];
  return {
    ...harnesses[0]!,
    id: "demo",
    known: { how: "documentation" },
    events: { ...none, ...events },
    ...keys,
  };
}

Deno.test("the matrix names each event once and fits 80 columns, for any harnesses", () => {
  for (const shown of [harnesses, ...harnesses.map((harness) => [harness])]) {
    const lines = plain(shown);
    assert.deepEqual(lines.filter((line) => line.length > 80), []);
    const headings = lines.filter((line) => line.startsWith("harness ")).flatMap((line) =>
      line.split(/ {2,}/)
    );
    assert.deepEqual(
      headings.filter((word) => word !== "harness").sort(),
      [...EVENTS, "known from"].sort(),
    );
  }
});

Deno.test("the matrix says how claims are known, and marks those that are not shown", () => {
  const live = invented({
    before_tool: { native: "a", can: ["block", "ask"], unproven: ["ask"], note: "mind this" },
    stop: { native: "b", can: [], unproven: ["event"] },
  }, { id: "real", known: { how: "live", version: "1.2" } });
  const lines = plain([
    live,
    invented({ before_tool: { native: "a", can: ["block", "context"] } }),
  ]);
  assert.match(lines[1]!, /^real +live, 1\.2 +\*block ask\? +-/);
  assert.match(lines[2]!, /^demo +documentation +block {6}context +-/);
  assert.ok(lines.some((line) => /^real .* watch\? /.test(line)));
  assert.equal(lines.at(-1), "real     before_tool: mind this");
});

Deno.test("a harness with no blocking point is unavailable, with the manual route", () => {
  const watcher = invented({ before_tool: { native: "a", can: [] } });
  assert.match(plain([watcher]).join(" "), /demo +blocking is unavailable.*nxthooks scan --staged/);
  assert.deepEqual(matrixData([watcher, harnesses[0]!]).map((row) => row.manualRoute?.length), [
    3,
    undefined,
  ]);
});
