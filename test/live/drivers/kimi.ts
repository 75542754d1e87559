import { calling, type Driver } from "../rig/driver.ts";

export default {
  prepare: (_box, modelUrl) => ({
    KIMI_MODEL_NAME: "model",
    KIMI_MODEL_PROVIDER_TYPE: "openai",
    KIMI_MODEL_BASE_URL: `${modelUrl}/v1`,
    KIMI_MODEL_API_KEY: "scripted-model",
    KIMI_CODE_TRUST_WORKSPACE: "1",
    KIMI_DISABLE_TELEMETRY: "1",
    KIMI_CODE_NO_AUTO_UPDATE: "1",
  }),

  headless: (prompt) => ["kimi", "-p", prompt],

  headlessLacks: ["session_end"],
  racesWithExit: ["stop"],

  asideOn: "[SUGGESTION MODE",

  spell(action) {
    if (action.kind === "shell") return { name: "Bash", input: { command: action.command } };
    const { path } = action;
    if (action.kind === "read") return { name: "Read", input: { path } };
    if (action.kind === "write") return { name: "Write", input: { path, content: action.content } };
    return { name: "Edit", input: { path, old_string: action.old, new_string: action.new } };
  },

  delegate: (prompt) => [calling("Agent", { description: "Help", prompt })],

  terminal: {
    command: () => ["kimi"],
    ready: /context:/,
    question: /Approve once/,
    compact: "/compact",
    quit: "/exit",
  },
} satisfies Driver;
