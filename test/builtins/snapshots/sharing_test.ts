// Undo in a checkout that a person and other agents use too.
import assert from "node:assert/strict";
import { writeNote } from "../../../src/workspace/changes/notes.ts";
import { bash, write } from "../../support/sandbox.ts";
import { COMMIT, posixTest, Workshop } from "./support.ts";

posixTest("a person's later changes stay unless the files are named", async () => {
  using box = new Workshop();
  box.sh("echo old | tee a b > c");
  await box.agentRuns("sed -i.bak s/old/agent/ a b");
  box.sh("echo mine | tee b c > new");
  const [{ id }] = await box.listed();
  assert.deepEqual((await box.undo()).left, { b: "someone has changed it since" });
  assert.equal(box.sh("cat *"), "old\nmine\nmine\nmine\n");
  const forced = await box.undo({ id, paths: ["b"] });
  assert.equal(box.sh("cat *"), "old\nold\nmine\nmine\n");
  await box.undo({ id: forced.id });
  assert.equal(box.read("b"), "mine\n");
});

posixTest(
  "going back to a snapshot reverts that session's calls, and stops at anyone else's work",
  async () => {
    using box = new Workshop();
    await box.agentWrites("mine", "1");
    const [{ id }] = await box.listed();
    await box.agentWrites("shared", "agent");
    box.write("shared", "person");
    await box.agentWrites("theirs", "other", { session: "s2" });
    await box.agentWrites("shared", "agent again");
    await box.agentWrites("mine", "2");
    await box.undo({ id });
    assert.deepEqual(["mine", "shared", "theirs"].map((path) => box.read(path)), [
      undefined,
      "person",
      "other",
    ]);
  },
);

posixTest("what another agent changes during a call is not that call's", async () => {
  using box = new Workshop();
  const end = await box.begin(bash("make"));
  box.write("built", "1");
  await box.agentWrites("edited", "2", { session: "s2" });
  await box.agentRunsScript("touch unclear", { session: "s2" });
  await end();
  assert.match((await box.undo({ session: "s1" })).left.unclear, /another session's call/);
  assert.equal(box.sh("ls"), "edited\nunclear\n");
});

posixTest(
  "what a person changes while an edit or a plain command awaits permission stays",
  async () => {
    using box = new Workshop();
    box.write("src/a", "1");
    for (
      const [payload, effect] of [[bash("rm -r src"), "rm -r src"], [
        write("src/a"),
        "echo 2 > src/a",
      ]]
    ) {
      const end = await box.begin(payload);
      box.sh(`echo x >> notes; ${effect}`);
      await end();
      await box.undo();
      assert.equal(box.read("src/a"), "1");
    }
    assert.equal(box.read("notes"), "x\nx\n");
  },
);

posixTest("a call with no reported end is closed by the end of the turn", async () => {
  using box = new Workshop();
  box.write("a", "1");
  await box.begin(bash("./fails"), { ids: false });
  box.sh("rm a");
  await box.fire("stop");
  box.write("mine", "2");
  await box.undo();
  assert.equal(box.sh("cat *"), "12");
});

posixTest("a call that was refused permission is not blamed for what came after", async () => {
  using box = new Workshop();
  await box.begin(bash("./risky"));
  await box.fire("permission_request", bash("./risky"));
  box.write("mine", "1");
  assert.match((await box.undo()).left.mine, /may never have run/);
  assert.equal(box.read("mine"), "1");
});

posixTest(
  "a plain command that changed nothing is not blamed, and one that ran in another folder is",
  async () => {
    using box = new Workshop();
    box.write("sub/a", "1");
    for (const effect of [":", "rm sub/a"]) {
      const end = await box.begin(bash("rm -f a"));
      box.sh(`echo x >> notes; ${effect}`);
      await end();
      await box.undo();
    }
    assert.deepEqual([box.read("notes"), box.read("sub/a")], ["x\nx\n", "1"]);
  },
);

posixTest("a command that deletes the project, or the folder around it, is undone", async () => {
  using box = new Workshop();
  box.project = box.path("inner");
  box.write("src/a", "1");
  for (const folder of [box.project, box.path("..")]) {
    await box.agentRuns(`rm -r ${folder}`);
    await box.undo();
    assert.equal(box.read("src/a"), "1");
  }
});

posixTest(
  "a call's own files are judged as it left them, though its words mean other files by then",
  async () => {
    using box = new Workshop();
    box.sh("echo old > ~/real; ln -s ~/real link");
    await box.agentRuns("rm link");
    box.write("~/real", "mine");
    await box.undo();
    assert.equal(box.read("link"), "mine");
  },
);

posixTest("what a person writes long after a call was interrupted is not that call's", async () => {
  for (const payload of [bash("./long"), write("edited")]) {
    using box = new Workshop();
    box.sh("echo old | tee edited > deleted");
    box.clockAhead = -60_000;
    await box.begin(payload);
    box.clockAhead = 0;
    box.sh("echo mine | tee edited > added");
    await box.agentRunsScript(":");
    assert.match((await box.undo()).left.edited, /long after/);
    assert.equal(box.sh("cat added edited"), "mine\nmine\n");
  }
});

posixTest(
  "what a person writes after a call stays, though the project could not be stored as it ended",
  async () => {
    using box = new Workshop();
    const end = await box.begin(bash("./unpack"));
    box.write("unpacked", "1");
    writeNote(box.store(), "slow", { reason: "slow", retryAt: box.now() + 60_000 });
    await end();
    box.write("mine", "2");
    box.postdate("mine", 60_000);
    assert.deepEqual((await box.undo()).left, { mine: "it changed after the call had ended" });
    assert.equal(box.sh("ls"), "mine\n");
  },
);

posixTest("the end of the turn closes a call with no end, whichever call came last", async () => {
  using box = new Workshop();
  const end = await box.begin(write(box.path("b")));
  await box.begin(bash("./fails"));
  await end();
  await box.fire("stop");
  box.write("mine", "1");
  assert.equal(await box.undo(), undefined);
});

posixTest(
  "what a person writes while any command awaits permission stays, given the time that it ran",
  async () => {
    using box = new Workshop();
    const call = bash("./generate");
    box.clockAhead = -60_000;
    await box.fire("before_tool", call);
    await box.fire("permission_request", call);
    box.write("mine", "1");
    box.write("generated", "2");
    box.postdate("generated", 60_000);
    box.clockAhead = 61_000;
    await box.fire("after_tool", { ...call, duration_ms: 30_000 });
    assert.deepEqual((await box.undo()).left, {
      mine: "it changed while the call awaited permission",
    });
    assert.equal(box.sh("ls"), "mine\n");
  },
);

posixTest(
  "an agent in a work tree inside the project keeps its work, and so does one outside it",
  async () => {
    using box = new Workshop();
    box.sh(`git init -q; echo 1 > a; git add a; ${COMMIT}; git worktree add -q trees/other`);
    const [outer, inner] = [box.project, box.path("trees/other")];
    for (const [waiting, editing] of [[outer, inner], [inner, outer]]) {
      box.project = waiting;
      const end = await box.begin(bash("make"));
      box.write("built", "1");
      box.project = editing;
      await box.agentWrites(`${inner}/a`, editing, { session: "s2" });
      box.project = waiting;
      await end();
      await box.undo({ session: "s1" });
      assert.deepEqual([box.read(`${inner}/a`), box.exists("built")], [editing, false]);
    }
  },
);
