// What shows only with a user at the terminal: questions, approvals, messages and compaction.
import assert from "node:assert/strict";
import { NEEDS_APPROVAL, type Step, type Terminal } from "../rig/driver.ts";
import { type Lab, say, shell } from "../rig/lab.ts";
import { PROMPT } from "../rig/model.ts";
import { type Cue, deciding } from "../rig/probe.ts";
import { Screen } from "../rig/screen.ts";

export async function interactive(lab: Lab): Promise<void> {
  const { terminal } = lab.driver;
  if (!terminal) return;
  lab.begin({});
  await using screen = await Screen.open(lab.box, terminal.command(lab.box));
  try {
    await screen.until("the prompt", (text) => terminal.ready.test(text));
    const user = new User(lab, screen, terminal);
    await user.turn([lab.read(lab.box.write("plain.txt", "text\n")), lab.read("no-such-file")]);
    for (const part of [ownPrompt, asking, approving, goingOn, compacting, refusing]) {
      await part(lab, user);
    }
    await screen.enter(terminal.quit, () => screen.hasEnded());
  } finally {
    lab.end(screen.everShown);
  }
}

class User {
  private turns = 0;

  constructor(private readonly lab: Lab, readonly screen: Screen, readonly terminal: Terminal) {}

  /**
   * Types a prompt and waits for the end of the turn. With `atQuestion`, the user is asked on the
   * way, and agrees.
   */
  async turn(steps: readonly Step[], atQuestion?: () => Promise<void>): Promise<void> {
    const { lab, lab: { model }, screen, terminal } = this;
    const stops = () => lab.soFar().heard("stop").length;
    const stopsBefore = stops();
    const lastWords = `End-of-turn-${++this.turns}`;
    model.steps = [...steps, say(lastWords)];
    await screen.enter(PROMPT, () => model.steps.length <= steps.length);
    if (atQuestion) {
      await screen.until(
        "a question",
        (text) => terminal.question.test(text) || model.steps.length === 0,
      );
      assert.ok(model.steps.length > 0, "The user was not asked");
      await atQuestion();
      await screen.press(
        terminal.accept ?? ["Enter"],
        "the call to run",
        () => model.steps.length === 0,
      );
    }
    await screen.until(lastWords, (text) => text.includes(lastWords) && stops() > stopsBefore);
  }
}

function removal(lab: Lab, folder: string): Step {
  lab.box.write(`${folder}/file`, "");
  return shell(`${NEEDS_APPROVAL} ${folder}`);
}

async function ownPrompt(lab: Lab, user: User): Promise<void> {
  const { claims } = lab;
  if (user.terminal.neverAsks) return;
  await lab.check("having no objection is not approval: the harness still asks", async () => {
    await user.turn([removal(lab, "left-to-user")], async () => {
      if (claims.due("notification")) {
        await user.screen.until(
          "a notification",
          () => lab.soFar().heard("notification").length > 0,
        );
      }
      lab.assertExists("left-to-user");
    });
    lab.assertAbsent("left-to-user");
  });
}

function asking(lab: Lab, user: User): Promise<void> {
  return lab.show("before_tool", "ask", async () => {
    lab.box.write("asked.txt", "read-once-agreed\n");
    lab.probe.cue([deciding("asked.txt", "ask", "reason-for-asking")]);
    await user.turn([lab.read("asked.txt")], async () => {
      await user.screen.until("the reason", (text) => text.includes("reason-for-asking"));
      lab.soFar().assertModelNeverSaw("read-once-agreed");
    });
    lab.soFar().assertModelSaw("read-once-agreed");
  });
}

/**
 * Nobody presses a key here, so the turn ends only if the hooks have answered in the user's place.
 */
async function approving(lab: Lab, user: User): Promise<void> {
  const answering = (when: string, decision: Record<string, unknown>): Cue => (
    { event: "permission_request", when, specific: { decision } }
  );
  const cases = ([
    ["approve", deciding("pre-approved", "allow")],
    ["approve", answering("granted", { behavior: "allow" })],
    ["block", answering("refused", { behavior: "deny", message: "reason-for-refusing" })],
  ] as const).filter(([ability, { event }]) => lab.claims.due(event, ability));
  if (cases.length === 0) return;
  lab.probe.cue(cases.map(([, cue]) => cue));
  await user.turn(cases.map(([, { when }]) => removal(lab, when!)));

  await lab.show("before_tool", "approve", () => lab.assertAbsent("pre-approved"));
  await lab.show("permission_request", "approve", () => lab.assertAbsent("granted"));
  await lab.show("permission_request", "block", () => {
    lab.assertExists("refused");
    lab.soFar().assertModelSaw("reason-for-refusing");
  });
}

/** The `answers` scenario shows this wherever a headless run waits for it. */
async function goingOn(lab: Lab, user: User): Promise<void> {
  if (!lab.driver.racesWithExit?.includes("stop")) return;
  await lab.show("stop", "block", async () => {
    lab.probe.cue([{ event: "stop", top: { decision: "block", reason: "reason-for-going-on" } }]);
    await user.turn([say("Finished.")]);
    lab.soFar().assertModelSaw("reason-for-going-on");
    lab.probe.cue([]);
    await user.screen.untilStill();
  });
}

function refusing(lab: Lab, { screen, terminal }: User): Promise<void> {
  return lab.show("prompt_submit", "block", async () => {
    lab.probe.cue([{
      event: "prompt_submit",
      top: { decision: "block", reason: "reason-for-this-prompt" },
    }]);
    lab.model.steps = [shell("echo too-late")];
    const prompts = () => lab.soFar().heard("prompt_submit").length;
    const before = prompts();
    const isRefused = (text: string) =>
      terminal.hidesReason ? prompts() > before : text.includes("reason-for-this-prompt");
    await screen.enter(PROMPT, isRefused);
    await screen.untilStill();
    assert.equal(lab.model.steps.length, 1, "The model was asked all the same");
    if (terminal.dismiss) await screen.pressOnce(terminal.dismiss);
  });
}

async function compacting(lab: Lab, user: User): Promise<void> {
  const { screen, terminal: { compact, summary } } = user;
  if (!compact || !lab.claims.due("before_compact")) return;
  const requests = () => lab.model.requests.length;

  await lab.show("before_compact", "block", async () => {
    await screen.untilStill();
    const before = requests();
    lab.probe.cue([{
      event: "before_compact",
      top: { decision: "block", reason: "reason-for-keeping" },
    }]);
    await screen.enter(compact, () => lab.soFar().heard("before_compact").length > 0);
    await screen.untilStill();
    assert.equal(requests(), before, "The model was asked for a summary");
  });

  lab.probe.cue([]);
  await screen.untilStill();
  const before = requests();
  lab.model.steps = summary ? [say(summary)] : [];
  await screen.enter(compact, () => requests() > before);
  if (lab.claims.due("after_compact")) {
    await screen.until("after_compact", () => lab.soFar().heard("after_compact").length > 0);
  }
  // Context from the compaction reaches the model with the next prompt.
  await user.turn([]);
}
