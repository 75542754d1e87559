// Plays seeded random turns on a repository with a submodule and a linked work tree.
// NXTHOOKS_TURNS sets how many, and NXTHOOKS_SEED which.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { posixTest, Workshop } from "./support.ts";

const TURNS = Number(Deno.env.get("NXTHOOKS_TURNS") ?? 4);
const SEED = Number(Deno.env.get("NXTHOOKS_SEED") ?? 1);
const TREES = [".", "sub", "../linked"];

const file = fc.constantFrom("a", "b", "dir/c", "dir/deep/d", "new/e");
const text = fc.nat(999);
const branch = fc.constantFrom("one", "two", "topic/x");

const fileCommand = fc.oneof(
  fc.tuple(file, text).map(([to, n]) =>
    `mkdir -p ./${to.replace(/[^/]*$/, "")} && echo ${n} >> ${to}`
  ),
  file.map((path) => `rm -f ${path}`),
  fc.tuple(file, fc.constantFrom(600, 644, 755)).map(([path, mode]) => `chmod ${mode} ${path}`),
  fc.tuple(file, file).map(([from, to]) => `mv ${from} ${to}`),
  fc.constantFrom("rm -r dir", "chmod -R 700 dir", "ln -sf a link", "find dir -type f -delete"),
);

const gitCommand = fc.oneof(
  fc.tuple(
    fc.constantFrom("branch", "branch -D", "checkout -q", "checkout -qb", "branch -f"),
    branch,
  )
    .map((words) => `git ${words.join(" ")}`),
  fc.tuple(
    fc.constantFrom("commit -qam", "commit -q --amend -m", "stash push -qm", "tag -fam"),
    text,
  )
    .map(([words, n]) => `git ${words} m${n}${words.startsWith("tag") ? " v1" : ""}`),
  fc.constantFrom(
    "git add -A -- . ':!mine'",
    "git reset -q --hard",
    "git reset -q --hard HEAD~1",
    "git reset -q --soft HEAD~1",
    "git rm -q --cached a",
    "git clean -qfd -e mine",
    "git checkout -q --detach",
    "git stash drop -q",
    "git stash pop -q",
    "git stash clear",
    "git tag -d v1",
  ),
);

const call = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({
      tree: fc.constantFrom(".", ...TREES),
      command: fc.oneof(fileCommand, gitCommand),
    }),
  },
  { weight: 1, arbitrary: fc.record({ write: file, text }) },
);

const turn = fc.record({
  calls: fc.array(call, { minLength: 3, maxLength: 6 }),
  /** What a person does before the turn. Within it, they keep writing to `mine`. */
  person: fileCommand,
  /** The undo is killed after so many of its actions, unless it needs fewer. */
  killAt: fc.option(fc.noBias(fc.nat(45)), { freq: 4 }),
  keep: fc.boolean(),
});

function setUp(box) {
  const fill = `mkdir -p dir/deep; echo 1 | tee a b dir/c > dir/deep/d; git add .; git commit -qm 1
    echo 2 > a; git commit -qam 2; git branch one; git tag v1; echo 3 > b; git stash -q`;
  box.sh(
    `git init -q ~/lib; (cd ~/lib; ${fill}); git init -q; git submodule -q add ~/lib sub; ${fill}
    git worktree add -q -b linked ../linked; echo staged > b; git add b; echo work >> b`,
  );
}

function look(box) {
  const files = [".", "../linked"].map((tree) => box.tree(box.path(tree), { withGit: false }));
  delete files[0].mine;
  return { files, git: TREES.map((tree) => box.gitState(tree)) };
}

posixTest(
  "after undo --turn all is as before, and after undoing that, as the turn left it",
  async () => {
    using box = new Workshop();
    setUp(box);
    const turns = await fc.sample(turn, { seed: SEED, numRuns: TURNS });
    let undone = 0;
    for (const [number, { calls, person, killAt, keep }] of turns.entries()) {
      const story = `seed ${SEED}, turn ${number}: ${JSON.stringify({ person, calls, killAt })}`;
      box.sh(`(${person}) 2>/dev/null || true; : > mine`);
      const before = look(box);
      await box.fire("prompt_submit");
      for (const { tree, command, write, text } of calls) {
        if (write) await box.agentWrites(write, `${text}`);
        else await box.agentRuns(`(cd ${tree} && ${command}) >/dev/null 2>&1 || true`);
        box.sh("printf x >> mine");
      }
      await box.fire("stop");
      const after = look(box);

      const finished = killAt === null ? undefined : await box.killedUndo(killAt, ["--turn"]);
      const { id = finished, left = {} } = await box.undo({ turn: true }) ?? {};
      assert.deepEqual(
        [left, look(box), box.read("mine")],
        [{}, before, "x".repeat(calls.length)],
        story,
      );
      for (const tree of TREES) box.sh(`git -C ${tree} fsck --no-dangling 2>&1`);
      if (!id) continue;
      undone += 1;
      await box.undo({ id });
      assert.deepEqual(look(box), after, story);
      if (!keep) await box.undo({ turn: true });
      assert.deepEqual(look(box), keep ? after : before, story);
    }
    assert.ok(undone >= TURNS / 2);
  },
);
