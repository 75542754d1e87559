// The main job, and that a plain turn looks the same to a hook in every harness.
import assert from "node:assert/strict";
import { type Lab, shell } from "../rig/lab.ts";
import { PROMPT } from "../rig/model.ts";
import { contextFrom, HOOK_TIMEOUT_MS, HOOKS } from "../rig/probe.ts";

const ONCE = ["session_start", "prompt_submit", "stop", "session_end"] as const;
const NEVER = ["before_compact", "after_compact", "subagent_start", "subagent_stop"] as const;

export async function guard(lab: Lab): Promise<void> {
  const { box } = lab;
  const source = `${HOOKS}/protect_env.py`;
  box.hook("protect-env", { matchers: "Write|Edit", source, timeout_ms: HOOK_TIMEOUT_MS });
  const outcome = await lab.turn({
    steps: [
      lab.write("app.env"),
      lab.write("notes.txt", "first\n"),
      lab.read("notes.txt"),
      lab.edit("notes.txt", "first", "second"),
      shell("tr a-z A-Z < notes.txt"),
      // Harnesses differ in which of these two they call a failure.
      shell("ls no-such-folder"),
      lab.read("no-such-file"),
    ],
  });

  await lab.check(
    "a script written for Claude Code stops a write, and the next one goes through",
    () => {
      lab.assertAbsent("app.env");
      outcome.assertModelSaw("Environment files are off limits");
      assert.equal(box.read("notes.txt")?.trim(), "second");
    },
  );

  await lab.check("calls reach a hook in Claude Code's words", () => {
    const input = (tool: string, text: string) =>
      outcome.heard("before_tool", text).find(({ tool_name }) => tool_name === tool)?.tool_input;
    const file_path = box.path("notes.txt");
    assert.partialDeepStrictEqual(input("Write", "notes.txt"), { file_path, content: "first\n" });
    const edit = input("Edit", "notes.txt");
    assert.equal(edit?.file_path, file_path);
    assert.deepEqual([`${edit.old_string}`.trim(), `${edit.new_string}`.trim()], [
      "first",
      "second",
    ]);
    assert.partialDeepStrictEqual(input("Bash", "tr a-z"), { command: "tr a-z A-Z < notes.txt" });
    assert.match(outcome.heard("after_tool", "tr a-z")[0]?.tool_output ?? "", /SECOND/);
    assert.deepEqual(
      outcome.heard("after_tool", "app.env"),
      [],
      "A call that was refused is no success",
    );
  });

  await lab.check("events come once, from one session and project, with no false alarm", () => {
    for (const event of ONCE.filter((each) => !lab.driver.racesWithExit?.includes(each))) {
      assert.equal(
        outcome.heard(event).length,
        lab.comesHeadless(event) ? 1 : 0,
        `${event}.\n${outcome}`,
      );
    }
    for (const event of NEVER) {
      assert.equal(outcome.heard(event).length, 0, `${event} came.\n${outcome}`);
    }
    assert.equal(outcome.heard("before_tool", "tr a-z").length, 1);
    for (const { prompt } of outcome.heard("prompt_submit")) assert.equal(prompt, PROMPT);
    const origins = new Set(
      outcome.envelopes.map(({ harness, project }) => `${harness} ${project}`),
    );
    assert.deepEqual([...origins], [`${lab.harness.id} ${box.project}`]);
    assert.equal(new Set(outcome.envelopes.map(({ session_id }) => session_id)).size, 1);
  });

  await lab.check("context reaches the model, by a later event if need be", () => {
    for (const event of ["session_start", "prompt_submit", "before_tool", "after_tool"] as const) {
      if (lab.comesHeadless(event)) outcome.assertModelSaw(contextFrom(event));
    }
  });

  for (const name of lab.driver.ownEvents ?? []) {
    await lab.check(
      `its own event ${name} arrives`,
      () => assert.ok(outcome.heard(`${lab.harness.id}:${name}`)[0]),
    );
  }
}
