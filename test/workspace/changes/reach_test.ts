import assert from "node:assert/strict";
import { reachOf } from "../../../src/workspace/changes/reach.ts";
import { toolCall } from "../../../src/core/tools.ts";
import { analyseCall } from "../../../src/shell/analyse.ts";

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
  anything: ["make", "rm *.o", "rm $x", "git stash drop", "git checkout ."],
  something: [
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
    "git -c alias.x=y status",
    "git diff --output=a",
    "rm *.o",
    "rm {a,b}",
    "mv -b a b",
    "rm link/../a",
    "rm '~'",
    "cd src; rm a",
  ],
};

async function reach(name, args) {
  const place = { os: "linux", home: "/h", cwd: "/p" };
  return reachOf(await analyseCall(toolCall(name, args, { tools: {}, place }), place));
}

Deno.test("only a plainly read-only command skips the snapshot", async () => {
  const wrong = [];
  for (const [expected, scripts] of Object.entries(SCRIPTS)) {
    for (const command of scripts) {
      const found = await reach("Bash", { command });
      if (expected === "something" ? found === "nothing" : found !== expected) {
        wrong.push([command.slice(0, 50), found]);
      }
    }
  }
  assert.deepEqual(wrong, []);
});

Deno.test("a tool that we do not know can change anything", async () => {
  assert.equal(await reach("Read", { file_path: "a" }), "nothing");
  assert.equal(await reach("Write", { file_path: "a" }), "files");
  assert.equal(await reach("Write", {}), "anything");
  assert.equal(await reach("mcp__fs__move", {}), "anything");
});
