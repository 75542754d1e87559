import assert from "node:assert/strict";
import { readLog } from "../../../src/workspace/changes/log.ts";
import { locateStore } from "../../../src/workspace/changes/store.ts";
import { bash, write } from "../../support/sandbox.ts";
import { canUnshare, COMMIT, posixTest, Workshop } from "./support.ts";

posixTest("fifty dispatches at once, across five new projects, lose no snapshot", async () => {
  using box = new Workshop();
  box.config("[snapshots]\nwait_ms = 50000\n");
  const projects = [0, 1, 2, 3, 4].map((at) => `${box.root}/p${at}`);
  for (const project of projects) box.fill(project, 210);
  await Promise.all(Array.from({ length: 50 }, (_, at) => {
    return box.dispatch("before_tool", {
      ...bash("make"),
      cwd: projects[at % 5],
      session_id: `s${at}`,
    });
  }));
  for (const project of projects) {
    box.project = project;
    const lines = readLog(locateStore(project, box));
    assert.equal(
      new Set(lines.filter(({ state, partial }) => state && !partial).map(({ session }) => session))
        .size,
      10,
    );
    const before = box.tree();
    box.sh("rm -r *");
    await box.undo({ id: lines[0].id, paths: [""] });
    assert.deepEqual(box.tree(), before);
  }
});

/** Makes the `count`th git process kill the nxthooks that started it. Gives whether it did. */
function killAtGit(box, count) {
  const tally = box.write(`${box.root}/tally`, "");
  const script = `echo >> ${tally}; [ $(wc -l < ${tally}) -ge ${count} ] && kill -9 $PPID
    exec /usr/bin/git "$@"`;
  box.write(`${box.bin}/git`, `#!/bin/sh\n${script}\n`, 0o755);
  return () => (Deno.removeSync(`${box.bin}/git`), box.read(tally).length >= count);
}

posixTest(
  "killed at any step of a first snapshot, the repository is untouched and the next one works",
  async () => {
    using box = new Workshop();
    box.fill("bulk", 210);
    box.sh(`git init -q; git add bulk/1; ${COMMIT}`);
    const before = box.tree();
    let count = 1;
    for (let killed = true; killed; count += 2) {
      box.env.NXT_STATE_HOME = `${box.root}/state${count}`;
      const wasKilled = killAtGit(box, count);
      await box.native("before_tool", bash("make"));
      killed = wasKilled();
      await box.agentRuns("rm -r bulk/2");
      await box.undo();
      assert.deepEqual(box.tree(), before);
    }
    assert.ok(count > 9);
  },
);

posixTest("an undo that is killed at any point is finished by the next", async () => {
  using box = new Workshop();
  box.sh(`git init -q; mkdir -m 700 private; echo 1 | tee a > private/key; git add .; ${COMMIT}
    git branch keep; for n in 2 3 4; do echo $n > a; git stash -q; done; echo 5 > a; git add a`);
  const look =
    () => [box.tree(box.project, { withGit: false }), box.gitState(), box.sh("git status -s")];
  const before = look();
  await box.agentRunsScript(`git stash drop -q stash@{1}; git branch -qD keep; git rm -qrf a private
    git checkout -qb new; git commit -qm new; mkdir -p new/deep; echo new > new/deep/c`);
  const after = look();
  // NXTHOOKS_KILL_EVERY=1 tries every point.
  const stride = Number(Deno.env.get("NXTHOOKS_KILL_EVERY") ?? 13);
  let kills = 0;
  while (!await box.killedUndo(kills * stride)) {
    const { id } = await box.undo();
    assert.deepEqual(look(), before, `killed at ${kills * stride}`);
    await box.undo({ id });
    assert.deepEqual(look(), after, `killed at ${kills * stride}`);
    kills += 1;
  }
  assert.deepEqual(look(), before);
  assert.ok(kills > 3);
});

async function assertGuardedAndTold(box, dispatch) {
  box.hook("guard", { commands: ["forbidden"], block: "no" });
  assert.match(await dispatch(bash("forbidden")), /"deny"/);
  const answer = await dispatch(write("b"));
  assert.match(answer, /snapshot-save/);
  assert.doesNotMatch(answer, /"deny"/);
}

posixTest(
  "with no usable state folder the call goes on, guards hold, and the user is told",
  async () => {
    using box = new Workshop();
    box.env.NXT_STATE_HOME = box.write("~/a-file", "");
    await assertGuardedAndTold(box, async (call) => (await box.native("before_tool", call)).stdout);
  },
);

posixTest("on a full or read-only disk the same holds, and undo changes nothing", async () => {
  for (const spoil of ["cat /dev/zero > $S/filler 2>/dev/null || :", "mount -o remount,ro $S"]) {
    using box = new Workshop();
    const state = `${box.root}/state`;
    box.env.NXT_STATE_HOME = state;
    box.write("a", "1");
    await box.agentWrites("a", "2");
    box.sh(`cp -a ${state} ${state}.copy; echo 3 > b`);
    // In a mount namespace of its own, the state folder is a small disk.
    const script =
      `S=${state}; mount -t tmpfs -o size=1m none $S; cp -a $S.copy/. $S; ${spoil}; exec "$@"`;
    const plain = box.exec.bind(box);
    box.exec = (command, options) =>
      plain(["unshare", "-rm", "sh", "-ec", script, "sh", ...command], options);
    await assertGuardedAndTold(box, async (call) => (await box.native("before_tool", call)).stdout);
    assert.deepEqual([(await box.run(["undo", "--yes"])).code, box.read("a")], [1, "2"]);
  }
}, { ignore: !canUnshare("-rm") });
