// Undo never leaves the user with less than they had.
import assert from "node:assert/strict";
import { COMMIT, posixTest, unprivilegedTest, Workshop } from "./support.ts";

posixTest("what a call made stays when its source cannot come back", async () => {
  const cases = {
    "gzip big.csv": "big.csv.gz",
    "gzip -c big.log > log.gz; rm big.log": "log.gz",
    "gzip -c big.csv > cut.gz; : > big.csv": "cut.gz",
    "tar czf data.tgz data; rm -r data": "data.tgz",
    "head -c 9000 big.csv >> small.csv; rm big.csv": "small.csv",
  };
  for (const [command, copy] of Object.entries(cases)) {
    for (const how of ["agentRuns", "agentRunsScript"]) {
      using box = new Workshop();
      box.settings.max_file_mb = 0.01;
      box.fill("data", 201);
      box.sh(
        `printf '*.log\\ndata/\\n' > .gitignore
        yes row | head -n 5000 | tee big.csv > big.log; echo 1 | tee small.csv > a`,
      );
      await box[how](`${command}; echo 2 > a`);
      const made = box.read(copy);
      const [{ id }] = await box.listed();
      assert.match((await box.undo()).left[copy], /only copy/, command);
      assert.deepEqual([box.read(copy), box.read("a")], [made, "1\n"], command);
      if (copy === "small.csv") continue;
      await box.undo({ id, paths: [""] });
      assert.equal(box.read(copy), made, command);
    }
  }
});

posixTest(
  "a small ignored file comes back when deleted, and when changed only by name",
  async () => {
    using box = new Workshop();
    box.sh(
      `printf '.env\\n*.log\\n*.o\\n' > .gitignore; mkdir config
      echo 1 | tee .env app.log > config/.env`,
    );
    for (let at = 0; at < 400; at++) box.write(`${at}.o`, "");
    const before = box.tree();
    for (const script of ["x=.env; rm $x", "find . -name .env -delete", "gzip app.log"]) {
      await box.agentRunsScript(script);
      assert.deepEqual([(await box.undo()).left, box.tree()], [{}, before], script);
    }
    await box.agentRunsScript("echo 2 > .env; echo new > new.log");
    assert.equal(await box.undo(), undefined);
    await box.undo({ paths: [".env"] });
    assert.equal(box.sh("cat .env new.log"), "1\nnew\n");
  },
);

posixTest("folders get their permissions back, and empty ones return and go", async () => {
  using box = new Workshop();
  box.sh("mkdir -pm 700 keys/empty; chmod 700 keys; echo 1 > keys/id; chmod 600 keys/id");
  const before = box.tree();
  for (
    const command of [
      "chmod -R 777 keys",
      "chmod 755 keys",
      "rm -r keys",
      "mkdir -p a/b c; touch c/d",
    ]
  ) {
    await box.agentRuns(command);
    await box.undo();
    assert.deepEqual(box.tree(), before, command);
  }
  await box.agentRunsScript("chmod 777 keys keys/id");
  await box.undo();
  assert.deepEqual(box.tree(), before);
});

unprivilegedTest(import.meta, "a read-only folder stops only its own files", async () => {
  using box = new Workshop();
  box.sh("echo 1 > app.go; mkdir src; echo 2 > src/a");
  await box.agentRuns(
    "mkdir cache; echo x > cache/m; chmod 555 cache; rm app.go src/a; chmod 555 src",
  );
  assert.deepEqual((await box.undo()).left, { "cache/m": "the folder cache is read-only" });
  assert.equal(box.sh("cat app.go src/a; chmod 755 cache"), "1\n2\n");
});

posixTest(
  "a formatter's follow-up is undone with the call, and a person's edit is not",
  async () => {
    using box = new Workshop();
    box.write("a.js", "old");
    const written = "import b from 'b'\nimport a from 'a'\nf(a+b)";
    await box.agentWrites("a.js", written);
    box.write("a.js", 'import a from "a";\nimport b from "b";\n\nf(a + b);\n');
    await box.undo();
    assert.equal(box.read("a.js"), "old");
    await box.agentWrites("a.js", written);
    box.write("a.js", written.replace("+", "-"));
    assert.match((await box.undo()).left["a.js"], /changed it since/);

    // With another hook in the harness's settings, any change before the harness goes on counts.
    const handler = { hooks: [{ type: "command", command: "eslint --fix" }] };
    box.write(".claude/settings.json", JSON.stringify({ hooks: { PostToolUse: [handler] } }));
    const claude = { harness: "claude-code" };
    box.write("a.js", "old");
    await box.agentWrites("a.js", "var a", claude);
    box.write("a.js", "const a");
    box.clockAhead = 1000;
    await box.fire("stop", {}, claude);
    await box.undo();
    assert.equal(box.read("a.js"), "old");
    await box.agentWrites("a.js", "var a", claude);
    await box.fire("stop", {}, claude);
    box.write("a.js", "mine");
    box.postdate("a.js", 3000);
    assert.match((await box.undo()).left["a.js"], /changed it since/);
  },
);

