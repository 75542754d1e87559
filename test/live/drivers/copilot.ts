import { calling, type Driver } from "../rig/driver.ts";

export default {
  prepare(box, modelUrl) {
    box.write("~/.copilot/settings.json", "{}\n");
    box.write("~/.copilot/config.json", JSON.stringify({ trustedFolders: [box.project] }));
    return {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
      COPILOT_MODEL: "scripted-model",
    };
  },

  // Without --add-dir, Copilot itself refuses a write beside the project.
  headless: (prompt, box) => ["copilot", "--allow-all-tools", "--add-dir", box.root, "-p", prompt],

  spell(action) {
    if (action.kind === "shell") {
      return { name: "bash", input: { command: action.command, description: "Run it" } };
    }
    const { path } = action;
    if (action.kind === "read") return { name: "view", input: { path } };
    if (action.kind === "write") {
      return { name: "create", input: { path, file_text: action.content } };
    }
    return { name: "edit", input: { path, old_str: action.old, new_str: action.new } };
  },

  delegate: (
    prompt,
  ) => [
    calling("task", { name: "help", description: "Help", prompt, agent_type: "general-purpose" }),
  ],

  terminal: {
    command: () => ["copilot"],
    ready: /\/ commands/,
    question: /1\. Yes/,
    compact: "/compact",
    quit: "/exit",
  },
} satisfies Driver;
