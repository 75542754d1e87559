import assert from "node:assert/strict";
import { type Lab, say, shell } from "../rig/lab.ts";
import { SUBTASK } from "../rig/model.ts";
import { contextFrom, deciding } from "../rig/probe.ts";

export async function subagent(lab: Lab): Promise<void> {
  if (!lab.driver.delegate) return;
  const outcome = await lab.turn({
    cues: [
      deciding("touch denied-to-subagent", "deny", "reason-for-denying"),
      { event: "subagent_stop", top: { decision: "block", reason: "reason-for-going-on" } },
    ],
    steps: lab.driver.delegate(SUBTASK),
    subagentSteps: [
      shell("touch denied-to-subagent"),
      shell("touch made-by-subagent"),
      say("Finished."),
      shell("touch subagent-went-on"),
    ],
  });

  await lab.check("a subagent's calls are guarded too", () => {
    lab.assertExists("made-by-subagent");
    lab.assertAbsent("denied-to-subagent");
    outcome.assertModelSaw("reason-for-denying", "subagent");
  });

  await lab.check("a subagent is no new session, prompt or end of the turn", () => {
    for (const event of ["session_start", "prompt_submit", "subagent_start", "stop"]) {
      assert.ok(outcome.heard(event).length <= 1, `${event} came again.\n${outcome}`);
    }
  });

  await lab.show(
    "subagent_start",
    "context",
    () => outcome.assertModelSaw(contextFrom("subagent_start"), "subagent"),
  );

  await lab.show("subagent_stop", "block", () => {
    lab.assertExists("subagent-went-on");
    outcome.assertModelSaw("reason-for-going-on", "subagent");
  });
}
