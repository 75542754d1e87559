import { calling, type Driver } from "../rig/driver.ts";

export default {
  prepare(box, modelUrl) {
    // OpenCode installs its plugin SDK at start, and waits for that, unless these two say that it is there.
    box.write("~/.config/opencode/node_modules/.keep", "");
    const lock = { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } };
    box.write("~/.config/opencode/package-lock.json", JSON.stringify(lock));
    const scripted = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${modelUrl}/v1`, apiKey: "scripted-model" },
      models: { model: {} },
    };
    const config = {
      model: "scripted/model",
      enabled_providers: ["scripted"],
      provider: { scripted },
    };
    box.write("~/.config/opencode/opencode.json", JSON.stringify(config));
    return {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    };
  },

  headless: (prompt) => ["opencode", "run", prompt],

  spell(action) {
    if (action.kind === "shell") return { name: "bash", input: { command: action.command } };
    const filePath = action.path;
    if (action.kind === "read") return { name: "read", input: { filePath } };
    if (action.kind === "write") {
      return { name: "write", input: { filePath, content: action.content } };
    }
    return { name: "edit", input: { filePath, oldString: action.old, newString: action.new } };
  },

  delegate: (
    prompt,
  ) => [calling("task", { description: "Help", prompt, subagent_type: "general" })],

  terminal: {
    command: () => ["env", 'OPENCODE_PERMISSION={"bash":"ask"}', "opencode"],
    ready: /Ask anything/,
    question: /Permission required/,
    compact: "/compact",
    quit: "/exit",
  },
} satisfies Driver;
