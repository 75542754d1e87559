// Undo of what a call did to HEAD, branches, tags, the stash and the index.
import assert from "node:assert/strict";
import { pushedCommits } from "../../../src/builtins/snapshots/plan_git.ts";
import { bash } from "../../support/sandbox.ts";
import { posixTest, Workshop } from "./support.ts";

/** Two commits, a second branch, a tag, two stash entries, and staged and unstaged work. */
function repository() {
  const box = new Workshop();
  box.sh(`git init -q; echo 1 | tee a > b; git add .; git commit -qm one
    git checkout -qb other; echo other > a; git commit -qam other; git checkout -q main
    echo 2 > a; git commit -qam two; git tag -am v1 v1
    for n in 1 2; do echo stash$n > a; git stash -q; done
    echo staged > b; git add b; echo unstaged >> b; touch planned; git add -N planned`);
  return box;
}

const look = (box) => [box.tree(box.project, { withGit: false }), box.gitState()];

posixTest("a call that loses git state is undone, and the undo too", async () => {
  using box = repository();
  const before = look(box);
  const commands = [
    "git commit -q --amend -m changed",
    "git stash drop -q stash@{1}",
    "git stash clear",
    "git reset -q --hard HEAD~1",
    "git branch -qD other; git branch other/one; git tag -d v1",
    "git checkout -qf other",
    "git checkout -q --detach",
    "git reset -q",
    "git branch -m main renamed",
  ];
  for (const command of commands) {
    await box.agentRuns(command);
    const after = look(box);
    const { id, left } = await box.undo();
    assert.deepEqual([look(box), left], [before, {}], command);
    await box.undo({ id });
    assert.deepEqual(look(box), after, command);
    await box.undo();
  }
  box.sh("git fsck --strict");
});

posixTest("taking snapshots does not write to the repository", async () => {
  using box = repository();
  const stamps = () =>
    box.sh("find .git -exec ls -ld --full-time {} + 2>/dev/null || ls -lRT .git");
  const before = stamps();
  await box.agentRunsScript("rm a");
  await box.plan();
  assert.equal(stamps(), before);
});

posixTest("a plain commit is taken back only with its turn", async () => {
  using box = repository();
  const before = look(box);
  await box.fire("prompt_submit");
  await box.agentWrites("a", "edited");
  await box.agentRuns("git add a; git commit -qm edited; git branch new");
  const committed = box.gitState();
  const { id } = await box.undo();
  assert.deepEqual([box.read("a"), box.gitState()], ["2\n", committed]);
  await box.undo({ id });
  await box.undo({ turn: true });
  assert.deepEqual(look(box), before);
  assert.equal(await box.undo({ turn: true }), undefined);
});

posixTest("what a person did to git since stays", async () => {
  using box = repository();
  await box.agentRuns(
    "git stash drop -q; git branch -qD other; git reset -q --soft HEAD~1; git tag -d v1",
  );
  box.sh("git commit -qm mine; git branch other; git rm -qf --cached planned; git stash -qm mine");
  const [head, index] = [box.sh("git rev-parse main other"), box.sh("git ls-files -s")];
  assert.deepEqual(Object.keys((await box.undo()).left).sort(), [
    "refs/heads/main",
    "refs/heads/other",
  ]);
  assert.deepEqual([box.sh("git rev-parse main other"), box.sh("git ls-files -s")], [head, index]);
  assert.equal(
    box.sh("git tag; for n in 0 1 2; do git show stash@{$n}:a; done | xargs"),
    "v1\n2 stash2 stash1\n",
  );
});

posixTest("what a person has staged since stays beside what comes back", async () => {
  using box = repository();
  await box.agentRuns("git reset -q b");
  box.sh("echo mine > a; git add a");
  await box.undo();
  assert.equal(box.sh("git show :a :b"), "mine\nstaged\n");
});

posixTest("HEAD stays on a branch that has gained a commit since", async () => {
  using box = repository();
  await box.agentRuns("git checkout -qf other");
  box.sh("git commit -q --allow-empty -m mine");
  const state = box.gitState();
  assert.match((await box.undo()).left.head, /a commit or a checkout since/);
  assert.equal(box.gitState(), state);
});

