import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readShell } from "../../src/shell/mod.ts";
import { toText } from "../../src/system/files.ts";
import { Sandbox } from "../support/sandbox.ts";

const posix = { ignore: Deno.build.os === "windows" };
const pathsOf = (box: Sandbox, script: string) =>
  readShell(script, "bash", { ...box.machine, cwd: box.project }).files.map(({ path }) =>
    path.slice(box.project.length + 1)
  );

Deno.test("a wildcard stands for what the shell makes of it", posix, async () => {
  using box = new Sandbox();
  for (const file of ["a", "ab", "b.a", ".a", "ba/a", "ba/.b", "bb/ab", "a+/b"]) {
    box.write(file, "");
  }
  const part = fc.array(fc.constantFrom("a", "b", ".a", "+", "*", "?", "[ab]"), {
    minLength: 1,
    maxLength: 3,
  });
  const words = fc.array(part.map((pieces) => pieces.join("")), { minLength: 1, maxLength: 2 })
    .map((parts) => parts.join("/")).filter((word) => /[*?[]/.test(word));
  await fc.assert(
    fc.property(words, (word) => {
      const args = ["-c", `for f in ${word}; do [ -e "$f" ] && echo "$f"; done`];
      const { stdout } = new Deno.Command("/bin/sh", { args, cwd: box.project, clearEnv: true })
        .outputSync();
      assert.deepEqual(
        // Brackets that match nothing are taken for a name.
        pathsOf(box, `rm ${word}`).filter((path) => path !== word).sort(),
        toText(stdout).split("\n").filter(Boolean).sort(),
      );
    }),
    { seed: 1, numRuns: 200 },
  );
});

Deno.test("brackets in a name stay text, and so does a quoted star", posix, () => {
  using box = new Sandbox();
  box.write("app/[id]/page.tsx", "");
  for (
    const script of ["rm app/[id]/page.tsx", 'rm "app/[id]"/*', "cd 'app/[id]' && rm $PWD/*.tsx"]
  ) {
    assert.deepEqual(pathsOf(box, script), ["app/[id]/page.tsx"], script);
  }
  assert.deepEqual(pathsOf(box, "rm '*' $DIR/*"), ["*"]);
});

Deno.test("one script lists a bounded number of folders, and still finds paths", () => {
  let listed = 0;
  const namesIn = () => (listed++, ["a", "b", "c"]);
  const { files } = readShell("rm */*/*/*/*/*/*/*/*/*/*/*;".repeat(1000), "bash", {
    os: "linux",
    home: "/h",
    cwd: "/",
    namesIn,
  });
  assert(files.length > 1 && listed + files.length <= 2001);
  assert(files.some(({ path, recursive }) => path === "/" && recursive), "the rest is not lost");
});
