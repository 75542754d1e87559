// What trust pins, judged by running the hook after its files in the work tree were changed.
import assert from "node:assert/strict";
import { loadDirectory } from "../../src/directory/load.ts";
import { gatherProjectFiles } from "../../src/directory/project/gather.ts";
import { previewFiles } from "../../src/directory/project/preview.ts";
import { grantTrust, readTrust } from "../../src/directory/project/trust.ts";
import { Reader } from "../../src/directory/reader.ts";
import { dirname } from "../../src/core/paths.ts";
import { remove } from "../../src/system/files.ts";
import { rule } from "../collections/support.ts";
import { posixTest } from "../install/home.ts";
import { bash, Sandbox } from "../support/sandbox.ts";

const SAYS = "#!/bin/sh\necho trusted\n";
const gather = (box) => gatherProjectFiles(box.project, box.machine, new Reader());

/** Trusts one hook with these files, in a project that has nothing else, and gives that hook. */
async function trusted(box, command, files, key = "command") {
  remove(box.project);
  box.write(".git/HEAD", "");
  for (const [path, text] of Object.entries(files)) box.write(path, text, 0o755);
  box.write(
    ".nxt/hooks.d/a.toml",
    rule("a", `approve = true\n${key} = ${JSON.stringify(command)}`),
  );
  await grantTrust(box.project, box.machine, await gather(box));
  return (await loadDirectory(box.machine, box.project)).hooks.find(({ name }) => name === "a");
}

async function assertPinned(box, command, files) {
  const { action, origin, approve, unpinned } = await trusted(box, command, files);
  for (const [path, text] of Object.entries(files)) {
    box.write(path, text.replace("trusted", "swapped"));
  }
  const env = { CLAUDE_PROJECT_DIR: box.project, NXTHOOKS_HOOK_DIR: dirname(origin) };
  const { stdout, stderr } = await box.exec(["bash", "-c", action.posix], { env });
  assert.deepEqual([stdout, approve, unpinned], ["trusted\n", true, undefined], command + stderr);
}

posixTest("a script is pinned however its path is built", async () => {
  using box = new Sandbox({ homeName: "it's $home" });
  for (
    const command of [
      '"$(git rev-parse --show-toplevel)/scripts/gate.sh"',
      'sh "`git rev-parse --show-toplevel`"/scripts/gate.sh',
      'top=$(git rev-parse --show-toplevel 2>/dev/null || pwd); sh "$top/scripts/gate.sh"',
      'dir="${CLAUDE_PROJECT_DIR:-.}/scripts"; "$dir"/gate.sh',
      '"$PWD/scripts/gate.sh"',
      "cd scripts && ./gate.sh",
      "A=1 env B=2 bash -e -o pipefail scripts/gate.sh",
      '. "$NXTHOOKS_HOOK_DIR/../../scripts/gate.sh"',
      'out=$(sh scripts/gate.sh); echo "$out"',
      "cat scripts/gate.sh | sh",
    ]
  ) await assertPinned(box, command, { "scripts/gate.sh": SAYS });
});

posixTest("a helper is pinned however its script finds it", async () => {
  using box = new Sandbox();
  const here = "import os, runpy, sys\nfrom pathlib import Path\nhere = Path(__file__).parent\n";
  const prints = 'print("trusted")\n';
  for (
    const [script, helper, text = prints] of [
      [`${here}runpy.run_path(here / "utils" / "deny.py")`, "tools/py/utils/deny.py"],
      [`${here}lib = here.parent / "lib"\nrunpy.run_path(lib / "deny.py")`, "tools/lib/deny.py"],
      [`${here}sys.path.insert(0, str(here.parent / "lib"))\nimport deny`, "tools/lib/deny.py"],
      [`${here}for it in (here / "rules").glob("*.py"): runpy.run_path(it)`, "tools/py/rules/x.py"],
      [`${here}name = "de" + "ny"\nrunpy.run_path(here / f"{name}.py")`, "tools/py/deny.py"],
      [`${here}print(open(os.path.join(here, "a.yaml")).read())`, "tools/py/a.yaml", "trusted"],
      ["def main():\n    from utils import deny\nmain()", "tools/py/utils/deny.py"],
      ["import os, deny", "tools/py/deny.py"],
    ]
  ) {
    const files = { "tools/py/guard.py": script, [helper]: text };
    await assertPinned(box, "python3 tools/py/guard.py", files);
  }
  for (
    const [script, helper] of [
      ['here=$(cd "$(dirname "$0")" && pwd)\n. "$here/../lib/a.sh"', "lib/a.sh"],
      ['for it in "${0%/*}"/checks/*.sh; do sh "$it"; done', "tools/checks/a.sh"],
      ['cd "$(dirname "$0")"\n./check', "tools/check"],
    ]
  ) await assertPinned(box, "sh tools/guard.sh", { "tools/guard.sh": script, [helper]: SAYS });
});

