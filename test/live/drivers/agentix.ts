import { REPOSITORY } from "../../support/sandbox.ts";
import { calling, type Driver } from "../rig/driver.ts";
import { AGENTIX_VENV } from "../rig/programs.ts";

const APP = [`${AGENTIX_VENV}/bin/python`, `${REPOSITORY}/test/live/drivers/agentix_app.py`];

export default {
  prepare: (box, modelUrl) => ({
    MODEL_URL: `${modelUrl}/v1`,
    PYTHONPATH: `${box.machine.folder("data")}/python`,
  }),

  headless: (prompt) => [...APP, prompt],

  spell(action) {
    if (action.kind === "shell") {
      return { name: "Bash", input: { action: "bash", command: action.command } };
    }
    const { path } = action;
    if (action.kind === "read") return { name: "Read", input: { path } };
    if (action.kind === "write") return { name: "Write", input: { path, content: action.content } };
    return { name: "Edit", input: { path, old_str: action.old, new_str: action.new } };
  },

  delegate: (task) => [calling("Agent", { agent_name: "agentix_general_agent", task })],

  terminal: {
    command: () => APP,
    ready: /Prompt:/,
    question: /Allow it\?\s*$/,
    compact: "/compact",
    quit: "/quit",
  },
} satisfies Driver;
