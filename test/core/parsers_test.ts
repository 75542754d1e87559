import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readExit } from "../../src/core/answer.ts";
import { parsePatch } from "../../src/core/patch.ts";
import { parseShell, quoteForShell } from "../../src/core/shell.ts";
import { shellTargets } from "../../src/core/shell_targets.ts";
import { splitPatch } from "../../src/core/tools.ts";

const seeded = { seed: 1, numRuns: 300 };
const place = { os: "linux", home: "/home/a", cwd: "/p" };
const mixOf = (...pieces: string[]) =>
  fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string()), { maxLength: 30 }).map((list) =>
    list.join("")
  );

Deno.test("a patch gives back the files and lines that it was made from", async () => {
  const lines = fc.array(
    fc.oneof(fc.string(), fc.constantFrom("*** Delete File: x", "*** End Patch", "@@", "+", "-")),
    { maxLength: 5 },
  );
  const path = fc.stringMatching(/^\w[\w ./é-]{0,10}\w$/);
  const file = fc.record({
    operation: fc.constantFrom("add", "update", "delete"),
    path,
    before: lines,
    after: lines,
  })
    .map((it) => ({
      ...it,
      before: it.operation === "update" ? it.before : [],
      after: it.operation === "delete" ? [] : it.after,
    }));
  const verbs = { add: "Add", update: "Update", delete: "Delete" };
  await fc.assert(
    fc.property(fc.array(file), fc.constantFrom("\n", "\r\n"), (files, newline) => {
      const body = files.flatMap((
        { operation, path, before, after },
      ) => [
        `*** ${verbs[operation]} File: ${path}`,
        ...before.map((line) => `-${line}`),
        ...after.map((line) => `+${line}`),
      ]);
      assert.deepEqual(
        parsePatch(["*** Begin Patch", ...body, "*** End Patch", ""].join(newline)),
        files,
      );
    }),
    seeded,
  );
});

Deno.test("an indented header, a move and lines after an early end are all seen", () => {
  const drafts = splitPatch(
    "*** Begin Patch\n  *** Update File: a \n*** Move to: b\n@@ def f\n keep\n-old\n***  End Patch\n+new\nEOF",
  );
  assert.deepEqual(drafts.map(({ input, action }) => [input, action]), [
    [{ file_path: "a", old_string: "", new_string: "" }, "delete"],
    [{ file_path: "b", old_string: "keep\nold", new_string: "keep\nnew" }, "write"],
  ]);
});

Deno.test("any words, once quoted, are read back as the same literal words", async () => {
  await fc.assert(
    fc.property(
      fc.array(mixOf("'", '"', "\\", "\n", "$(", "#", ">", " "), { minLength: 1, maxLength: 5 }),
      (words) => {
        const [command, ...others] = parseShell(words.map(quoteForShell).join(" "));
        assert.deepEqual([command.words.map(({ text, literal }) => [text, literal]), others], [
          words.map((word) => [word, true]),
          [],
        ]);
      },
    ),
    seeded,
  );
});

