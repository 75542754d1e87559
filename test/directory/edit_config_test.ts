import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "smol-toml";
import { setKeys } from "../../src/directory/edit_config.ts";

const PIECES = [
  "# a comment",
  "",
  '[policy] # why\ndefault = "advise"',
  '[scope]\nexclude = [\n  "a", # one\n]',
  "[hooks.other]\norder = 1",
];

Deno.test("setting a key and removing it gives back the same text", async () => {
  const file = fc.tuple(fc.shuffledSubarray(PIECES), fc.constantFrom("\n", "\r\n"))
    .map(([pieces, newline]) =>
      pieces.map((piece) => `${piece}\n`.replaceAll("\n", newline)).join("")
    );
  const table = fc.oneof(
    fc.constant(["policy"]),
    fc.string({ minLength: 1 }).map((name) => ["hooks", `x${name}`]),
  );
  await fc.assert(
    fc.property(file, table, (text, path) => {
      const off = setKeys(text, path, { enabled: false });
      assert.equal(path.reduce((value, key) => value[key], parse(off)).enabled, false);
      assert.equal(setKeys(off, path, { enabled: undefined }), text);
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("a comment beside a changed key stays", () => {
  assert.equal(
    setKeys("[hooks.a]\nenabled = true  # ask Kim", ["hooks", "a"], { enabled: false }),
    "[hooks.a]\nenabled = false  # ask Kim\n",
  );
});

Deno.test("a table that is written inline is refused", () => {
  assert.throws(
    () => setKeys("hooks = { a = { order = 1 } }\n", ["hooks", "a"], { enabled: false }),
    /cannot be edited safely/,
  );
});
