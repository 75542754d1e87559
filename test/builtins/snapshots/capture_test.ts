import assert from "node:assert/strict";
import { readLog } from "../../../src/workspace/changes/log.ts";
import { bash } from "../../support/sandbox.ts";
import { COMMIT, posixTest, unprivilegedTest, Workshop } from "./support.ts";

const objects = (box) => box.sh(`find '${box.store().folder}/git/objects' -type f | sort`);

posixTest(
  "nothing is stored when nothing changed, for a read-only call, or in a dry run",
  async () => {
    using box = new Workshop();
    box.write("a", "1");
    await box.fire("before_tool", bash("make"), { dry: true });
    await box.agentRuns("ls");
    await box.fire("stop");
    assert.ok(!box.exists("~/.local"));
    await box.agentRunsScript(":");
    const stored = objects(box);
    await box.agentRuns("touch a");
    assert.equal(objects(box), stored);
    assert.equal((await box.listed()).length, 1);
    assert.equal(Deno.statSync(box.store().folder).mode & 0o077, 0);
  },
);

posixTest("nested repositories, with or without a commit, and submodules are stored", async () => {
  using box = new Workshop();
  box.sh(
    `git init -q; for r in fresh fresh/inner ~/library; do git init -q $r; echo $r > $r/file; done
    git init -q empty; (cd ~/library; git add .; ${COMMIT})
    git -c protocol.file.allow=always submodule -q add ~/library module; echo edited >> module/file
    echo /module/file > .gitignore`,
  );
  const before = box.tree();
  await box.agentRuns("find . -name file -delete; touch empty/new");
  await box.undo();
  assert.deepEqual(box.tree(), before);
});

posixTest("the user's git setup neither changes the bytes nor is touched", async () => {
  using box = new Workshop();
  box.fill();
  box.write("bulk/crlf.txt", "a\r\nb\n$Id: x $\n");
  box.sh(`git init -q; echo '*.gen' > .gitignore; echo kept > forced.gen; git add -f .; ${COMMIT}
    git worktree add -q ~/tree; echo '* text eol=crlf ident filter=lfs' > .gitattributes`);
  const trap = box.write(
    "~/hooks/post-index-change",
    `#!/bin/sh\ntouch '${box.root}/ran'; exit 1\n`,
    0o755,
  );
  const config =
    `[core]\nhooksPath = ~/hooks\nautocrlf = true\nfsmonitor = ${trap}\n[commit]\ngpgSign = true
    [filter "lfs"]\nclean = ${trap}\nsmudge = ${trap}\nrequired = true\n`;
  box.write("~/.gitconfig", config);
  box.write(".git/config", box.read(".git/config") + config);
  const env = {
    GIT_DIR: box.path(".git"),
    GIT_INDEX_FILE: box.path(".git/index"),
    GIT_OBJECT_DIRECTORY: box.path(".git/objects"),
  };
  for (const cwd of [box.project, box.path("~/tree")]) {
    const before = [box.tree(), box.tree(box.path("~/tree"))];
    await box.dispatch("before_tool", { ...bash("./clean"), cwd, session_id: cwd }, { env });
    box.sh(`cd '${cwd}'; rm -r bulk forced.gen`);
    assert.equal((await box.run(["undo", "--yes"], { cwd, env })).code, 0);
    assert.deepEqual([box.tree(), box.tree(box.path("~/tree"))], before);
  }
  assert.ok(!box.exists(`${box.root}/ran`));
});

posixTest(
  "ignored folders are not stored, whichever rule names them, and large files are listed",
  async () => {
    using box = new Workshop();
    Object.assign(box.settings, { max_files: 20, max_file_mb: 0.001 });
    box.env.NXT_STATE_HOME = box.path("state");
    for (const folder of ["build", "node_modules", "local", "global"]) box.fill(folder);
    box.sh(
      `git init -q; echo build > .gitignore; echo local > .git/info/exclude; echo global > ~/ignore
    git config --global core.excludesFile '~/ignore'; head -c 5000 /dev/zero > big`,
    );
    await box.agentRuns("touch a");
    assert.deepEqual((await box.listed()).map(({ partial, changed }) => [partial, changed]), [[
      undefined,
      ["a"],
    ]]);
    assert.match((await box.run(["snapshots"])).stdout, /Left out.*\n {2}big: over 0.001 MB\n$/);
  },
);

unprivilegedTest(import.meta, "what could not be read is not taken for absent", async () => {
  using box = new Workshop();
  box.fill();
  box.sh("mkdir closed; echo 1 > closed/a; echo 2 > file; chmod 0 closed file");
  await box.agentRunsScript("chmod 700 closed file; touch added");
  assert.deepEqual(Object.keys((await box.undo()).left).sort(), ["closed", "closed/a", "file"]);
  assert.deepEqual([box.sh("cat closed/a file"), box.exists("added")], ["1\n2\n", false]);
});

posixTest(
  "the log holds a command's programs, flags and paths, and none of its values",
  async () => {
    using box = new Workshop();
    const commands = {
      "printf 'API_KEY=%s\\n' hunter2 >> .env": "printf .env",
      "echo hunter2 | docker login --password-stdin": "echo | docker login --password-stdin",
      "PASSWORD=hunter2 deploy --token hunter2 hunter2": "deploy --token",
    };
    for (const command of Object.keys(commands)) await box.begin(bash(command));
    assert.deepEqual(readLog(box.store()).map(({ title }) => title), Object.values(commands));
    assert.doesNotMatch(box.read(`${box.store().folder}/log.jsonl`), /hunter2/);
  },
);

posixTest("the home folder is never walked, but an edited file in it is stored", async () => {
  using box = new Workshop();
  box.project = box.home;
  box.sh("echo 1 > a; echo 2 > b");
  await box.agentWrites("a", "changed");
  assert.equal(objects(box).trim().split("\n").length, 2);
  await box.undo();
  assert.equal(box.read("a"), "1\n");
});

posixTest(
  "a folder is stored although the home folder around it is a repository of dotfiles",
  async () => {
    using box = new Workshop();
    box.sh("git init -q ~; echo '*' | tee ~/.gitignore > ~/.git/info/exclude");
    box.project = box.path("~/notes");
    box.write("a", "1");
    await box.dispatch("before_tool", bash("./clean"));
    box.sh("rm a");
    await box.dispatch("after_tool", bash("./clean"));
    await box.run(["undo", "--yes"]);
    assert.equal(box.read("a"), "1");
  },
);

posixTest(
  "a damaged index, note or log line costs no later snapshot, and a later format is refused",
  async () => {
    using box = new Workshop();
    box.fill();
    await box.agentWrites("a", "1");
    const { folder } = box.store();
    for (
      const damage of [
        "for f in indexes/*; do echo x > $f; done",
        "rm -r indexes",
        "echo { | tee *.json >> log.jsonl",
      ]
    ) {
      box.sh(`cd '${folder}'; ${damage}`);
      const before = box.tree();
      await box.agentRuns("rm -r bulk/1 a");
      await box.undo();
      assert.deepEqual(box.tree(), before);
    }
    box.write(`${folder}/store.json`, '{"format":2}');
    await assert.rejects(box.agentWrites("a", "2"), /have format 2/);
  },
);