posixTest(
  "an edit starts no git process, and its snapshot still holds the whole project",
  async () => {
    using box = new Workshop();
    box.sh("echo 1 | tee a b c > d");
    await box.fire("session_start");
    await box.runJobs();
    box.sh("echo mine | tee b c > new");
    box.write(`${box.bin}/git`, `#!/bin/sh\ntouch '${box.root}/ran'\n`, 0o755);
    box.clockAhead = 100;
    await box.agentWrites("a", "2");
    assert.ok(!box.exists(`${box.root}/ran`));
    Deno.removeSync(`${box.bin}/git`);

    const [{ id }] = await box.listed();
    box.write("d", "later");
    box.postdate("d", 1000);
    await box.agentRunsScript("rm b");
    await box.undo({ id, paths: [""] });
    assert.equal(box.sh("cat a b c d new | xargs"), "1 mine mine 1 mine\n");
  },
);

posixTest("while only edits run, the background keeps up with what a person changes", async () => {
  using box = new Workshop();
  await box.agentWrites("a", "1");
  box.write("mine", "2");
  box.clockAhead = 61_000;
  await box.agentWrites("a", "3");
  await box.runJobs();
  box.sh("rm mine");
  await box.undo({ paths: ["mine"] });
  assert.equal(box.read("mine"), "2");
});

posixTest("a renamed project keeps its history", async () => {
  using box = new Workshop();
  box.write("a", "1");
  if (!Deno.statSync(box.project).birthtime?.getTime()) return;
  await box.agentRuns("rm a");
  Deno.renameSync(box.project, `${box.root}/renamed`);
  box.project = `${box.root}/renamed`;
  await box.run(["undo", "--yes"]);
  assert.equal(box.read("a"), "1");
});

posixTest(
  "undo in a folder takes back the latest call there, wherever its session began",
  async () => {
    for (const start of ["git init -q api", "mkdir api"]) {
      using box = new Workshop();
      const [above, api] = [box.project, box.path("api")];
      box.sh(start);
      box.project = api;
      await box.agentWrites("a", "older", { session: "s0" });
      box.project = above;
      await box.agentRunsScript("echo newer > api/a");
      await box.agentWrites("elsewhere", "1");
      for (const expected of ["older", undefined]) {
        await box.run(["undo", "--yes"], { cwd: api });
        assert.deepEqual([box.read("api/a"), box.read("elsewhere")], [expected, "1"]);
      }
    }
  },
);

posixTest(
  "snapshots follow a call into another repository, and either side undoes it",
  async () => {
    using box = new Workshop();
    box.sh(
      `git init -q; git init -q ../web; cd ../web; echo 1 > a; git add a
      git commit -qm a; echo work > a`,
    );
    const look = () => [
      box.tree(box.path("../web"), { withGit: false }),
      box.gitState("../web"),
      box.exists("own"),
    ];
    const before = look();
    for (const cwd of [box.project, box.path("../web")]) {
      await box.fire("prompt_submit");
      await box.agentWrites("../web/new/b", "2");
      await box.agentRuns("touch own; cd ../web && git reset -q --hard && git checkout -qb agent");
      const { code, stderr } = await box.run(["undo", "--turn", "--yes"], { cwd });
      assert.deepEqual([code, stderr, look()], [0, "", before]);
    }
  },
);

posixTest("a copy stays when a later call, or a person, deletes its source", async () => {
  const cases = [
    ["agentRuns", "gzip -k big.csv", "big.csv", "big.csv.gz"],
    ["agentRuns", "head -n 9 big.csv > top", "big.csv", "top"],
    ["agentRuns", "cp -r data backup", "data", "backup/0/f0.txt"],
    ["agentRunsScript", "tar czf saved.tgz data", "data", "saved.tgz"],
  ];
  const endings = {
    async "one turn"(box, removal) {
      await box.agentRuns(removal);
      return await box.undo({ turn: true });
    },
    async "call by call"(box, removal) {
      await box.agentRunsScript(removal);
      await box.undo();
      return await box.undo();
    },
    "a person"(box, removal) {
      box.sh(removal);
      return box.undo();
    },
  };
  for (const [how, command, source, copy] of cases) {
    for (const [name, ending] of Object.entries(endings)) {
      using box = new Workshop();
      box.settings.max_file_mb = 0.01;
      box.fill("data", 201);
      box.sh("echo data/ > .gitignore; yes row | head -n 5000 > big.csv");
      await box[how](command);
      const { left } = await ending(box, `rm -r ${source}`);
      assert.ok(box.exists(copy), `${command}, ${name}`);
      assert.match(left[copy], new RegExp(`only copy of ${source},`));
    }
  }
});

