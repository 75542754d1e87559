// What only the plugin harnesses have: a resident child that can fail, and a few tools and
// questions of their own.
import assert from "node:assert/strict";
import { PLUGIN_HARNESSES } from "../../src/harnesses/plugins.ts";
import { children, isRunning, until } from "../support/plugins.ts";
import { calling, type Step } from "./rig/driver.ts";
import { Lab, type Scenario, shell } from "./rig/lab.ts";
import { PROMPT } from "./rig/model.ts";
import { HOOK_TIMEOUT_MS } from "./rig/probe.ts";
import { Screen } from "./rig/screen.ts";

async function killedChild(lab: Lab): Promise<void> {
  const { box } = lab;
  const patient = { timeout_ms: HOOK_TIMEOUT_MS };
  box.hook("note-child", { script: "echo $PPID >> ~/children", order: -1, ...patient });
  box.hook("kill-child", {
    script: "kill -KILL $PPID",
    commands: ["touch unjudged"],
    fail: "closed",
    ...patient,
  });
  const outcome = await lab.turn({ steps: [shell("touch unjudged"), shell("touch judged")] });
  lab.assertAbsent("unjudged");
  outcome.assertModelSaw("A fail-closed hook applies");
  lab.assertExists("judged");
  assert.equal(new Set(children(box)).size, 2);
  await until("every child to end", () => !children(box).some(isRunning));
}

function patches(call: (text: string) => Step): Scenario {
  const adding = (...paths: string[]) =>
    call(
      `*** Begin Patch\n${
        paths.map((path) => `*** Add File: ${path}\n+text\n`).join("")
      }*** End Patch`,
    );
  return async (lab) => {
    lab.box.hook("no-env", {
      matchers: "Write|Edit",
      paths: ["**/*.env"],
      block: "reason-for-denying",
    });
    const outcome = await lab.turn({
      steps: [adding("beside.txt", "app.env"), adding("alone.txt")],
    });
    for (const path of ["beside.txt", "app.env"]) lab.assertAbsent(path);
    outcome.assertModelSaw("reason-for-denying");
    lab.assertExists("alone.txt");
  };
}

function openCodePatches(lab: Lab): Promise<void> {
  // OpenCode offers apply_patch to models of this family only.
  const provider = { scripted: { models: { "gpt-5": {} } } };
  lab.box.env.OPENCODE_CONFIG_CONTENT = JSON.stringify({ model: "scripted/gpt-5", provider });
  return patches((patchText) => calling("apply_patch", { patchText }))(lab);
}

async function preflight(lab: Lab): Promise<void> {
  const terminal = lab.driver.terminal!;
  lab.box.hook("branch", { pi_preflight: true, block: "reason-for-switching" });
  lab.begin({ steps: [shell("touch stayed")] });
  await using screen = await Screen.open(lab.box, terminal.command(lab.box));
  await screen.until("the prompt", (text) => terminal.ready.test(text));
  await screen.enter(PROMPT, (text) => /reason-for-switching[^]*Continue anyway/.test(text));
  assert.equal(lab.model.requests.length, 0);
  await screen.press(["Enter"], "the call to run", () => lab.box.exists("stayed"));
  await screen.enter(terminal.quit, () => screen.hasEnded());
}

const OWN: Record<string, Record<string, Scenario>> = {
  opencode: { patches: openCodePatches },
  pi: { preflight },
  hermes: { patches: patches((patch) => calling("patch", { mode: "patch", patch })) },
};

for (const id of Object.keys(PLUGIN_HARNESSES)) {
  Deno.test(`${id}'s plugin`, async (test) => {
    await using lab = await Lab.open(id);
    await lab.nxthooks(["install", "--approve"]);
    for (const [name, scenario] of Object.entries({ killedChild, ...OWN[id] })) {
      await lab.play(test, name, scenario);
    }
  });
}
