import assert from "node:assert/strict";
import * as fc from "fast-check";
import { analyseShell } from "../../src/shell/analyse.ts";
import { parsePlain } from "../../src/shell/bash/plain.ts";
import { readWith } from "../../src/shell/whole_call.ts";
import { PLACE, read } from "./support.ts";

Deno.test("a plain command has the same facts as unbash would give it", async () => {
  const start = fc.constantFrom(
    "rm",
    "cat",
    "cd",
    "cp",
    "git",
    "echo",
    "sh -c",
    "./x",
    "if",
    "a=b",
    "export",
    "time",
  );
  const part = fc.constantFrom(
    ..."a b.txt sub -r ~ ~/x k=~ * ? 2 12 = @ + , / ..".split(" "),
    ...["''", '""', "'a b'", '"a;b"', "'*'", '"a\\|b"', '"~"', "'$x'", "'\n'"],
  );
  const word = fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join(""));
  const gap = fc.constantFrom(
    " ",
    " ",
    " ",
    " ",
    "\t",
    " > ",
    " >>",
    " 2>",
    " 2>&",
    " <",
    ">",
    " &>",
    " <<",
  );
  const command = fc.tuple(start, fc.array(fc.tuple(gap, word), { maxLength: 3 }));
  const separator = fc.constantFrom(" && ", "||", " | ", "|", "; ", "\n", " & ", ";;", "|&");
  const scripts = fc.tuple(command, fc.array(fc.tuple(separator, command), { maxLength: 2 }))
    .map((pieces) => pieces.flat(Infinity).join(""));
  const plain = (await fc.sample(scripts, { seed: 1, numRuns: 4000 })).filter(parsePlain);
  assert(plain.length > 500, `only ${plain.length} scripts were plain`);
  // A comment is not plain, and changes nothing else.
  for (const script of plain) assert.deepEqual(read(script), read(`${script} # x`), script);
});

Deno.test("a usual read-only command needs neither of the late parts", () => {
  const text = 'cd sub && git status --short; grep -rn "a\\|b" *.ts 2>/dev/null | head -5\n';
  assert.equal(readWith({}, { text, dialect: "bash", place: PLACE }).reach, "nothing");
});

Deno.test("the parts are loaded as a command turns out to need them", async () => {
  for (const text of ["ls", "cp a b", "rm $(echo a)", "sh -c 'cp $1 b' _ a", "rm 'a"]) {
    assert.deepEqual(await analyseShell(text, "bash", PLACE), read(text), text);
  }
});
