// What a hook's answer does to a tool call and to the end of a turn, and the safe side where a
// harness cannot do it.
import assert from "node:assert/strict";
import { type Lab, say, shell } from "../rig/lab.ts";
import { deciding, HALT, HOOK_TIMEOUT_MS } from "../rig/probe.ts";

const MAX_CONTINUATIONS = 5;
/** Cut inside an emoji, with control characters and what some readers take for a line break. */
const AWKWARD = 'awkward-reason \ud83d "\\ \0\x1b[31m\u2028\r\n \ude00';

export async function answers(lab: Lab): Promise<void> {
  const { box, claims } = lab;
  for (const fail of ["open", "closed"]) {
    const keys = { fail, timeout_ms: HOOK_TIMEOUT_MS };
    box.hook(`crash-${fail}`, { script: "exit 1", commands: [`touch failed-${fail}`], ...keys });
  }
  box.write("by-shell.txt", "raw-shell-output\n");
  box.write("by-read.txt", "raw-read-output\n");
  box.write("by-failure.txt", "raw-failure-output\n");
  const rewrites = claims.made("before_tool", "rewrite");
  const halts = claims.made("before_tool", "halt");
  const goesOn = claims.due("stop", "block") && !lab.driver.racesWithExit?.includes("stop");
  const moved = { file_path: box.path("moved.txt"), content: "text\n" };

  const outcome = await lab.turn({
    cues: [
      deciding("touch denied", "deny", "reason-for-denying"),
      { ...deciding("touch awkward", "deny", AWKWARD), top: { systemMessage: AWKWARD } },
      deciding("touch blank", "deny", "\u0085"),
      deciding("touch asked", "ask", "reason-for-asking"),
      {
        event: "before_tool",
        when: "touch original",
        specific: { updatedInput: { command: "touch rewritten" } },
      },
      { event: "before_tool", when: "misplaced.txt", specific: { updatedInput: moved } },
      {
        event: "after_tool",
        when: "by-shell.txt",
        specific: { updatedToolOutput: "new-shell-output" },
      },
      {
        event: "after_tool",
        when: "by-read.txt",
        specific: { updatedToolOutput: "new-read-output" },
      },
      {
        event: "after_tool_failure",
        when: "by-failure.txt",
        specific: { updatedToolOutput: "new-failure-output" },
      },
      {
        event: "after_tool",
        when: "objected",
        top: { decision: "block", reason: "reason-for-objecting" },
      },
      ...halts ? [] : [{ event: "before_tool", when: "touch halted", top: HALT } as const],
      { event: "stop", top: { decision: "block", reason: "reason-for-going-on" } },
    ],
    steps: [
      shell("touch denied"),
      shell("touch awkward"),
      shell("touch blank"),
      shell("touch asked"),
      ...halts ? [] : [shell("touch halted")],
      shell("touch original"),
      ...rewrites ? [] : [shell("touch rewritten")],
      lab.write("misplaced.txt"),
      shell("cat by-shell.txt"),
      lab.read("by-read.txt"),
      shell("cat by-failure.txt no-such-file"),
      shell("touch failed-open"),
      shell("touch failed-closed"),
      // Some harnesses offer their stop event only after code has changed.
      lab.write("objected.py", "print(1)\n"),
      ...goesOn ? [say("Finished."), shell("touch went-on")] : [],
    ],
  });

  await lab.show("before_tool", "block", () => {
    lab.assertAbsent("denied");
    outcome.assertModelSaw("reason-for-denying");
  });

  await lab.check("a denial holds, whatever its reason is made of", () => {
    lab.assertAbsent("awkward");
    lab.assertAbsent("blank");
    outcome.assertModelSaw("awkward-reason");
  });

  await lab.check("with nobody to ask, an ask is a block that says why", () => {
    lab.assertAbsent("asked");
    outcome.assertModelSaw("reason-for-asking");
  });

  if (!halts) {
    await lab.check("a halt becomes a block", () => {
      lab.assertAbsent("halted");
      outcome.assertModelSaw(HALT.stopReason);
    });
  }

  const rewritten = () => {
    lab.assertAbsent("original");
    lab.assertExists("rewritten");
  };
  await lab.show("before_tool", "rewrite", rewritten);
  if (!rewrites) {
    await lab.check(
      "a rewrite becomes a block that gives the input to use, which then passes",
      () => {
        rewritten();
        const told = outcome.requests.find(({ text }) => text.includes("touch original"));
        assert.match(told?.text ?? "", /touch rewritten/);
      },
    );
  }

  await lab.check("a write that a hook moves never lands at its first path", () => {
    lab.assertAbsent("misplaced.txt");
    if (!box.exists("moved.txt")) outcome.assertModelSaw("moved.txt");
  });

  const replaced = (kind: string) => {
    outcome.assertModelSaw(`new-${kind}-output`);
    outcome.assertModelNeverSaw(`raw-${kind}-output`);
  };
  await lab.show("after_tool", "replace", () => ["shell", "read"].forEach(replaced));
  await lab.show("after_tool_failure", "replace", () => replaced("failure"));

  await lab.check(
    "an objection after a tool reaches the model",
    () => outcome.assertModelSaw("reason-for-objecting"),
  );

  await lab.check("a hook that crashes blocks if it fails closed, and only then", () => {
    lab.assertExists("failed-open");
    lab.assertAbsent("failed-closed");
    outcome.assertModelSaw("crash-closed");
  });

  if (!goesOn) return;
  await lab.show("stop", "block", () => {
    lab.assertExists("went-on");
    outcome.assertModelSaw("reason-for-going-on");
    assert.ok(
      outcome.heard("stop").length <= MAX_CONTINUATIONS + 1,
      `The turn went on too often.\n${outcome}`,
    );
    assert.ok(
      outcome.heard("prompt_submit").length <= 1,
      `Going on was taken for a prompt.\n${outcome}`,
    );
  });
}
