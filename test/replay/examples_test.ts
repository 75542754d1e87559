import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";

const manifest = (box, text) => box.write(`${box.hooksDirectory}/team.toml`, text);

const SOUND = `
[[hook]]
name = "deploys"
events = ["before_tool"]
commands = ['^make deploy']
ask = "Not alone."
policy = "shadow"
examples = { match = ["make deploy"], pass = ["make test", { read = "Makefile" }] }

[[hook]]
name = "env"
events = ["before_tool"]
paths = [".env"]
actions = ["write", "edit"]
block = "No."
examples.match = [{ write = ".env", content = "A=1" }, { edit = ".env" }]
examples.pass = [{ read = ".env" }, { tool_name = "Write", tool_input = { file_path = "a" } }]

[[hook]]
name = "prompts"
events = ["prompt_submit"]
command = "! grep -q password || exit 2"
examples = { match = [{ prompt = "my password" }], pass = [{ prompt = "hello" }] }

[[hook]]
name = "notes"
events = ["session_start"]
command = "echo hello"
examples.pass = [{ event = "session_start", expect = "context" }]

[[hook]]
name = "bare"
events = ["stop"]
context = "Hi."
`;

Deno.test("test passes when every example is right, and leaves nothing behind", async () => {
  using box = new Sandbox();
  manifest(box, SOUND);
  assert.deepEqual(await box.run(["test"]), {
    code: 0,
    stderr: "",
    stdout: `ok    deploys (3 examples)
ok    env (4 examples)
ok    notes (1 example)
ok    prompts (2 examples)
No examples: bare
10 passed, 0 failed
`,
  });
  assert(!box.exists(`${box.machine.folder("state")}/journal`));
});

Deno.test("test shows each wrong answer, and a crash proves nothing", async () => {
  using box = new Sandbox();
  manifest(
    box,
    `[[hook]]
name = "loose"
events = ["before_tool"]
commands = ['push -f']
block = "No force."
examples = { match = ["git push --force"], pass = ["echo push -f", { wrte = "a" }] }

[[hook]]
name = "crashes"
events = ["before_tool"]
command = "exit 3"
fail = "closed"
examples = { match = ["a"] }
`,
  );
  const { code, stdout } = await box.run(["test"]);
  assert.equal(code, 1);
  assert.equal(
    stdout,
    `FAIL  crashes (1 of 1 example) in ~/.config/nxt/hooks/hooks.d/team.toml
      must stop: a
      got:       the hook failed: exit 3
FAIL  loose (3 of 3 examples) in ~/.config/nxt/hooks/hooks.d/team.toml
      must stop: git push --force
      got:       no objection: the call does not match its \`commands\`
      must pass: echo push -f
      got:       block: No force.
      must pass: {"wrte":"a"}
      got:       it names no call. Give it one of bash, read, write, edit, tool, tool_name, prompt or event
0 passed, 4 failed
`,
  );
});

Deno.test("test fails for hooks that it could not test", async () => {
  using box = new Sandbox();
  box.write(".nxt/hooks.d/team.toml", SOUND);
  const waiting = await box.run(["test"]);
  assert.equal(waiting.code, 1);
  assert.match(waiting.stdout, /nxthooks trust/);
  await box.run(["trust", "--yes"]);
  assert.match((await box.run(["test", "env"])).stdout, /^ok +env.*\n4 passed, 0 failed\n$/);
  manifest(box, "[[hook]\n");
  assert.equal((await box.run(["test"])).code, 1);
});
