import assert from "node:assert/strict";
import * as fc from "fast-check";
import { remove } from "../../../src/system/files.ts";
import { environmentAt, pictureOf } from "../../shell/scratch.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { assertAnswers, createJudge, startWithLargeFile } from "./judge.ts";

const CASES = Number(Deno.env.get("SHELL_TEST_CASES") ?? 400);
const SEED = Number(Deno.env.get("SHELL_TEST_SEED") ?? 1);

// Every path is relative and has no `..`, so real bash reaches nothing outside its scratch tree.
const folder = fc.constantFrom("w", "v", "data", "w/data", "v/data", "v/w");
const path = fc.oneof(
  folder,
  folder,
  fc.tuple(folder, fc.constantFrom("large.bin", "*", "*.bin", "*/large.bin", "d*"))
    .map((names) => names.join("/")),
);
const move = fc.tuple(path, folder, fc.constantFrom("", "", "/"))
  .map(([from, to, slash]) => `mv ${from} ${to}${slash}`);
const script = fc.tuple(
  fc.constantFrom("", "mkdir w", "mkdir v", "mkdir w v"),
  fc.constantFrom("mv data w", "mv data v", "mv data/large.bin w", "mv data/* w"),
  fc.array(move, { maxLength: 3 }),
  fc.oneof(
    path.map((it) => `rm -rf ${it}`),
    folder.map((it) => `find ${it} -name '*.bin' -delete`),
  ),
).map((steps) => steps.flat().filter(Boolean).join(" && "));

Deno.test("where real bash moves a large file about and then destroys it, safety asks", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  using box = new Sandbox();
  await startWithLargeFile(box);
  const tree = box.path("~/tree");
  const losing = [];
  for (const text of await fc.sample(script, { seed: SEED, numRuns: CASES })) {
    remove(tree);
    box.write("~/tree/data/large.bin", "x");
    const bash = { args: ["-c", text], cwd: tree, clearEnv: true, env: environmentAt(tree) };
    new Deno.Command("/bin/bash", bash).outputSync();
    const files = [...pictureOf(tree).keys()].filter((each) => Deno.lstatSync(each).isFile);
    if (files.length === 0) losing.push(text);
  }
  assert(losing.length > CASES / 50, `only ${losing.length} scripts destroy the file`);
  await assertAnswers(createJudge(box.machine, box.project), { rule: "delete", ask: losing });
});

Deno.test("past the limits, every move before a delete counts as a delete", async () => {
  using box = new Sandbox();
  await startWithLargeFile(box);
  const moves = (count) => Array.from({ length: count }, (_, n) => `mv a${n} b${n}`).join("\n");
  await assertAnswers(createJudge(box.machine, box.project), {
    rule: "delete",
    ask: [
      `mv data old\n${moves(1500)}\nrm notes.txt`,
      `mv data old\n${"mv a/ b/; mv b/ a/\n".repeat(7)}rm notes.txt`,
    ],
    pass: [
      `mv data old\n${moves(500)}\nrm notes.txt`,
      `rm notes.txt\nmv data old\n${moves(1500)}`,
    ],
  });
});
