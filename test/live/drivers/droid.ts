import type { Driver } from "../rig/driver.ts";

const MODEL = "custom:mock-0";

export default {
  prepare(box, modelUrl) {
    const scripted = {
      model: "mock",
      displayName: "mock",
      baseUrl: `${modelUrl}/v1`,
      apiKey: "scripted-model",
      provider: "generic-chat-completion-api",
    };
    box.write("~/.factory/settings.json", JSON.stringify({ customModels: [scripted] }));
    return {};
  },

  headless: (prompt) => ["droid", "exec", "-m", MODEL, "--auto", "high", prompt],

  spell(action) {
    if (action.kind === "shell") {
      const input = {
        command: action.command,
        summary: "Run it",
        riskLevel: "low",
        riskLevelReason: "scripted",
      };
      return { name: "Execute", input };
    }
    const file_path = action.path;
    if (action.kind === "read") return { name: "Read", input: { file_path } };
    if (action.kind === "write") {
      return { name: "Create", input: { file_path, content: action.content } };
    }
    return { name: "Edit", input: { file_path, old_str: action.old, new_str: action.new } };
  },

  headlessLacks: ["prompt_submit"],

  terminal: {
    command: () => ["python3", `${import.meta.dirname}/droid_chat.py`, MODEL],
    ready: /Ready/,
    question: /Allow it\?\s*$/,
    compact: "/compact",
    quit: "/quit",
  },
} satisfies Driver;
