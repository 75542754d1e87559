// Where a harness cuts a payload, stops waiting or drops its hooks, a guard holds or `verify` says
// so.
import assert from "node:assert/strict";
import { Lab, shell } from "./rig/lab.ts";
import { PROMPT } from "./rig/model.ts";
import { HOOK_TIMEOUT_MS } from "./rig/probe.ts";

async function installed(id: string): Promise<Lab> {
  const lab = await Lab.open(id);
  await lab.nxthooks(["install"]);
  return lab;
}

Deno.test("grok: a call that is too large to be shown to hooks does not run", async () => {
  await using lab = await installed("grok");
  lab.box.hook("protect", { paths: ["**/.env"], block: "Not that file." });
  lab.box.write("long.txt", `${"raw-long-output ".repeat(5)}\n`.repeat(900));
  const outcome = await lab.turn({
    cues: [{
      event: "after_tool",
      when: "long.txt",
      specific: { updatedToolOutput: "new-output" },
    }],
    steps: [
      lab.write(".env", "A=1\n".repeat(40_000)),
      lab.write("small.txt"),
      lab.read("long.txt"),
    ],
  });
  lab.assertAbsent(".env");
  lab.assertExists("small.txt");
  outcome.assertModelSaw("Split it into smaller ones");
  assert.equal(outcome.heard("after_tool", "long.txt")[0]?.raw.toolResultTruncated, true);
  outcome.assertModelSaw("new-output");
  outcome.assertModelNeverSaw("raw-long-output");
});

Deno.test("cline: hooks that take longer than a plugin's 3 s are still obeyed", async () => {
  await using lab = await installed("cline");
  const { box } = lab;
  const slowly = (name: string, then: string, keys: Record<string, unknown>) =>
    box.hook(name, { script: `sleep 4; ${then}`, timeout_ms: HOOK_TIMEOUT_MS, ...keys });
  slowly("deny", "echo slow-denial >&2; exit 2", { commands: ["denied"] });
  slowly("pass", "true", { commands: ["allowed"] });
  const newOutput = JSON.stringify({ hookSpecificOutput: { updatedToolOutput: "new-output" } });
  slowly("mask", `echo '${newOutput}'`, { events: ["after_tool"], commands: ["cat"] });
  box.write("a.txt", "raw-output\n");
  const outcome = await lab.turn({
    steps: [shell("touch denied"), shell("echo once >> allowed"), shell("cat a.txt")],
  });
  lab.assertAbsent("denied");
  assert.equal(box.read("allowed"), "once\n");
  assert.equal(outcome.heard("before_tool", "allowed").length, 1);
  for (const text of ["slow-denial", "new-output"]) outcome.assertModelSaw(text);
  outcome.assertModelNeverSaw("raw-output");
});

Deno.test("cline: where the plugin loads too slowly, the hook file stops a call", async () => {
  await using lab = await installed("cline");
  lab.box.hook("no-touch", { commands: ["touch"], block: "Not that." });
  delete lab.box.env.CLINE_PLUGIN_IMPORT_TIMEOUT_MS;
  const plugin = "~/.cline/plugins/nxthooks.ts";
  const delay = "await new Promise((resolve) => setTimeout(resolve, 60_000));\n";
  lab.box.write(plugin, lab.box.read(plugin) + delay);
  const outcome = await lab.turn({ steps: [shell("echo > made"), shell("touch denied")] });
  lab.assertExists("made");
  lab.assertAbsent("denied");
  const [first] = outcome.heard("before_tool", "made");
  assert.equal(first?.raw.hookName, "tool_call", `${outcome}`);
});

Deno.test("cline: in the daemon that runs sessions by default, each hook runs once", async () => {
  await using lab = await installed("cline");
  lab.box.hook("no-touch", { commands: ["touch"], block: "Not that." });
  lab.box.env.CLINE_SESSION_BACKEND_MODE = "hub";
  lab.begin({ steps: [shell("touch denied"), shell("echo > made")] });
  // Our dispatcher lives as long as the daemon, so this cannot wait for it as a turn does.
  await lab.box.exec(lab.driver.headless(PROMPT, lab.box), { timeoutMs: 300_000 });
  lab.assertExists("made");
  lab.assertAbsent("denied");
  assert.equal(lab.soFar().heard("before_tool").length, 2);
});

Deno.test("kimi: verify fails exactly when a user's entry turns every hook off", async () => {
  await using lab = await installed("kimi");
  const file = "~/.kimi-code/config.toml";
  const ours = lab.box.read(file)!;
  for (const [line, guarded] of [['matcher = "Read"', true], ['name = "mine"', false]] as const) {
    lab.box.write(file, `${ours}\n[[hooks]]\nevent = "Stop"\ncommand = "true"\n${line}\n`);
    const outcome = await lab.turn({ steps: [shell("echo hello")] });
    assert.equal(outcome.heard("before_tool").length > 0, guarded, line);
    await lab.nxthooks(["verify"], guarded ? 0 : 1);
  }
});
