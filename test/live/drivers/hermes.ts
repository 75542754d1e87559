import { stringify } from "yaml";
import { calling, type Driver } from "../rig/driver.ts";

export default {
  prepare(box, modelUrl) {
    const model = {
      provider: "custom",
      base_url: `${modelUrl}/v1`,
      api_key: "none",
      default: "model",
    };
    box.write(
      "~/.hermes/config.yaml",
      stringify({
        model: { ...model, context_length: 131_072 },
        approvals: { mode: "manual" },
        // It would try to download its command scanner.
        security: { tirith_enabled: false },
      }),
    );
    return {};
  },

  slow: true,

  headless: (prompt) => ["hermes", "-z", prompt],

  spell(action) {
    if (action.kind === "shell") return { name: "terminal", input: { command: action.command } };
    const { path } = action;
    if (action.kind === "read") return { name: "read_file", input: { path } };
    if (action.kind === "write") {
      return { name: "write_file", input: { path, content: action.content } };
    }
    return {
      name: "patch",
      input: { mode: "replace", path, old_string: action.old, new_string: action.new },
    };
  },

  delegate: (goal) => [calling("delegate_task", { goal })],

  terminal: {
    command: () => ["hermes", "chat"],
    ready: /Welcome to Hermes/,
    question: /Allow once/,
    quit: "/quit",
  },
} satisfies Driver;
