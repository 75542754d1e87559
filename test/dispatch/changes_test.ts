// `changed`, as hooks and the user meet it.
import assert from "node:assert/strict";
import { dispatch } from "../../src/dispatch/dispatch.ts";
import { fakeRuff } from "../builtins/lint/agent.ts";
import { posixTest, Workshop } from "../builtins/snapshots/support.ts";
import { bash } from "../support/sandbox.ts";

function send(box, event, keys = {}) {
  const payload = { session_id: "s1", cwd: box.project, ...keys };
  return dispatch({ harness: "claude-code", event, payload }, box.machine);
}

/** Runs `script` as a call that says only `command`, and gives the outcome of its end. */
async function play(box, script, command = "./generate") {
  await send(box, "before_tool", bash(command));
  box.sh(script);
  return await send(box, "after_tool", bash(command));
}

const changesOf = (box, { call }) =>
  call.changed?.map(({ path, action }) => `${action} ${path.replace(`${box.project}/`, "")}`);

posixTest("changed holds what a call, and at the stop the turn, did on disk", async () => {
  using box = new Workshop();
  box.sh("git init -q; echo .env > .gitignore; echo 1 | tee a b same > .env");
  await send(box, "prompt_submit");
  const first = await play(box, "echo 2 | tee a new temporary > .env; rm b; touch same");
  assert.deepEqual(changesOf(box, first), [
    "edit .env",
    "edit a",
    "delete b",
    "write new",
    "write temporary",
  ]);
  assert.equal(await first.call.changeDetails.earlierText(box.path("a")), "1\n");
  box.write("mine", "a person's");
  assert.deepEqual(changesOf(box, await play(box, ":", "ls")), []);
  await play(box, "rm temporary; echo 1 > a; echo 3 > new");
  assert.deepEqual(changesOf(box, await send(box, "stop")), ["edit .env", "delete b", "write new"]);
  await send(box, "prompt_submit");
  assert.deepEqual(changesOf(box, await send(box, "stop")), []);

  box.config("[hooks.snapshot-save]\nenabled = false\n");
  assert.equal(changesOf(box, await play(box, "rm a")), undefined);
});

posixTest(
  "with no prompts, a turn begins after the last stop, and holds a call with no end",
  async () => {
    using box = new Workshop();
    await play(box, "touch a");
    await send(box, "stop");
    await send(box, "before_tool", bash("./fails"));
    box.sh("touch b");
    assert.deepEqual(changesOf(box, await send(box, "stop")), ["write b"]);
    assert.deepEqual(changesOf(box, await send(box, "stop")), []);
  },
);

posixTest("what a hook does to the changed files is undone with the call", async () => {
  using box = new Workshop();
  box.write("a.js", "old");
  box.hook("fix", {
    events: ["after_tool"],
    policy: "advise",
    paths: ["*.js"],
    command: 'for f in "$@"; do echo fixed > "$f"; done',
  });
  await play(box, "echo raw | tee a.js > b.js");
  assert.equal(box.sh("cat *"), "fixed\nfixed\n");
  assert.deepEqual((await box.undo()).left, {});
  assert.equal(box.sh("cat *"), "old");
});

posixTest(
  "a change that got past a paths rule is told, with the command that takes it back",
  async () => {
    using box = new Workshop();
    box.sh(`git init -q; echo .env > .gitignore; mkdir db; echo 1 | tee .env > db/1.sql; git add .
    git commit -qm 1; git checkout -qb next; echo 2 > db/1.sql; git commit -qam 2
    git checkout -q main`);
    box.hook("keep", { paths: ["db/**", "**/.env"], ask: "Needs a person." });
    const told = async (...args) => (await play(box, ...args)).verdict.message;

    const { verdict } = await play(box, "echo 2 | tee .env 'db/new one' other > db/.env");
    assert.equal(verdict.context, verdict.message);
    const [what, command] = verdict.message.split("\nTo take that back: nxthooks ");
    assert.equal(
      what,
      '[keep] The last call changed ".env", "db/.env", "db/new one", ' +
        "which this rule guards: Needs a person.",
    );
    const words = box.sh(`printf '%s\\n' ${command}`).trim().split("\n");
    assert.equal((await box.run([...words, "--yes"])).code, 0);
    assert.equal(box.sh("cat .env other; ls -A db"), "1\n2\n1.sql\n");

    assert.equal(await told("git checkout -q next", "git checkout next"), "");
    assert.match(
      await told("git checkout -q main; touch db/2.sql", "git checkout main && ./gen"),
      /changed "db\/2.sql", which/,
    );
    assert.equal(await told("echo 3 > db/1.sql", "echo 3 > db/1.sql"), "");
  },
);

posixTest(
  "what a generator wrote is linted, but not what was there, was moved or came with git",
  async () => {
    using box = new Workshop();
    box.write("old.json", '// had a comment\n{"a": 1}');
    box.write("moved.py", "F821:old\n");
    fakeRuff(box);
    box.sh("git init -q; git add .; git commit -qm 1");
    const heard = async (...args) => (await play(box, ...args)).verdict.context;
    assert.equal(
      await heard(
        `echo F821:new > new.py; mv moved.py there.py
        printf '// had a comment\\n{"a": 1 "b": 2}' > old.json`,
      ),
      "[NxtLint] new.py:1 F821 new\n\n[NxtLint] old.json:2 syntax Comma expected",
    );
    assert.equal(await heard("cp there.py copy.py", "cp there.py copy.py"), "");
    assert.equal(await heard("git checkout -q .", "git checkout ."), "");
  },
);
