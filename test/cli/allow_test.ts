// `nxthooks allow`, on Codex, which cannot ask.
import assert from "node:assert/strict";
import { dispatch } from "../../src/dispatch/dispatch.ts";
import { refusalsFile } from "../../src/dispatch/refusals.ts";
import { githubToken } from "../builtins/secrets/fakes.ts";
import { bash, Sandbox } from "../support/sandbox.ts";

function setUp() {
  const box = new Sandbox();
  box.config(
    "[hooks.secret-scan]\nenabled = false\n[hooks.snapshot-save]\nenabled = false\n",
  );
  box.hook("deploys", { commands: ["^deploy"], ask: "Deploys need a person." });
  box.hook("never", { commands: ["--forbidden"], block: "Never." });
  const send = async (command: string, { cwd = box.project, dry = false } = {}) => {
    const payload = { session_id: cwd, cwd, ...bash(command) };
    const request = { harness: "codex", event: "before_tool" as const, payload, dry };
    return (await dispatch(request, box.machine)).verdict;
  };
  const age = (minutes: number) => {
    const file = refusalsFile(box.machine);
    const store = JSON.parse(box.read(file)!);
    for (const refusal of store.refusals) refusal.at -= minutes * 60_000;
    box.write(file, JSON.stringify(store));
  };
  return { box, send, age, [Symbol.dispose]: () => box[Symbol.dispose]() };
}

Deno.test("allow lets that exact call through, in that project, once", async () => {
  using lab = setUp();
  const { box, send } = lab;
  assert.match((await send("deploy prod")).reason, /need a person[^]*`nxthooks allow`/);

  assert.equal((await box.run(["allow"])).code, 1);
  assert.equal((await send("deploy prod")).decision, "block");
  assert.deepEqual(await box.run(["allow", "--yes"]), {
    code: 0,
    stderr: "",
    stdout: `Refused in codex just now, in ${box.project}:\n\n  deploy prod\n\n` +
      "Deploys need a person.\n\n" +
      "Allowed once. Tell the agent to repeat the call within 10 minutes.\n",
  });

  assert.equal((await send("deploy prod --all")).decision, "block");
  assert.equal((await send("deploy prod", { cwd: box.bin })).decision, "block");
  assert.equal((await send("deploy prod", { dry: true })).decision, "block");
  const answers = await Promise.all([send("deploy prod"), send("deploy prod")]);
  assert.deepEqual(answers.map(({ decision }) => decision).sort(), ["block", undefined]);
});

Deno.test("a permit lasts ten minutes, and never answers a block", async () => {
  using lab = setUp();
  const { box, send, age } = lab;
  await send("deploy --forbidden");
  assert.match((await box.run(["allow", "--yes"])).stderr, /no call has been refused/);

  await send("deploy prod");
  await box.run(["allow", "--yes"]);
  age(10);
  assert.equal((await send("deploy prod")).decision, "block");

  await box.run(["allow", "--yes"]);
  box.hook("freeze", { commands: ["deploy"], block: "Frozen." });
  assert.equal((await send("deploy prod")).reason, "Frozen.");
});

Deno.test("a refused call is kept masked, shown as text, and forgotten", async () => {
  using lab = setUp();
  const { box, send, age } = lab;
  const [token, file] = [githubToken(), refusalsFile(box.machine)];
  box.write(file, '{"refusals": [null, 3, {}]}');
  await send(`deploy --token ${token} \x1b[2J`);
  assert.ok(!box.read(file)!.includes(token));
  assert.match((await box.run(["allow"])).stdout, /deploy --token \[nxthooks-masked.*\\u001b\[2J/);
  assert.match((await box.run(["allow", "-y"], { cwd: box.bin })).stderr, /One waits in .*project/);

  age(30);
  await box.dispatch("session_start", {}, { harness: "codex" });
  assert.equal(box.read(file), '{"refusals":[]}');
});
