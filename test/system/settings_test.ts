import assert from "node:assert/strict";
import * as fc from "fast-check";
import { stringify } from "yaml";
import { Settings } from "../../src/system/settings/mod.ts";
import { Sandbox } from "../support/sandbox.ts";

const RUNS = { seed: 7, numRuns: 150 };
const LIST = ["hooks", "PreToolUse"];
const OURS = { name: "ours", hooks: [{ command: `sh -c '[ -r "$0" ]' ~/x: #y`, timeout: 600 }] };

const word = fc.constantFrom(
  "a",
  "é 世界",
  "x: y",
  "- z",
  "# no",
  '"q"',
  "// no",
  "",
  "line\nbreak\n",
  "on",
  "a-b",
);
const leaf = fc.oneof(word, fc.integer(), fc.boolean());
const table = fc.dictionary(
  fc.constantFrom("k", "model", "é", "b-c"),
  fc.oneof(leaf, fc.array(leaf, { minLength: 1, maxLength: 2 })),
  {
    minKeys: 1,
    noNullPrototype: true,
  },
);
const list = fc.array(table, { minLength: 1, maxLength: 3 });
const hooks = fc.oneof(
  list.map((Stop) => ({ Stop })),
  fc.tuple(list, list).map(([PreToolUse, Stop]) => ({ PreToolUse, Stop })),
  list.map((PreToolUse) => ({ PreToolUse })),
);
const document = fc.tuple(table, fc.option(hooks), fc.boolean())
  .map(([rest, hooks, first]) => !hooks ? rest : first ? { hooks, ...rest } : { ...rest, hooks });

async function open(box, text, syntax) {
  return await Settings.read(box.write("settings", text), syntax);
}

async function assertRoundTrip(box, text, syntax) {
  const before = await open(box, text, syntax);
  const theirs = before.get(LIST) ?? [];
  const added = before.append(LIST, { name: "old" }).set([...LIST, theirs.length], OURS);
  assert.deepEqual(added.value, {
    ...before.value,
    hooks: { ...before.value.hooks, PreToolUse: [...theirs, OURS] },
  });
  assert.equal(added.remove([...LIST, theirs.length]).text, text);
  // Someone else's entry can be taken out too.
  if (theirs.length > 0) {
    assert.deepEqual(added.remove([...LIST, 0]).get(LIST), [...theirs.slice(1), OURS]);
  }
}

Deno.test("JSON in any layout gets its bytes back", async () => {
  using box = new Sandbox();
  const layout = fc.record({
    indent: fc.constantFrom(0, 1, 2, 4, "\t"),
    eol: fc.constantFrom("\n", "\r\n"),
    comment: fc.constantFrom("", " // a, note ]", " /* b, } */"),
    start: fc.constantFrom("", "\uFEFF", "// top\n"),
    end: fc.constantFrom("", "\n", "\n\n"),
  });
  const property = fc.asyncProperty(
    document,
    layout,
    (value, { indent, eol, comment, start, end }) => {
      const text = start + JSON.stringify(value, null, indent).replaceAll("\n", comment + eol) +
        end;
      return assertRoundTrip(box, text, "jsonc");
    },
  );
  await fc.assert(property, RUNS);
});

Deno.test("YAML in any layout gets its bytes back", async () => {
  using box = new Sandbox();
  const layout = fc.record({
    indent: fc.constantFrom(2, 4),
    indentSeq: fc.boolean(),
    collectionStyle: fc.constantFrom("block", "block", "flow"),
    blockQuote: fc.boolean(),
    eol: fc.constantFrom("\n", "\r\n"),
    comment: fc.constantFrom("", " # a - note", "\n# own - line"),
    start: fc.constantFrom("", "---\n", "# top\n\n"),
  });
  const property = fc.asyncProperty(
    document,
    layout,
    (value, { eol, comment, start, ...options }) => {
      const plain = stringify(value, {
        ...options,
        lineWidth: 0,
        doubleQuotedMinMultiLineLength: 999,
      });
      const simple = !JSON.stringify(value).includes("\\n");
      const text = start + (simple ? plain.replaceAll("\n", `${comment}\n`) : plain);
      return assertRoundTrip(box, text.replaceAll("\n", eol), "yaml");
    },
  );
  await fc.assert(property, RUNS);
});

Deno.test("YAML with nothing under a key takes a first item", async () => {
  using box = new Sandbox();
  const texts = [
    "",
    "# only\n",
    "---\n",
    "hooks:\n",
    "hooks: ~\nb: 1",
    "hooks: {}",
    "hooks: # why\n  PreToolUse: []",
  ];
  for (const text of [...texts, "hooks:\n  PreToolUse:\n  # later\nb: 1\n", "{hooks: null}"]) {
    const added = (await open(box, text, "yaml")).append(LIST, OURS);
    assert.deepEqual(added.get(LIST), [OURS], text);
    const removed = added.remove([...LIST, 0]).text;
    assert.deepEqual(removed.match(/#.*/g), text.match(/#.*/g), text);
  }
});

Deno.test("a comment inside a list outlives the list's last item", async () => {
  using box = new Sandbox();
  const settings = await open(box, '{"hooks": {"Stop": [ // mine\n {"a": 1}]}}', "jsonc");
  assert.equal(settings.remove(["hooks", "Stop", 0]).text, '{"hooks": {"Stop": [ // mine\n ]}}');
});

Deno.test("what cannot be edited safely is refused, with the file and the cause", async () => {
  using box = new Sandbox();
  const cases = [
    ["json", "{\n  // mine\n}", /settings: line 2 has a comment/],
    ["jsonc", '{\n  "a": 1,\n}', /settings: line 2 has a trailing comma/],
    ["json", '{\n"a" 1}', /line 2 has bad JSON/],
    ["json", "[]", /top level is not a table/],
    ["json", '{"hooks": []}', /hooks is not a table/],
    ["json", '{"hooks": {"PreToolUse": {}}}', /hooks.PreToolUse is not a list/],
    ["json", '{"hooks": {"a": 1}, "hooks": {"b": 2}}', /cannot be edited safely/],
    [
      "json",
      new Uint8Array([0x7b, 0x22, 0xe9, 0x22, 0x3a, 0x31, 0x7d]),
      /settings: it is not UTF-8/,
    ],
    ["yaml", "a: 1\n b: [\n", /line \d has bad YAML/],
    ["yaml", "base: &x\n  Stop: []\nhooks: *x\n", /alias/],
    ["yaml", "hooks: &x\n  Stop: []\nother: *x\n", /cannot be edited safely/],
  ];
  for (const [syntax, text, message] of cases) {
    await assert.rejects(async () => (await open(box, text, syntax)).append(LIST, OURS), message);
  }
});
