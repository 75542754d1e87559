import assert from "node:assert/strict";
import { Sandbox } from "../../support/sandbox.ts";
import { assertAnswers, createJudge, git, lines, startRepository } from "./judge.ts";

const DISCARDS = lines(`
  git reset --hard
  git -C src reset -q --hard HEAD~1
  git checkout -- .
  git checkout .
  git checkout HEAD src/app.py
  git checkout src/app.py
  git checkout -f main
  git checkout --theirs .
  git restore --ours src/app.py
  git switch --discard-changes main
  git restore src
  git restore -SW .
  git clean -fd
  git clean -xdf
  git rm -f src/app.py
  yes | git checkout -p
  git restore --patch src
  /usr/lib/git-core/git-reset --hard
  git -c alias.undo='back --hard' -c alias.back=reset undo
  git -c alias.undo='reset --hard' -c alias.reset=status undo
  GIT_CONFIG_PARAMETERS="'user.name=' 'alias.undo'='reset --hard'" git undo
  env X=1 sh -c 'git reset --hard'
`);

const ALWAYS = lines(`
  git stash drop
  git stash clear
  git branch -D topic
  git branch -fd topic
  git worktree remove --force ../missing
  git reflog expire --expire=now --all
  git gc --prune=now
  git -C ../unknown reset --hard
  cd "$other" && git reset --hard
  git stash pop && git checkout .
  cd /tmp/nxthooks-missing; git reset --hard
  cd /tmp/nxthooks-trial && GIT_DIR=~/a/.git GIT_WORK_TREE=~/a git reset --hard
  ssh build 'git reset --hard'
`);

Deno.test("git-discard asks where there is work to lose", async () => {
  using box = new Sandbox();
  await startRepository(box);
  const judge = createJudge(box.machine, box.project);
  await assertAnswers(judge, {
    rule: "git-discard",
    ask: [...DISCARDS, ...ALWAYS],
    pass: lines(`
      git reset
      git reset --soft HEAD~1
      git reset HEAD -- src
      git checkout main
      git checkout -b topic origin/topic
      git checkout --theirs README.md
      git --version reset --hard
      git -c alias.a=b -c alias.b=a a
      git worktree add ../trial && git worktree remove -f ../trial
      git restore --staged .
      git clean -nfd
      git clean -fdx node_modules
      git stash && git stash pop
      git branch -d topic
      git branch -M main
      git worktree remove ../feature
      git remote prune origin
      git gc
      git rm -f --cached notes.txt
      cd "$(mktemp -d)" && git init && git reset --hard
      git init /tmp/nxthooks-trial && git -C /tmp/nxthooks-trial branch -D a
      cd /tmp/nxthooks-missing && git reset --hard
      git reset --help
      git log --grep 'reset --hard'
    `),
  });
  assert.deepEqual(await judge("git reset --hard"), {
    decision: "ask",
    reason: "This discards uncommitted changes in 1 file; " +
      "`git stash` would set them aside instead. (safety: git-discard)",
    matched: "git-discard: git reset --hard",
    failure: undefined,
  });
});

Deno.test("a discard passes in a tree with nothing uncommitted", async () => {
  using box = new Sandbox();
  await startRepository(box, { clean: true });
  await git(box, "worktree", "add", "-q", "../feature");
  box.write("node_modules/a.js", "");
  await assertAnswers(createJudge(box.machine, box.project), {
    ask: ALWAYS,
    pass: [...DISCARDS, "git worktree remove -f ../feature"],
  });
});

Deno.test("git clean -x counts ignored files, and a work tree its own changes", async () => {
  using box = new Sandbox();
  await startRepository(box, { clean: true });
  await git(box, "worktree", "add", "-q", "../feature");
  box.write(".env", "A=1\n");
  box.write("../feature/new.txt", "");
  await assertAnswers(createJudge(box.machine, box.project), {
    ask: ["git clean -fdx", "git worktree remove -f ../feature", "git -C ../feature clean -f"],
    pass: ["git clean -fd"],
  });
});

Deno.test("taking one side of a conflict passes, until it would reset another file", async () => {
  using box = new Sandbox();
  await startRepository(box, { clean: true });
  for (const branch of ["left", "right"]) {
    await git(box, "checkout", "-qb", branch, branch === "left" ? "HEAD" : "HEAD~1");
    box.write("src/app.py", `print("${branch}")\n`);
    await git(box, "commit", "-qam", branch);
  }
  await assert.rejects(git(box, "merge", "left"));
  box.write("README.md", "Not committed\n");
  await assertAnswers(createJudge(box.machine, box.project), {
    ask: ["git checkout --theirs .", "git checkout --ours -- README.md"],
    pass: ["git checkout --theirs src/app.py", "cd src && git restore --ours ."],
  });
});

Deno.test("a branch that the call makes may go, unless it holds work", async () => {
  using box = new Sandbox();
  await startRepository(box);
  await git(box, "branch", "old");
  await assertAnswers(createJudge(box.machine, box.project), {
    ask: lines(`
      git checkout -b old; git branch -D old
      git switch -c trial && git commit -am x && git switch - && git branch -D trial
      git branch trial && git branch -D trial other
    `),
    pass: lines(`
      git switch -c trial && make; git switch - && git branch -D trial
      git branch trial HEAD~1 && git branch -D trial
    `),
  });
});

Deno.test("a discard passes in a temp folder's own repository", async () => {
  using box = new Sandbox();
  using other = new Sandbox();
  await startRepository(box);
  await startRepository(other);
  await git(box, "worktree", "add", "-q", other.path("../ours"));
  await git(other, "worktree", "add", "-q", "../linked");
  await assertAnswers(createJudge(box.machine, box.project), {
    ask: [
      `git -C ${other.path("../ours")} stash clear`,
      `git -C ${other.path("../linked")} stash clear`,
      `git -C ${other.project} --work-tree ${box.project} reset --hard`,
    ],
    pass: [`cd ${other.project}; git reset --hard; git stash clear`],
  });
});

Deno.test("git-remote asks before a push that loses commits", async () => {
  using box = new Sandbox();
  await assertAnswers(createJudge(box.machine, box.project), {
    rule: "git-remote",
    ask: lines(`
      git push --force
      git -C api push -uf origin topic
      git push origin +main
      git push --force-with-lease --force
      git push --mirror backup
      git push origin --delete topic
      git push origin :topic
      $GIT push -f
    `),
    pass: lines(`
      git push
      git push -u origin HEAD:topic
      git push --force-with-lease origin topic
      git push --force-with-lease --force-if-includes
      git push -n --force
      git push --follow-tags
      git push -f /tmp/nxthooks-trial.git main
      git fetch --force --prune
    `),
  });
});
