// Where one settings file bears on another: Copilot and Grok run others' entries, and Droid's two
// files hide each other.
import assert from "node:assert/strict";
import { remove } from "../../src/system/files.ts";
import { Lab, shell } from "./rig/lab.ts";
import { answers } from "./scenarios/answers.ts";
import { guard } from "./scenarios/guard.ts";

for (const ownStanzas of [true, false]) {
  const own = ownStanzas ? "and its own" : "but not its own";
  Deno.test(`copilot with the stanzas of Claude Code and VS Code, ${own}`, async (test) => {
    await using lab = await Lab.open("copilot");
    const { box } = lab;
    box.write("~/.claude/settings.json", "{}");
    box.write("~/.vscode/argv.json", "{}");
    await lab.nxthooks(["install"]);
    box.write(".claude/settings.json", box.read("~/.claude/settings.json")!);
    if (!ownStanzas) remove(box.path("~/.copilot/hooks/nxthooks.json"));
    await lab.play(test, "guard", guard);
    await lab.play(test, "answers", answers);
  });

  Deno.test(`grok with Claude Code's stanzas, ${own}`, async (test) => {
    await using lab = await Lab.open("grok");
    lab.box.write("~/.claude/settings.json", "{}");
    await lab.nxthooks(["install"]);
    if (!ownStanzas) remove(lab.box.path("~/.grok/hooks"));
    await lab.play(test, "guard", guard);
  });
}

Deno.test("droid runs the user's hooks from both of its files, and ours beside them", async () => {
  await using lab = await Lab.open("droid");
  const { box } = lab;
  const touching = (
    name: string,
  ) => [{ hooks: [{ type: "command", command: `touch '${box.path(name)}'` }] }];
  const settings = JSON.parse(box.read("~/.factory/settings.json")!);
  box.write(
    "~/.factory/settings.json",
    JSON.stringify({ ...settings, hooks: { PostToolUse: touching("after") } }),
  );
  box.write("~/.factory/hooks.json", JSON.stringify({ PreToolUse: touching("before") }));
  await lab.nxthooks(["install"]);
  const outcome = await lab.turn({ steps: [shell("echo hi")] });
  for (const name of ["before", "after"]) lab.assertExists(name);
  for (const event of ["before_tool", "after_tool"] as const) {
    assert.equal(outcome.heard(event).length, 1, event);
  }
});
