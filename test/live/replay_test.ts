// `replay` finds the calls of real turns, and says of them what `dispatch` said when they were
// made.
import assert from "node:assert/strict";
import { calling } from "./rig/driver.ts";
import { Lab, shell } from "./rig/lab.ts";

const RULES = {
  deploys: { commands: ["deploy"], ask: "Not alone." },
  locked: { paths: ["locked/**"], block: "No." },
};

function stopsByHook(names) {
  return Object.fromEntries(
    Object.entries(Object.groupBy(names, String)).map(([name, all]) => [name, all.length]),
  );
}

async function agrees(lab: Lab, steps, expected) {
  lab.box.write("locked/old.txt", "old\n");
  // In shadow the calls run, which is when Codex records those of a script.
  for (const [name, keys] of Object.entries(RULES)) {
    lab.box.hook(name, { ...keys, policy: "shadow" });
  }
  await lab.nxthooks(["install", "--approve"]);
  await lab.turn({ steps });
  const events = (await lab.nxthooks(["log", "--event", "before_tool", "--json"])).trim()
    .split("\n").map((line) => JSON.parse(line));
  const live = events.flatMap(({ runs }) => runs).filter(({ said }) => /block|ask/.test(said));
  const { calls, rules, unreadable_lines } = JSON.parse(
    (await lab.box.run(["replay", "--json"])).stdout,
  );
  assert.deepEqual([calls, unreadable_lines], [events.length, 0]);
  assert.deepEqual(stopsByHook(live.map(({ hook }) => hook)), expected);
  assert.deepEqual(stopsByHook(rules.flatMap((it) => Array(it.stopped).fill(it.hook))), expected);
}

for (const id of ["claude-code", "codex"]) {
  Deno.test(`${id}: replay agrees with dispatch`, async (test) => {
    await using lab = await Lab.open(id);
    await lab.play(test, "a turn", () =>
      agrees(lab, [
        shell("echo deploy"),
        shell("cd locked && echo x > a.txt"),
        lab.write("locked/b.txt"),
        lab.write("free.txt"),
      ], { deploys: 1, locked: 2 }));
  });
}

Deno.test("codex: replay finds the calls that a script made", async (test) => {
  await using lab = await Lab.open("codex");
  const config = "~/.codex/config.toml";
  lab.box.write(
    config,
    lab.box.read(config).replace('model = "gpt-5.5"', 'model = "gpt-6.3-astra"'),
  );
  const patch = "*** Begin Patch\n*** Update File: locked/old.txt\n@@\n-old\n+new\n*** End Patch\n";
  const script = `await tools.exec_command({ cmd: "echo deploy > a.txt", workdir: "locked" });
await tools.apply_patch(${JSON.stringify(patch)});`;
  await lab.play(
    test,
    "a turn",
    () => agrees(lab, [calling("exec", script)], { deploys: 1, locked: 2 }),
  );
});
