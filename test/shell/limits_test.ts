import assert from "node:assert/strict";
import * as fc from "fast-check";
import { matchRuns } from "../../src/core/runs.ts";
import { compileRuns, readShell } from "../../src/shell/mod.ts";
import { PLACE, read } from "./support.ts";

const FORCE = [compileRuns("git push --force")];

Deno.test("what nests too deeply still meets the rules that its words match", () => {
  for (const depth of [50, 300, 3000]) {
    for (const [open, close] of [["echo $(", ")"], ["( ", " )"], ["if a; then ", "; fi"]]) {
      const facts = read(`${open.repeat(depth)}git push -f${close.repeat(depth)}`);
      assert(matchRuns(FORCE, facts.commands), `${open} ${depth}`);
    }
  }
  assert(matchRuns(FORCE, read(`${"sudo ".repeat(100)}git push -f`).commands));
  const nested = `${"$(".repeat(3000)}git push -f${")".repeat(3000)}`;
  assert(matchRuns(FORCE, readShell(nested, "powershell", PLACE).commands));
});

Deno.test("a command that would expand without end is refused, in plain words", () => {
  const calls = Array.from({ length: 30 }, (_, at) => `f${at}() { f${at + 1}; f${at + 1}; };`);
  const scripts = [
    "x ".repeat(200_001),
    `cat <<E\nit's\nE\n# it's\n${"a;".repeat(4_000_000)}`,
    `echo ${"{a,b}".repeat(30)}`,
    `a=xx; ${"a=$a$a; ".repeat(40)}`,
    `${calls.join(" ")} f0`,
  ];
  for (const script of scripts) {
    assert.throws(() => read(script), /the shell command has more than \d+ (words|characters)/);
  }
});

Deno.test("long loops, ranges and recursion are read, not refused", () => {
  const items = Array.from({ length: 2000 }, (_, at) => `f${at}`);
  assert.equal(read(`for f in ${items.join(" ")}; do rm $f; done`).files.length, items.length);
  assert.equal(read("for i in {1..1000000}; do echo $i; done").reach, "nothing");
  assert.equal(read("f() { f | f & }; f").unread, undefined);
});

Deno.test("a large here-document and a command of many words are read whole", () => {
  const text = "rm a; it's $HOME (\n".repeat(60_000);
  const { commands: [cat, ...others] } = read(`cat > a <<'E'\n${text}E`);
  assert(cat.stdin === text && others.length === 0);
  const names = Array.from({ length: 10_000 }, (_, at) => `f${at}`);
  assert.equal(read(`rm ${names.join(" ")}`).files.length, names.length);
  assert.equal(read(names.join(" | ")).commands.length, names.length);
});

Deno.test("any text, in any dialect, ends in absolute paths", async () => {
  const pieces =
    "rm,cp,sed -i,cd,sh -c,eval,find,-exec,xargs,tar,git,python -c,cmd /c,printf,open(,a=,for,do"
      .split(",").map((word) => `${word} `);
  const signs = [
    ..."><'\"\\\n`&|;(){}[]*~@$,.:",
    "<<",
    "$(",
    "${",
    "$a",
    "2>&1",
    "{a,b}",
    "\uE000",
  ];
  const text = fc.array(
    fc.oneof(fc.constantFrom(...pieces), fc.constantFrom(...signs), fc.string({ maxLength: 3 })),
    { maxLength: 25, size: "max" },
  );
  await fc.assert(
    fc.property(text, fc.constantFrom("bash", "powershell"), (parts, dialect) => {
      for (const { path } of readShell(parts.join(""), dialect, PLACE).files) {
        assert.match(path, /^(\/|\w:\/)/);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});
