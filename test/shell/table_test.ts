// The table is text that the compiler cannot check.
import assert from "node:assert/strict";
import { USUAL_HANDLERS } from "../../src/shell/programs/mod.ts";
import { RARE_HANDLERS } from "../../src/shell/rare.ts";
import { BUILT_IN, FAMILIES } from "../../src/shell/table/mod.ts";
import { parseRow, ROLES, TRAITS } from "../../src/shell/table/row.ts";

const HANDLERS = { ...USUAL_HANDLERS, ...RARE_HANDLERS };

function* rowsIn(rows, parent) {
  for (const [key, source] of Object.entries(rows).filter(([key]) => key !== "")) {
    for (const names of key.split(/\s+/)) {
      const row = parseRow(names, source, parent);
      yield row;
      if (row.subcommands) yield* rowsIn(row.subcommands, row);
    }
  }
}

const ROWS = [
  ...FAMILIES.flatMap((family) => [...rowsIn(family)]),
  ...Object.values(BUILT_IN).flatMap(({ rows, parent }) => [...rowsIn(rows, parseRow("", parent))]),
];

Deno.test("every word of the table has a meaning", () => {
  for (const { name, options, operands, traits, handler } of ROWS) {
    const flags = [...options.values()];
    for (const { role = "text" } of [...flags, ...operands]) {
      assert(ROLES.includes(role), `${name}: ${role}`);
    }
    for (const trait of [...traits, ...flags.flatMap((flag) => flag.traits)]) {
      assert(TRAITS.includes(trait), `${name}: ${trait}`);
    }
    for (const spelling of options.keys()) assert.doesNotMatch(spelling, /[=:>]/, name);
    assert(handler === undefined || handler in HANDLERS, `${name}: @${handler}`);
  }
  assert.deepEqual(
    Object.keys(HANDLERS).filter((name) =>
      !ROWS.some((row) => [row.handler, row.preparer].includes(name))
    ),
    [],
  );
});

Deno.test("no program has two rows", () => {
  const names = FAMILIES.flatMap(Object.keys).flatMap((key) => key.split(/[\s|]+/));
  assert.deepEqual(names.filter((name, at) => names.indexOf(name) !== at), []);
});
