import assert from "node:assert/strict";
import { reachOf, reachOfScript } from "../../../src/workspace/changes/reach.ts";
import { toolCall } from "../../../src/core/tools.ts";

const SCRIPTS = {
  nothing: [
    "ls -la src/*",
    "rg -n 'foo\\(' src | head -20",
    'grep -rn "a\\|b(" . 2>/dev/null',
    "cd src && git status --short; git log -3 2>&1",
    "find . -name '*.ts' | sort | uniq -c",
    "sed -n 1,20p src/*.ts",
    "rg x ~/notes ../other",
  ],
  targets: ["rm -rf src", "echo hi > a", "mv a b && cat b | tee -a c", "> a"],
  anything: [
    "",
    "make",
    "./ls",
    "PATH=. ls",
    "ls; python x.py",
    "echo $(rm a)",
    'echo "$(rm a)"',
    'echo "`rm a`"',
    'echo "\'" $(rm a) "\'"',
    "echo \\' $(rm a) \\'",
    "ls # it's\nrm $a # '",
    "cat <(rm a)",
    "cat <<E\n$(rm a)\nE",
    "ls > $OUT",
    "find . -delete",
    "find . -exec rm {} +",
    "find . $FLAGS",
    "sort -uo a a",
    "sort --out=a a",
    "uniq a b",
    "sed -i s/a/b/ a",
    "sed -n 1p -i a",
    "sed -n 'w b' a",
    "rg --pre ./x y",
    "git checkout .",
    "git -c alias.x=y status",
    "git diff --output=a",
    "rm *.o",
    "rm {a,b}",
    "mv -b a b",
    "rm link/../a",
    "rm '~'",
    "cd src; rm a",
    "ls ".repeat(5000),
  ],
};

Deno.test("only a plainly read-only command skips the snapshot", () => {
  for (const [reach, scripts] of Object.entries(SCRIPTS)) {
    for (const script of scripts) assert.equal(reachOfScript(script), reach, script);
  }
});

Deno.test("a tool that we do not know can change anything", () => {
  const reach = (name, args) =>
    reachOf(toolCall(name, args, { tools: {}, place: { os: "linux", home: "/h", cwd: "/p" } }));
  assert.deepEqual(
    [
      reach("Read", { file_path: "a" }),
      reach("Write", { file_path: "a" }),
      reach("Write", {}),
      reach("mcp__fs__move", {}),
    ],
    ["nothing", "files", "anything", "anything"],
  );
});
