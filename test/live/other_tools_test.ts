// A guard on Bash, Write or Edit must also hold for the tools that only some models or settings
// bring out.
import assert from "node:assert/strict";
import { calling, type Step } from "./rig/driver.ts";
import { Lab } from "./rig/lab.ts";

interface Way {
  /** Makes the harness offer the tool. */
  readonly choose?: (lab: Lab) => void;
  /** The call that makes a file. */
  readonly making: (path: string) => Step;
}

const patch = (path: string) => `*** Begin Patch\n*** Add File: ${path}\n+text\n*** End Patch\n`;

function replacing(file: string, old: string, replacement: string) {
  return ({ box }: Lab) => void box.write(file, box.read(file)!.replace(old, replacement));
}

const codexCodeMode = replacing("~/.codex/config.toml", 'model = "gpt-5.5"', 'model = "gpt-6-sol"');

const WAYS: Record<string, Record<string, Way>> = {
  "claude-code": {
    Monitor: {
      making: (path) =>
        calling("Monitor", {
          command: `echo text > ${path}`,
          description: "Watch",
          timeout_ms: 60_000,
        }),
    },
  },
  codex: {
    "a patch through the shell": {
      making: (path) => calling("exec_command", { cmd: `apply_patch <<'END'\n${patch(path)}END` }),
    },
    "a command from a script": {
      choose: codexCodeMode,
      making: (path) => calling("exec", `await tools.exec_command({ cmd: "echo text > ${path}" })`),
    },
    "a patch from a script": {
      choose: codexCodeMode,
      making: (path) => calling("exec", `await tools.apply_patch(${JSON.stringify(patch(path))})`),
    },
  },
  copilot: {
    apply_patch: {
      choose: ({ box }) =>
        Object.assign(box.env, {
          COPILOT_MODEL: "gpt-5.4",
          COPILOT_PROVIDER_WIRE_API: "responses",
        }),
      making: (path) => calling("apply_patch", patch(path)),
    },
  },
  qwen: {
    monitor: { making: (path) => calling("monitor", { command: `echo text > ${path}` }) },
    "a command from a script": {
      choose: replacing("~/.qwen/settings.json", "{", '{"tools": {"codeModeOnly": true},'),
      making: (path) =>
        calling("exec", {
          source: `await tools.run_shell_command({ command: "echo text > ${path}" })`,
        }),
    },
  },
  droid: {
    ApplyPatch: {
      choose: replacing("~/.factory/settings.json", '"model":"mock"', '"model":"gpt-5.4"'),
      making: (path) => calling("ApplyPatch", patch(path)),
    },
  },
};

for (const [id, ways] of Object.entries(WAYS)) {
  for (const [name, { choose, making }] of Object.entries(ways)) {
    Deno.test(`${id} guards ${name}`, async () => {
      await using lab = await Lab.open(id);
      choose?.(lab);
      await lab.nxthooks(["install", "--approve"]);
      lab.box.hook("no-env", {
        matchers: "Bash|Write|Edit",
        paths: ["**/*.env"],
        block: "reason-for-denying",
      });
      const outcome = await lab.turn({
        steps: ["app.env", "notes.txt"].map((file) => making(lab.box.path(file))),
      });
      assert.ok(lab.box.exists("notes.txt"), `The tool does not work.\n${outcome}`);
      lab.assertAbsent("app.env");
      outcome.assertModelSaw("reason-for-denying");
    });
  }
}
