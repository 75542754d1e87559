// Answers that end a turn, and so need a turn each.
import assert from "node:assert/strict";
import type { PortableEvent } from "../../../src/core/events.ts";
import type { Step } from "../rig/driver.ts";
import { type Lab, shell } from "../rig/lab.ts";
import { type Cue, HALT } from "../rig/probe.ts";

export async function endings(lab: Lab): Promise<void> {
  async function assertEnds(cue: Cue, leadingUp: readonly Step[] = []): Promise<void> {
    const outcome = await lab.turn(
      { cues: [cue], steps: [...leadingUp, shell("touch too-late")] },
      {
        cutShort: true,
      },
    );
    assert.ok(outcome.heard(cue.event).length > 0, `${cue.event} never came.\n${outcome}`);
    assert.ok(lab.model.steps.length > 0, `The model was asked for more.\n${outcome}`);
    lab.assertAbsent("too-late");
  }

  if (lab.comesHeadless("prompt_submit")) {
    await lab.show(
      "prompt_submit",
      "block",
      () =>
        assertEnds({
          event: "prompt_submit",
          top: { decision: "block", reason: "reason-for-refusing" },
        }),
    );
  }

  const halts: [PortableEvent, Step[]][] = [
    ["session_start", []],
    ["prompt_submit", []],
    ["before_tool", [shell("touch too-late")]],
    ["after_tool", [shell("echo hello")]],
    ["after_tool_failure", [shell("ls no-such-folder"), lab.read("no-such-file")]],
  ];
  for (const [event, leadingUp] of halts) {
    await lab.show(event, "halt", () => assertEnds({ event, top: HALT }, leadingUp));
  }
}
