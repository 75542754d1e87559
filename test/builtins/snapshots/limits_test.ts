// Snapshots keep to their limits, and are never off or partial without the user hearing of it.
import assert from "node:assert/strict";
import { expire, expireAll } from "../../../src/builtins/snapshots/expiry.ts";
import { checkSnapshots } from "../../../src/install/check_snapshots.ts";
import { writeNote } from "../../../src/workspace/changes/notes.ts";
import { volumeIgnoresCase } from "../../../src/workspace/changes/store.ts";
import { chooseLeftOut } from "../../../src/workspace/changes/too_large.ts";
import { bash } from "../../support/sandbox.ts";
import { DAY_MS, posixTest, Workshop } from "./support.ts";

const storeBytes = (box) =>
  Number(box.sh(`find '${box.store().folder}/git/objects' -type f -exec cat {} + | wc -c`));

function findings(box, hook = {}) {
  const hooks = [{ name: "snapshot-save", enabled: true, ...hook }];
  const directory = { hooks, config: { builtins: { snapshots: box.settings } } };
  return checkSnapshots({ machine: box.machine, project: box.project, directory })
    .map(({ level, message }) => `${level}: ${message}`).join("\n");
}

posixTest(
  "a folder that is too large is left out and told of, and the rest is stored",
  async () => {
    using box = new Workshop();
    box.settings.max_store_mb = 1;
    box.sh(
      `git init -q; mkdir src; echo 1 > src/a; git add .; git commit -qm a
      echo work | tee src/a > notes`,
    );
    for (let at = 0; at < 22; at++) {
      box.write(
        `src/data/${at}.bin`,
        new Uint8Array(50_000).fill(at),
      );
    }
    await box.agentRuns("git reset -q --hard; rm notes");
    assert.match(box.notices[0], /leave out "src\/data"/);
    assert.match(findings(box), /^warn: .* leave out "src\/data"/);
    assert.deepEqual((await box.undo()).left, {});
    assert.equal(box.sh("cat src/a notes; ls src/data | wc -l | xargs"), "work\nwork\n22\n");

    box.sh("rm src/data/1*.bin src/data/2*.bin");
    await box.fire("session_start");
    await box.runJobs();
    assert.equal(findings(box), "");
  },
);

Deno.test("the heaviest untracked parts are left out, and no more of them than needed", () => {
  const choose = (sizes, tracked = []) =>
    chooseLeftOut(
      new Map(Object.entries(sizes).map(([key, mb]) => [key, mb * 2 ** 20])),
      new Set(tracked),
      { max_store_mb: 20, max_files: 10_000 },
    );
  assert.deepEqual(choose({ "work/data/a": 9, "work/data/b": 9, "work/notes": 1 }), ["work/data"]);
  assert.deepEqual(choose({ "a/1": 4, "a/2": 4, "b/1": 3, "b/2": 3, c: 1 }), ["a"]);
  assert.deepEqual(choose({ "src/code": 2, "src/dump": 9 }, ["src/code"]), ["src/dump"]);
  assert.deepEqual(choose({ tracked: 15, notes: 0.001 }, ["tracked"]), []);
});

posixTest("one busy file neither passes the limit nor pushes out the rest", async () => {
  using box = new Workshop();
  box.settings.max_store_mb = 1.5;
  box.write("early", "1");
  await box.agentRuns("rm early");
  for (let round = 0; round < 18; round++) {
    await box.agentRunsScript("head -c 100000 /dev/urandom > db");
    assert.ok(storeBytes(box) < 2 ** 19);
  }
  const last = box.read("db");
  await box.agentRunsScript("echo row >> db");
  assert.match(box.notices.at(-1), /latest versions of the large file "db"/);
  await expire(box.store());
  await box.undo();
  await box.undo({ paths: ["early"] });
  assert.deepEqual([box.read("db"), box.read("early")], [last, "1"]);
});