posixTest("the loss of an ignored folder keeps no file that is no copy of it", async () => {
  using box = new Workshop();
  box.fill("dist", 201);
  box.sh("echo dist/ > .gitignore; echo small/ >> .gitignore; mkdir small; echo 1 > small/a");
  await box.agentWrites("schema.sql", "1");
  await box.agentRunsScript("echo 1 > made.ts");
  await box.agentRuns("rm -r dist");
  await box.undo({ turn: true });
  assert.equal(box.sh("ls"), "small\n");

  await box.agentRuns("tar czf small.tgz small");
  await box.agentRuns("rm -r small");
  await box.undo({ turn: true });
  assert.equal(box.sh("ls . small"), ".:\nsmall\n\nsmall:\na\n");
});

posixTest("files that hold a pruned stash entry stay, and a reset's do not", async () => {
  const kept = { "git stash pop": "stashed\n", "git reset --hard; git stash drop": "edited\n" };
  for (const [command, content] of Object.entries(kept)) {
    using box = new Workshop();
    box.sh(`git init -q; echo 1 > a; git add a; ${COMMIT}; echo stashed > a; git stash -q`);
    if (content === "edited\n") box.write("a", content);
    await box.agentRuns(command);
    box.sh("git gc -q --prune=now");
    assert.match((await box.undo()).left.stash, /git no longer has/);
    assert.equal(box.read("a"), content);
  }
});

posixTest("a branch comes back with its upstream", async () => {
  using box = new Workshop();
  box.sh(`git init -q; echo 1 > a; git add a; ${COMMIT}; git init -q --bare ../remote
    git remote add origin ../remote; git branch v1.x/fix; git push -qu origin main v1.x/fix:other`);
  const settings = () => box.sh("git config --get-regexp '^branch' | sort");
  const before = settings();
  for (const command of ["git branch -d v1.x/fix", "git branch -m trunk"]) {
    await box.agentRuns(command);
    const after = settings();
    const { id } = await box.undo();
    assert.equal(settings(), before, command);
    const again = await box.undo({ id });
    assert.equal(settings(), after, command);
    await box.undo({ id: again.id });
  }
});

posixTest("a removed work tree comes back in working order", async () => {
  for (const tree of ["inner", "../outer"]) {
    using box = new Workshop();
    box.sh(`git init -q; echo .env > .gitignore; git add .; ${COMMIT}
      git worktree add -q ${tree} -b side; cd ${tree}; echo 1 | tee .env new > staged
      git add staged`);
    const look = () => [box.tree(box.path(tree)), box.gitState(tree), box.sh("git worktree list")];
    const before = look();
    await box.agentRuns(`git worktree remove --force ${tree}`);
    await box.undo();
    assert.deepEqual(look(), before, tree);
  }
});

posixTest("the branch of a work tree that stays is not deleted", async () => {
  using box = new Workshop();
  box.sh(`git init -q; echo 1 > a; git add a; ${COMMIT}`);
  await box.agentRuns("git worktree add -q inner -b side");
  await box.agentRunsScript("echo 2 > a");
  assert.match((await box.undo({ turn: true })).left["refs/heads/side"], /checked out/);
  assert.equal(box.sh("git -C inner log --format=%s"), "files\n");
});

posixTest("a script that replaces the history is not passed over", async () => {
  using box = new Workshop();
  box.sh(`git init -q; echo 1 > a; git add a; ${COMMIT}`);
  await box.agentRunsScript("rm -rf .git; git init -q");
  assert.match((await box.undo()).left["refs/heads/main"], /git no longer has/);
});

posixTest("a store that has lost its objects starts afresh", async () => {
  using box = new Workshop();
  box.fill();
  await box.agentRuns("touch a");
  for (const { name } of Deno.readDirSync(`${box.store().folder}/git/objects`)) {
    Deno.removeSync(`${box.store().folder}/git/objects/${name}`, { recursive: true });
  }
  await assert.rejects(box.agentRunsScript("rm bulk/0/f0.txt"), /is missing/);
  await box.agentRunsScript("rm bulk/1/f1.txt");
  await box.undo();
  assert.equal(box.read("bulk/1/f1.txt"), "file 1\n");
});
