import assert from "node:assert/strict";
import { tend } from "../../../src/builtins/snapshots/background.ts";
import { expire } from "../../../src/builtins/snapshots/expiry.ts";
import { readLog } from "../../../src/workspace/changes/log.ts";
import { writeNote } from "../../../src/workspace/changes/store.ts";
import { bash } from "../../support/sandbox.ts";
import { COMMIT, pause, posixTest, Workshop } from "./support.ts";

const objects = (box) => box.sh(`find '${box.store().folder}/git/objects' -type f | sort`);

posixTest(
  "nothing is stored when nothing changed, for a read-only call, or in a dry run",
  async () => {
    using box = new Workshop();
    box.write("a", "1");
    await box.fire("before_tool", bash("make"), { dry: true });
    await box.agentRuns("ls");
    await box.fire("stop");
    assert.deepEqual(box.tree(box.home), {});
    await box.agentRuns("sh -c true");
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

posixTest("what could not be read is not taken for absent", async () => {
  using box = new Workshop();
  box.fill();
  box.sh("mkdir closed; echo 1 > closed/a; echo 2 > file; chmod 0 closed file");
  await box.agentRuns("chmod 700 closed file; touch added");
  assert.deepEqual(Object.keys((await box.undo()).left).sort(), ["closed", "closed/a", "file"]);
  assert.deepEqual([box.sh("cat closed/a file"), box.exists("added")], ["1\n2\n", false]);
}, { ignore: Deno.uid() === 0 });

posixTest("a credential in a command is not written to the log", async () => {
  using box = new Workshop();
  const token = ["ghp", "Zk3vQ9xLr7TbW2mYc8NdH5sJf4GaU6pEo1Ri"].join("_");
  box.write(`${box.machine.folder("config", "grep")}/patterns.conf`, "acme-\\d+");
  await box.begin(bash(`deploy --token ${token} acme-1234`));
  await box.fire("after_tool_failure", bash("login --password refused-by-a-guard"));
  const log = JSON.stringify(readLog(box.store()));
  assert.ok(
    log.includes("deploy --token") && !log.includes(token.slice(8, -4)) &&
      !/refused|acme-1234/.test(log),
  );
});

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

posixTest("a slow project holds up one call, and the background takes over", async () => {
  using box = new Workshop();
  box.sh("echo 1 > a; echo 2 > b");
  box.config("[snapshots]\nwait_ms = 100\n");
  const gate = `${box.root}/open`;
  box.write(
    `${box.bin}/git`,
    `#!/bin/sh\nuntil [ -e ${gate} -o ! -e $0 ]; do /bin/sleep 0.05; done; exec /usr/bin/git "$@"\n`,
    0o755,
  );
  assert.match(
    (await box.native("before_tool", bash("rm a"))).answer.systemMessage,
    /takes over 100 ms/,
  );
  assert.equal((await box.native("before_tool", bash("rm a"))).stdout, "");
  box.sh(`rm a; touch ${gate}`);
  const store = box.store();
  for (
    let tries = 0;
    tries < 600 && !readLog(store).some(({ kind }) => kind === "session");
    tries++
  ) await pause(100);
  assert.match(
    (await box.run(["snapshots"])).stdout,
    /in the background[^]*\(partial\)[^]*takes over 100 ms/,
  );
  box.sh("rm b");
  const { id } = readLog(store).find(({ kind }) => kind === "before");
  assert.match((await box.run(["undo", id, "a", "--dry-run"])).stdout, /This snapshot is partial/);
  await box.undo({ paths: ["b"] });
  await box.undo();
  assert.equal(box.sh("cat a b"), "1\n2\n");
});

posixTest(
  "the background lifts the slow mark from a quick project, and sets it on one with too many files",
  async () => {
    using box = new Workshop();
    const job = {
      project: box.project,
      settings: box.settings,
      harness: "test",
      session: "s1",
      summary: "",
    };
    writeNote(box.store(), "slow", { reason: "slow", retryAt: 2 ** 50 });
    await tend(job, box.machine);
    await box.agentRuns("touch a");
    assert.equal((await box.listed())[0].partial, undefined);
    box.fill();
    box.settings.max_files = 100;
    await tend(job, box.machine);
    await box.agentRuns("touch b");
    assert.equal((await box.listed())[0].partial, "the project has over 100 files");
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

posixTest("snapshots expire by size and by age, and those that stay still restore", async () => {
  using box = new Workshop();
  box.fill();
  for (let round = 0; round < 6; round++) {
    await box.agentRuns("head -c 200000 /dev/urandom > noise");
  }
  const before = box.tree();
  await box.agentRuns("rm -r noise bulk");
  box.settings.max_store_mb = 0.7;
  const store = box.store();
  await expire(store, { graceMs: 0 });
  const kept = (await box.listed()).length;
  assert.ok(kept > 1 && kept < 5, `${kept} kept`);
  assert.ok(
    Number(box.sh(`find '${store.folder}/git/objects' -type f -exec cat {} + | wc -c`)) <
      0.8 * 2 ** 20,
  );
  const [, second] = await box.listed();
  await box.undo();
  assert.deepEqual(box.tree(), before);

  const fortnight = 14 * 24 * 3600_000;
  await expire(store, { now: second.time + fortnight, graceMs: 0 });
  assert.equal((await box.listed()).at(-1).id, second.id);
  await expire(store, { now: Date.now() + fortnight + 1000 });
  assert.ok(!box.exists(store.folder));
});