posixTest(
  "a store that fills up loses its oldest snapshots at once, and the rest restore",
  async () => {
    using box = new Workshop();
    box.settings.max_store_mb = 1;
    box.sh("git init -q; echo 1 > a; git add a");
    for (let round = 0; round < 14; round++) {
      box.clockAhead += 10_000;
      await box.agentRunsScript(`rm -f noise*; head -c 100000 /dev/urandom > noise${round}`);
      await box.runJobs();
      assert.ok(storeBytes(box) < 2 ** 20, `round ${round}`);
    }
    box.clockAhead = 0;
    const before = [box.tree(box.project, { withGit: false }), box.gitState()];
    await box.agentRuns("rm noise13; git rm -qf a");
    await expire(box.store(), { graceMs: 0 });
    await box.undo();
    assert.deepEqual([box.tree(box.project, { withGit: false }), box.gitState()], before);
  },
);

posixTest("old snapshots expire, but not for a clock that is ahead once", async () => {
  using box = new Workshop();
  for (let call = 0; call < 60; call++) await box.agentWrites("a", `${call}`);
  box.clockAhead = 20 * DAY_MS;
  await expireAll(box);
  box.clockAhead = 0;
  await expireAll(box);
  assert.equal((await box.listed()).length, 60);

  box.clockAhead = 20 * DAY_MS;
  await expireAll(box);
  box.clockAhead += DAY_MS;
  box.postdate(`${box.store().folder}/log.jsonl`, box.clockAhead);
  await expireAll(box);
  assert.equal((await box.listed()).length, 50);
  await box.undo();
  assert.equal(box.read("a"), "58");
  box.clockAhead += DAY_MS;
  await expireAll(box);
  assert.ok(!box.exists(box.store().folder));
});

posixTest("a slow project is told of, keeps uncommitted work, and recovers", async () => {
  using box = new Workshop();
  box.sh("git init -q; echo 1 | tee a > b; git add .; git commit -qm a; echo work > a");
  box.write(`${box.bin}/git`, "#!/bin/sh\nexec sleep 60\n", 0o755);
  box.settings.wait_ms = 50;
  await box.agentRuns("rm b");
  assert.match(box.notices[0], /are partial: storing the project takes over 50 ms/);
  assert.match(findings(box), /^gap: .* are partial/);

  Deno.removeSync(`${box.bin}/git`);
  box.settings.wait_ms = 50_000;
  const { changed } = await box.agentRuns("git reset -q --hard");
  assert.equal(changed, undefined);
  await box.undo();
  assert.equal(box.read("a"), "work\n");
  await box.runJobs();
  assert.equal(findings(box), "");
  assert.deepEqual((await box.agentRunsScript("rm a")).changed.length, 1);
});

posixTest(
  "the user hears when git is missing, in the home folder, and of a large file",
  async () => {
    using box = new Workshop();
    box.settings.max_file_mb = 0.001;
    box.write("video", new Uint8Array(5000));
    await box.begin(bash("make"));
    assert.match(box.notices.pop(), /undo cannot bring back "video"/);
    assert.match(findings(box, { enabled: false }), /^warn: snapshot-save is off/);
    writeNote(box.store(), "slow", { reason: "slow", retryAt: 0 });
    box.project = box.home;
    assert.match(findings(box), /^warn: Snapshots of .*project are partial: slow[^\n]*$/);
    await box.begin(bash("make"));
    assert.match(box.notices.pop(), /are partial: in the home folder/);
    box.env.PATH = box.bin;
    await box.agentWrites("a", "1");
    assert.match(box.notices.pop(), /are off.*git is not installed/);
    assert.match(findings(box), /^gap: .* are off/);
  },
);

posixTest("case is probed on the project's own volume", () => {
  using box = new Workshop();
  box.write("Foo.c", "");
  assert.equal(
    volumeIgnoresCase(
      box.project,
      (path) => path.toLowerCase() === box.path("foo.c").toLowerCase(),
    ),
    true,
  );
  assert.equal(volumeIgnoresCase(box.project, (path) => path === box.path("Foo.c")), false);
});
