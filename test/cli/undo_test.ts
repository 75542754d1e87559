import assert from "node:assert/strict";
import { sha256 } from "../../src/system/hash.ts";
import { COMMIT, posixTest, Workshop } from "../builtins/snapshots/support.ts";
import { bash } from "../support/sandbox.ts";
import { eventually } from "../support/wait.ts";

const masked = (text) =>
  text.replace(/\b[0-9a-f]{10}\b/g, "ID").replace(/\d+ (s|min) ago/g, "AGO").replace(
    / {2,}/g,
    "  ",
  );

posixTest("a shell rm -r is listed, shown, previewed and undone", async () => {
  using box = new Workshop();
  box.write("src/a.txt", "one\n");
  const call = bash("rm -r src; echo \x1b[2J > new");
  await box.dispatch("before_tool", call);
  box.sh(call.tool_input.command);
  await box.dispatch("after_tool", call);
  const shown = "Bash rm --recursive; echo src new";
  const title = `${shown} (ID, AGO, claude-code, session s1)`;
  const output = async (...args) => masked((await box.run(args)).stdout);

  assert.equal(
    await output("snapshots"),
    `SNAPSHOT  WHEN  HARNESS  SESSION  TURN  BEFORE  CHANGED\n` +
      `ID  AGO  claude-code  s1  1  ${shown}  2 files\n` +
      "\nTo take back the last turn: nxthooks undo --turn\n",
  );
  assert.equal(
    await output("snapshots", "diff", "src"),
    `1 file changed by ${title}\n--- a/src/a.txt\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-one\n`,
  );
  const preview = `Undo ${title}\n  delete  new\n  bring back  src/a.txt\n`;
  assert.equal(await output("undo", "--dry-run", "--yes"), preview);
  const unasked = await box.run(["undo"]);
  assert.deepEqual([unasked.code, unasked.stderr], [
    1,
    "Nothing was changed. Add --yes to go ahead.\n",
  ]);
  for (
    const wrong of [["0123456789", "new"], ["0123", "new"], ["typo"], ["--session", "s9"], [""]]
  ) {
    assert.equal((await box.run(["undo", "--yes", ...wrong])).code, 1);
  }
  assert.ok(box.exists("new") && !box.exists("src"));

  assert.equal(
    await output("undo", "--yes"),
    `${preview}Changed 2 files. To take this back: nxthooks undo ID\n`,
  );
  assert.equal(box.read("src/a.txt"), "one\n");
  assert.equal(
    (await box.run(["undo", "--yes"], { cwd: box.path("src") })).stdout,
    "Nothing to undo.\n",
  );
  const { snapshots } = JSON.parse(await output("snapshots", "--json"));
  assert.deepEqual(snapshots.map(({ kind, undone }) => [kind, undone]), [["undo", false], [
    "call",
    true,
  ]]);
});

posixTest(
  "a session's first snapshot is taken in the background, and brings back a deleted project",
  async () => {
    using box = new Workshop();
    box.write("a", "1");
    await box.dispatch("session_start");
    await eventually(() => box.exists(`${box.store().folder}/log.jsonl`));
    const [{ id }] = await box.listed();
    Deno.removeSync(box.project, { recursive: true });
    const { stdout } = await box.run([
      "undo",
      id,
      box.project,
      "--project",
      box.project,
      "--yes",
      "--json",
    ], {
      cwd: box.root,
    });
    assert.deepEqual(JSON.parse(stdout).files, [{ path: "a", action: "bring back" }]);
    assert.equal(box.read("a"), "1");
  },
);

