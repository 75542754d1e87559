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

posixTest("an undo that is killed halfway is finished by the next", async () => {
  using box = new Workshop();
  box.sh("mkdir -m 700 private; echo 1 | tee a > private/key");
  const before = box.tree();
  let halfway = false;
  for (let count = 1, killed = true; killed; count++) {
    await box.agentRunsScript("rm -r a private; mkdir -p new/deep; echo new | tee b > new/deep/c");
    const wasKilled = killAtGit(box, count);
    await box.run(["undo", "--yes"]);
    killed = wasKilled();
    halfway ||= !box.exists("a") && !box.exists("b");
    // A kill in the middle of a write leaves its draft.
    if (!box.exists("a")) box.write(".undo.nxt-tmp", "half");
    if (killed) await box.undo();
    assert.deepEqual(box.tree(), before);
  }
  assert.ok(halfway);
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
    const state = box.env.NXT_STATE_HOME = `${box.root}/state`;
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