Deno.test("any script ends in absolute targets", async () => {
  await fc.assert(
    fc.property(
      mixOf(
        "rm ",
        "cp ",
        "sed -i ",
        "cd ",
        "sh -c ",
        ">",
        "<<",
        "'",
        '"',
        "\\",
        "\n",
        "$(",
        "`",
        "&",
        "2>&1",
        "(",
        ")",
        "{a,b}",
        "eval ",
      ),
      (script) => {
        for (const { path } of shellTargets(script, place)) assert.match(path, /^\//);
      },
    ),
    seeded,
  );
});

const TARGETS = {
  "sudo -u root rm a; /usr/bin/env -u X tee b; timeout -s 9 5s nice -n 3 rm c": [
    "delete /p/a",
    "write /p/b",
    "delete /p/c",
  ],
  "(cd sub && rm a); (rm b); rm c": ["delete /p/sub/a", "delete /p/b", "delete /p/c"],
  "pushd sub; rm a; popd; rm b; cd x; cd -; rm c; cd; rm d": [
    "delete /p/sub/a",
    "delete /p/b",
    "delete /p/c",
    "delete /home/a/d",
  ],
  'git commit -m "$(cat <<\'END\'\nSay "rm a; rm b\nand 5" > 4"\nEND\n)" && rm c': ["delete /p/c"],
  'echo "$(rm "a b")" $((1 << 2))\n(( n > 3 )) && rm c': ["delete /p/a b", "delete /p/c"],
  "bash -euo pipefail -c 'rm a'; eval 'rm b'; sh <<END\nrm c\nEND": [
    "delete /p/a",
    "delete /p/b",
    "delete /p/c",
  ],
  "mv .env{,.bak}; rm '{a,b}'": ["delete /p/.env", "write /p/.env.bak", "delete /p/{a,b}"],
  'cp --target-directory=out a; rm $PWD/b "$(pwd)/c"': [
    "read /p/a",
    "write /p/out/a",
    "delete /p/b",
    "delete /p/c",
  ],
  "echo hi > a 2>&1 && cat b >>'c d' 2>/dev/null": ["write /p/a", "write /p/c d"],
  "cat > a <<'END'\nrm b > c\nEND\ntee -a d": ["write /p/a", "write /p/d"],
  'echo "rm a > b" # > c': [],
  'rm -rf -- -x "$DIR/a" *.o $HOME/b ~/c': ["delete /p/-x", "delete /home/a/b", "delete /home/a/c"],
  "git rm -r a; git mv b c; git rm --cached d; git rm -rn e": [
    "delete /p/a",
    "delete /p/b",
    "write /p/c",
  ],
  "cp a b": ["read /p/a", "write /p/b"],
  "mv x/a y/": ["delete /p/x/a", "write /p/y/a"],
  "cp -t out a": ["read /p/a", "write /p/out/a"],
  "sed -i.bak 's/a/b/' a; sed -i '' -e s/a/b/ b; sed s/a/b/ c": ["edit /p/a", "edit /p/b"],
  "cd sub && sudo X=1 /bin/rm ../a; bash -lc 'echo > b'": ["delete /p/a", "write /p/sub/b"],
  "true; apply_patch <<END\n*** Begin Patch\n*** Add File: a\n+x\n*** End Patch\nEND": [
    "write /p/a",
  ],
};

Deno.test("a shell command's literal targets are found", () => {
  for (const [script, expected] of Object.entries(TARGETS)) {
    assert.deepEqual(
      shellTargets(script, place).map(({ action, path }) => `${action} ${path}`),
      expected,
      script,
    );
  }
});

Deno.test("a denial in JSON is found among any log lines, however the hook ended", async () => {
  const logs = fc.array(mixOf("{", "}", '{"level":"info"}', "CTX:"), { maxLength: 5 }).map((
    lines,
  ) => lines.map((line) => `log ${line}\n`).join(""));
  await fc.assert(
    fc.property(
      logs,
      logs,
      fc.constantFrom(0, 2),
      fc.constantFrom(0, 1, 2),
      (before, after, indent, code) => {
        const denial = JSON.stringify(
          { hookSpecificOutput: { permissionDecision: "deny", permissionDecisionReason: "no" } },
          null,
          indent,
        );
        const { decision, reason } = readExit({
          code,
          stdout: `${before}${denial}\n${after}`,
          stderr: "",
        });
        assert.deepEqual([decision, reason], ["block", "no"]);
      },
    ),
    seeded,
  );
});

Deno.test("a denial is found when it is indented, or in the middle of a long JSON log", () => {
  const denial = { decision: "block", reason: "no" };
  const log = '{"level":"info"}\n'.repeat(300) + "{not json}\n";
  const indented = JSON.stringify(denial, null, 2).replace(/^/gm, "    ");
  for (const stdout of [`${log}${JSON.stringify(denial)}\n${log}`, `checking\n${indented}\ndone`]) {
    assert.equal(readExit({ code: 0, stdout, stderr: "" }).decision, "block");
  }
});

Deno.test("a denial that cannot be read is a failure, never a pass", () => {
  const garbled = [
    '{"level":"info"}\n{"decision": "block", "reason": "a "b""}',
    "{'decision': 'block'}",
    `${"{torn}\n".repeat(100)}{"decision": "block"}`,
    "{\n  hookSpecificOutput: { permissionDecision: 'deny' }\n}",
    '{"hookSpecificOutput": {"permissionDecision": "denied"}}',
  ];
  for (const stdout of garbled) assert(readExit({ code: 0, stdout, stderr: "" }).failure, stdout);
  for (
    const stdout of [
      "{not json}",
      "the decision: fine",
      '{"hookSpecificOutput":{"permissionDecision":"defer"}}',
    ]
  ) {
    assert.equal(readExit({ code: 0, stdout, stderr: "" }).failure, undefined, stdout);
  }
});