posixTest("a turn is listed, shown, previewed and undone, git included", async () => {
  using box = new Workshop();
  box.sh(`git init -q; echo 1 > a; git add a; git commit -qm one; git branch keep
    echo 2 > a; git commit -qam two; echo 3 > a; git stash -qm idea; echo work > a`);
  const [one, two, stash] = ["main~1", "main", "stash"].map((name) =>
    box.sh(`git rev-parse --short=7 ${name}`).trim()
  );
  const output = async (...args) => masked((await box.run(args)).stdout);
  await box.fire("prompt_submit");
  await box.agentWrites("earlier", "1");
  await box.fire("prompt_submit");
  await box.agentRuns("git reset -q --hard HEAD~1");
  await box.agentRuns("git branch -qD keep; git stash drop -q");

  const first = "Bash git reset --quiet --hard (ID, AGO, test, session s1)";
  assert.equal(
    (await output("snapshots")).replace(/Bash git branch.*\.\.\./, "CALL"),
    `SNAPSHOT  WHEN  HARNESS  SESSION  TURN  BEFORE  CHANGED
ID  AGO  test  s1  2  CALL  branch, stash
ID  AGO  test  s1  2  Bash git reset --quiet --hard  a, branch, index

ID  AGO  test  s1  1  Write earlier  earlier

To take back the last turn: nxthooks undo --turn
`,
  );
  assert.equal(
    await output("snapshots", "diff", "--turn"),
    `1 file changed in the last turn, from ${first}
git: changed branch main, from ${two} to ${one}
git: changed the index (a)
git: deleted branch keep (${one})
git: deleted stash ${stash} On main: idea
--- a/a
+++ b/a
@@ -1,1 +1,1 @@
-work
+1
`,
  );
  assert.equal(
    await output("undo", "--turn", "--yes"),
    `Undo the last turn: 2 calls, from ${first}
  revert  a
  revert  branch main, from ${one} to ${two}
  revert  the index (a)
  bring back  branch keep (${one})
  bring back  stash ${stash} On main: idea
Changed 1 file and git's state. To take this back: nxthooks undo ID
`,
  );
  assert.equal(
    await output("undo", "--turn", "--yes"),
    "Nothing to undo.\nTo take back the turn before your last prompt: nxthooks undo ID\n",
  );
});

posixTest("a diff hides credentials unless asked, also in the middle of a key", async () => {
  using box = new Workshop();
  const body = (seed) =>
    btoa(`${seed} is a line of a key that is made up for this test`).slice(0, 64);
  const edge = (word) => `-----${word} ${["RSA", "PRIVATE", "KEY"].join(" ")}-----`;
  const lines = Array.from({ length: 20 }, (_, at) => body(at));
  box.write("id", [edge("BEGIN"), ...lines, edge("END"), ""].join("\n"));
  box.write(".gitignore", ".env");
  await box.agentRuns(`echo DB=hunter2 > .env; sed -i.bak 10d id; rm id.bak`);
  for (const flags of [[], ["--json"]]) {
    const { stdout } = await box.run(["snapshots", "diff", ...flags]);
    assert.match(stdout, /\+DB=\*{4}/);
    assert.ok(!stdout.includes("hunter2") && !lines.some((line) => stdout.includes(line)), stdout);
  }
  const { stdout } = await box.run(["snapshots", "diff", "--show-secrets"]);
  assert.ok(stdout.includes("+DB=hunter2") && stdout.includes(`-${lines[8]}`));
});

for (const moved of [false, true]) {
  posixTest(`a store of the Python NxtHooks is listed and restored (moved: ${moved})`, async () => {
    using box = new Workshop();
    if (moved) box.env.NXTOS_SNAPSHOTS_HOME = `${box.root}/moved`;
    const root = moved ? box.path("app") : box.project;
    const folder = `${
      box.env.NXTOS_SNAPSHOTS_HOME ?? box.path("~/.local/state/nxt/git/snapshots")
    }/${(await sha256(root)).slice(0, 16)}`;
    box.write(`${root}/a`, "old\n", 0o600);
    const id = box.sh(
      `git init -q --bare ${folder}/shadow; cd ${root}
      export GIT_DIR=${folder}/shadow GIT_WORK_TREE=.
      git add -A; ${COMMIT}; git rev-parse HEAD`,
    ).trim();
    box.write(
      `${folder}/meta/${id}.json`,
      JSON.stringify({ label: "before Write", session: null, created: 1790000000, root }),
    );
    box.sh(`cd ${root}; echo new | tee a > b`);
    const theirs = box.tree(folder);

    const [listed] = JSON.parse((await box.run(["snapshots", "--json"])).stdout).snapshots;
    assert.deepEqual([listed.id, listed.call, Date.parse(listed.time)], [
      id,
      "before Write",
      1790000000_000,
    ]);
    assert.match((await box.run(["snapshots", "diff", id])).stdout, /-old\n\+new/);
    const { undo } = JSON.parse(
      (await box.run(["undo", id.slice(0, 7), "--yes", "--json"])).stdout,
    );
    assert.equal(box.sh(`cd ${root}; cat a b; ls -l a | cut -c1-10`), "old\nnew\n-rw-------\n");
    await box.undo({ id: undo });
    assert.deepEqual([box.read(`${root}/a`), box.tree(folder)], ["new\n", theirs]);
  });
}