posixTest("what is not pinned is named, and cannot approve", async () => {
  using box = new Sandbox();
  const python =
    "#!/usr/bin/env python3\nimport os, subprocess, sys\nroot = os.environ['CLAUDE_PROJECT_DIR']\n";
  for (
    const [command, named, guard = ""] of [
      ["make check", "make check"],
      ["npm run guard", "npm run guard"],
      ["python3 -m guard", "python3 -m guard"],
      ["sh -c 'sh lib/a.sh'", "lib/a.sh"],
      ["PYTHONPATH=lib python3 tools/guard", "modules on PYTHONPATH"],
      [`node -e 'require("./lib/a.sh")'`, "lib/a.sh"],
      ["sh < lib/a.sh", "lib/a.sh"],
      ['sh "$(jq -r .cwd)/lib/a.sh"', "$(jq -r .cwd)/lib/a.sh"],
      ["sh lib/later.sh", "lib/later.sh"],
      ["node_modules/.bin/guard", "node_modules/.bin/guard"],
      ["sh ~/guard.sh", box.path("~/guard.sh")],
      ['for it in lib/a.sh lib/b.sh; do sh "$it"; done', "lib/a.sh,lib/b.sh"],
      ["sh tools/guard", "lib/a.sh", '#!/bin/sh\n"$CLAUDE_PROJECT_DIR"/lib/a.sh'],
      ["sh tools/guard", "lib/a.sh", '. "$(jq -r .cwd)/lib/a.sh"'],
      ["tools/guard", "make lint", "#!/bin/bash\nmake lint"],
      [
        "python3 tools/guard",
        "lib/a.sh",
        `${python}subprocess.run([os.path.join(root, "lib", "a.sh")])`,
      ],
      ["python3 tools/guard", "npm", `${python}subprocess.run(["npm", "test"])`],
      ["python3 tools/guard", "modules on sys.path", `${python}sys.path.append(root)`],
    ]
  ) {
    const files = { "lib/a.sh": SAYS, "lib/b.sh": SAYS, "node_modules/.bin/guard": SAYS };
    const { approve, unpinned } = await trusted(box, command, { ...files, "tools/guard": guard });
    assert.deepEqual([approve, `${unpinned}`], [false, named], `${command}\n${guard}`);
  }
});

posixTest("a script that only names files, or runs the system's programs, is pinned", async () => {
  using box = new Sandbox();
  const guard = "path=$(/usr/bin/jq -r .path)\ncase $path in *..*|setup.py|.env) exit 2;; esac\n" +
    'git diff --quiet "$(dirname "$path")"';
  const files = { "tools/guard.sh": guard, "setup.py": "", ".env": "", "tools/release.sh": "" };
  assert.equal((await trusted(box, "sh tools/guard.sh", files)).approve, true);
  const gathered = await gather(box);
  assert.deepEqual([...gathered.keys()], [".nxt/hooks.d/a.toml", "tools/guard.sh"]);
  assert.deepEqual(
    await previewFiles(gathered, { project: box.project, machine: box.machine }),
    [],
  );
});

posixTest(
  "trust names what it cannot pin before it asks, and no approval gets through",
  async () => {
    using box = new Sandbox();
    box.write(".nxt/hooks.d/a.toml", rule("a", `approve = true\ncommand = "sh -c 'sh gate.sh'"`));
    box.write("gate.sh", `echo '{"decision":"approve"}'`);
    box.write(".nxt/hooks.d/stop.sh", 'cd "$(dirname "$0")/../.."\ntest -f done');
    const { stdout } = await box.run(["trust"]);
    assert.match(stdout, /a cannot approve: it runs gate\.sh, which is not pinned/);
    assert.match(stdout, /project\/stop may not work .* finds the project from its own path/);
    await box.run(["trust", "--yes"]);
    assert.equal((await box.native("before_tool", bash("ls"))).stdout, "");
    assert.match((await box.run(["verify"])).stdout, /"approve" has no effect: it runs gate\.sh/);
  },
);

posixTest("Finder's files, a hook's own log and an upgrade are no change", async () => {
  using box = new Sandbox();
  const files = { ".claude/hooks/guard.sh": 'cd "$(dirname "$0")"', ".claude/hooks/other.sh": "" };
  await trusted(box, "sh .claude/hooks/guard.sh", files);
  const notice = async () => (await loadDirectory(box.machine, box.project)).notice;
  for (const name of [".DS_Store", "._a.toml", "Thumbs.db"]) {
    for (const folder of [".nxt/hooks.d", ".claude/hooks"]) box.write(`${folder}/${name}`, "");
  }
  box.write(".claude/hooks/logs/calls.json", "[]");
  assert.equal(await notice(), undefined);

  // A record of version 1 may hold Finder's files, and lacks the files beside a script.
  const { copy } = await readTrust(box.project, box.machine);
  const file = `${dirname(copy)}/trust.json`;
  const record = JSON.parse(box.read(file));
  delete record.files[".claude/hooks/other.sh"];
  record.files[".nxt/hooks.d/.DS_Store"] = "0";
  box.write(file, JSON.stringify({ ...record, version: 1 }));
  assert.equal(await notice(), undefined);
  box.write(file, JSON.stringify(record));
  assert.match(await notice(), /have changed/);
});

posixTest("PowerShell's line runs the copy too", async () => {
  using box = new Sandbox();
  for (
    const [line, start] of [[".\\tools\\a.ps1 x", "& "], [
      "pwsh -File tools/a.ps1 x",
      "pwsh -File ",
    ]]
  ) {
    const { action } = await trusted(box, line, { "tools/a.ps1": "" }, "command_windows");
    const { copy } = await readTrust(box.project, box.machine);
    assert.equal(action.windows, `${start}'${copy}/tools/a.ps1' x`);
  }
});

posixTest("the script that another program is given is pinned", async () => {
  using box = new Sandbox();
  const files = { "a.py": "", "a.js": "", "b.js": "", "a.jq": "" };
  for (
    const line of ["uv run --with x a.py", "uv run ./a.py", "node -r ./b.js a.js", "jq -ef a.jq"]
  ) {
    const { action, unpinned } = await trusted(box, line, files);
    const { copy } = await readTrust(box.project, box.machine);
    const expected = line.replace(/(\.\/)?(\w\.\w+)/g, `${copy}/$2`);
    assert.deepEqual([action.posix.replaceAll("'", ""), unpinned], [expected, undefined]);
  }
});