posixTest("a new stash entry stays while it holds a file that cannot come back", async () => {
  using box = repository();
  box.sh("git rm -qf planned");
  await box.agentRuns("git stash -q");
  box.write("b", "mine");
  assert.match((await box.undo()).left.stash, /do not come back/);
  assert.equal(box.sh("git show stash:b"), "staged\nunstaged\n");
});

posixTest("a merge or a rebase in progress is named and left alone, until it is over", async () => {
  for (const operation of ["merge", "rebase"]) {
    using box = repository();
    box.sh("git reset -q --hard");
    const before = look(box);
    await box.agentRuns("git tag -d v1");
    await box.agentRuns(`git ${operation} other || true`);
    const during = look(box);
    const { left } = await box.undo({ turn: true });
    assert.deepEqual(new Set(Object.values(left)), new Set([`a ${operation} is in progress`]));
    assert.deepEqual(look(box), during);
    box.sh(`git ${operation} --abort`);
    await box.undo({ turn: true });
    assert.deepEqual(look(box), before);
  }
});

posixTest("a commit that git has pruned is named, and a pushed one too", async () => {
  using box = repository();
  await box.agentRuns(
    "git branch -qD other; git reflog expire --expire=now HEAD; git gc -q --prune=now",
  );
  assert.match((await box.undo()).left["refs/heads/other"], /git no longer has/);

  box.sh("git init -q --bare ~/remote; git remote add origin ~/remote; git push -q origin main");
  await box.fire("prompt_submit");
  await box.agentRuns("git commit -qm shared; git push -q origin main; git commit -qam local");
  const id = box.sh("git rev-parse main~1").trim();
  const { plan, apply } = await box.plan({ turn: true });
  assert.deepEqual(await pushedCommits(plan.git), [{ id, remote: "origin/main" }]);
  await apply();
  assert.equal(
    box.sh("git rev-parse origin/main; git -C ~/remote rev-parse main"),
    `${id}\n${id}\n`,
  );
});

posixTest(
  "a change to git after the preview stops the undo before it touches anything",
  async () => {
    using box = repository();
    await box.agentRuns("git reset -q --hard HEAD~1");
    const { apply } = await box.plan();
    box.sh("git commit -q --allow-empty -m mine");
    const before = look(box);
    await assert.rejects(apply(), /has changed since the preview/);
    assert.deepEqual(look(box), before);
  },
);

posixTest(
  "what others commit in their own work tree during a call is not that call's",
  async () => {
    using box = repository();
    box.sh("git worktree add -q ~/tree other");
    const end = await box.begin(bash("make"));
    box.sh("touch built; git -C ~/tree commit -q --amend -m theirs");
    await end();
    const theirs = box.gitState(box.path("~/tree"));
    assert.match((await box.undo()).left["refs/heads/other"], /is checked out in/);
    assert.deepEqual([box.exists("built"), box.gitState(box.path("~/tree"))], [false, theirs]);
  },
);

posixTest("a deleted submodule comes back working, with its edit and its commits", async () => {
  using box = repository();
  box.sh(`git init -q ~/lib; (cd ~/lib; echo 1 > x; git add x; git commit -qm x)
    git submodule -q add ~/lib sub; echo edit >> sub/x`);
  const before = [look(box), box.gitState("sub")];
  await box.agentRuns("git -C sub commit -qam agent");
  await box.agentRuns("rm -rf sub");
  await box.undo({ turn: true });
  assert.deepEqual([look(box), box.gitState("sub")], before);
  assert.equal(box.sh("git -C sub status --short"), " M x\n");
});

posixTest("a repository whose ids are SHA-256 is undone too", async () => {
  using box = new Workshop();
  box.sh(
    `git init -q --object-format=sha256; echo 1 > a; git add a; git commit -qm a
    echo 2 > a; git add a`,
  );
  const before = look(box);
  await box.agentRuns("git reset -q --hard");
  await box.undo();
  assert.deepEqual(look(box), before);
});