posixTest("undo says what is gone for good, what stays, and when nothing is stored", async () => {
  using box = new Workshop();
  const preview = async () => (await box.run(["undo", "--dry-run"])).stdout;
  assert.match(await preview(), /^Nothing to undo.\nThere are no snapshots of .*project\. /);

  box.sh(`git init -q; echo data/ > .gitignore; git add .; ${COMMIT}; mkdir data; echo 1 > data/a`);
  await box.agentRunsScript("rm -r data");
  assert.match(await preview(), /\nDeleted or moved, and undo has no copy: data\.\n/);
  await box.agentRuns("git clone -q . copy");
  assert.match(await preview(), /\nUndo deletes no repository, so this stays: copy\/\.git\.\n/);

  assert.equal((await box.run(["snapshots"])).stderr, "");
  await box.run(["disable", "snapshot-save"]);
  for (const command of ["undo", "snapshots"]) {
    assert.match((await box.run([command])).stderr, /^snapshot-save is off, so the latest calls/);
  }
});

posixTest("where the store cannot be written, the user hears it, and a delete asks", async () => {
  using box = new Workshop();
  box.write("src/a", "1");
  box.write(`${box.machine.folder("state")}/snapshots`, "in the way");
  assert.match((await box.native("before_tool", bash("make"))).stdout, /Snapshots of .* failing/);
  const { stdout } = await box.native("before_tool", bash("rm -r src"));
  assert.match(stdout, /"ask".*because snapshots cannot be written/);
});

Deno.test("the user hears of a file whose name cannot be stored", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  using box = new Workshop();
  box.sh(String.raw`echo 1 > "$(printf 'caf\351')"`);
  await box.agentRuns("touch a");
  assert.match(box.notices[0], /leave out files that cannot be read: .* "caf\ufffd"/);
});

posixTest("removing a work tree asks just when undo would not hold all of it", async () => {
  using box = new Workshop();
  box.fill();
  box.sh(`git init -q; echo data/ > .gitignore; git add .; ${COMMIT}; git worktree add -q ../side`);
  const command = "git worktree remove ../side";
  const before = box.tree(box.path("../side"));
  await box.agentRuns(command);
  assert.deepEqual([(await box.undo()).left, box.tree(box.path("../side"))], [{}, before]);

  const answer = async () => (await box.native("before_tool", bash(command))).stdout;
  assert.doesNotMatch(await answer(), /"ask"/);
  box.fill("../side/data");
  assert.match(await answer(), /"ask".*side\/data, which undo cannot bring back/);
});

posixTest("what a renamed folder held and undo does not is put back by one command", async () => {
  for (const how of ["agentRuns", "agentRunsScript"]) {
    using box = new Workshop();
    box.fill("my app/data");
    box.sh(`echo data/ > .gitignore; cd 'my app'; git init -q; mkdir src; echo 1 > src/a`);
    const before = box.tree(box.path("my app"));
    // A file's clock may run a little behind, so only a clear lead shows that one is older.
    box.clockAhead = 1000;
    await box[how]("mv 'my app' web");
    const { stdout } = await box.run(["undo", "--yes"]);
    assert.doesNotMatch(stdout, /Deleted/);
    for (const [, command] of stdout.matchAll(/To put it back afterwards: (.*)/g)) box.sh(command);
    assert.deepEqual(box.tree(box.path("my app")), before, stdout);
  }
});

posixTest("after a call that outgrew the limits, undo says how to restore a file", async () => {
  using box = new Workshop();
  box.settings.max_files = 100;
  box.config("[snapshots]\nmax_files = 100\n");
  box.sh("git init -q; echo 1 | tee a > b");
  await box.agentRunsScript("rm a; touch $(seq 300); git add .");
  const { stdout } = await box.run(["undo"]);
  const [, id] = /changed is not known: .* nxthooks undo (\w+) PATH/.exec(stdout);
  await box.run(["undo", "--yes", id, "a"]);
  assert.equal(box.read("a"), "1\n");
});
