import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "smol-toml";
import { Settings } from "../../src/system/settings/mod.ts";
import { Sandbox } from "../support/sandbox.ts";

const OURS = { event: "Stop", command: `say '"hi"' \\ # [[hooks]] é`, timeout: 5 };

function read(box: Sandbox, text: string): Promise<Settings> {
  return Settings.read(box.write("settings.toml", text), "toml");
}

const inlineLists = fc.constantFrom(
  "hooks = []",
  "hooks = [ ] # None.",
  '"hooks" = [{ command = "a}" }]',
  'hooks = [\n  { command = "a", more = { b = [1] } }, # One.\n  { command = "b" },\n]',
  "hooks = [\n  # None yet.\n]",
);
const topLines = fc.subarray([
  "# [[hooks]]",
  'note = """\n[[hooks]]\nhooks = [\\"""""',
  "raw = '''\n[[hooks]]'''''",
  "large = 9007199254740993",
  "when = 2026-01-02",
  "rows = [\n[1],\n  [[2]]\n]",
  "",
]);
const otherTables = fc.shuffledSubarray([
  '[models."a]b"]\nhooks = [{ x = 1 }]',
  "[[tools]] # [[hooks]]",
  "",
]);
const theirSections = fc.subarray([
  '[[hooks]]\ncommand = "a" # Mine.',
  "  [[ 'hooks' ]]\n  command = '\"'\n[hooks.more]\nb = 1\n# The end.",
]);

const documents = fc.tuple(
  topLines,
  fc.oneof(inlineLists.map((list) => [list]), theirSections),
  otherTables,
  fc.constantFrom("", "\n", "\n\n"),
  fc.constantFrom("\n", "\r\n"),
).map(([top, hooks, tables, end, eol]) =>
  ([...top, ...hooks, ...tables].join("\n") + end).replaceAll("\n", eol)
);

Deno.test("TOML: entries are added last, and removing them gives the old bytes", async () => {
  using box = new Sandbox();
  const meaning = (text: string) => structuredClone(parse(text, { integersAsBigInt: "asNeeded" }));
  const property = fc.asyncProperty(documents, async (text) => {
    const before = meaning(text);
    const theirs = (before.hooks ?? []) as object[];
    const at = theirs.length;
    const added = (await read(box, text)).append(["hooks"], { a: 1 }).append(["hooks"], OURS)
      .set(["hooks", at], OURS);
    assert.deepEqual(meaning(added.text), { ...before, hooks: [...theirs, OURS, OURS] });
    assert.equal(added.remove(["hooks", at + 1]).remove(["hooks", at]).text, text);
  });
  await fc.assert(property, { seed: 15, numRuns: 300 });
});

Deno.test("TOML: what the user wrote after our entry stays when it goes", async () => {
  using box = new Sandbox();
  const theirs = '# Mine.\n[model]\nname = "m"\n\n[[hooks]]\ncommand = "mine"\n';
  const settings = await read(box, `a = 1\n\n[[hooks]]\ncommand = "ours"\n${theirs}`);
  assert.equal(settings.remove(["hooks", 0]).text, `a = 1\n${theirs}`);
});

Deno.test("TOML: a file that cannot take a list of tables is refused, by name", async () => {
  using box = new Sandbox();
  for (const text of ["[hooks]\na = 1\n", "hooks = 1\n", "hooks = ['a']\n"]) {
    const settings = await read(box, text);
    assert.throws(() => settings.append(["hooks"], OURS), /settings\.toml: hooks is/);
  }
  await assert.rejects(read(box, "a = 1\nkey = secret"), /settings\.toml: line 2 has bad TOML/);
});
