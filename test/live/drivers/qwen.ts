import { calling, type Driver } from "../rig/driver.ts";

const QWEN = ["qwen", "--auth-type", "openai", "--approval-mode"];

export default {
  prepare(box, modelUrl) {
    const settings = {
      // These background jobs are offered tools too, and would take the steps of the main turn.
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
      ui: { enableFollowupSuggestions: false },
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
    };
    box.write("~/.qwen/settings.json", JSON.stringify(settings));
    return {
      OPENAI_BASE_URL: `${modelUrl}/v1`,
      OPENAI_API_KEY: "scripted-model",
      OPENAI_MODEL: "scripted-model",
    };
  },

  slow: true,

  headless: (prompt) => [...QWEN, "yolo", "-p", prompt],

  headlessLacks: ["session_end"],

  spell(action) {
    if (action.kind === "shell") {
      return { name: "run_shell_command", input: { command: action.command } };
    }
    const file_path = action.path;
    if (action.kind === "read") return { name: "read_file", input: { file_path } };
    if (action.kind === "write") {
      return { name: "write_file", input: { file_path, content: action.content } };
    }
    return { name: "edit", input: { file_path, old_string: action.old, new_string: action.new } };
  },

  delegate: (prompt) => [
    calling("agent", {
      description: "Help",
      prompt,
      subagent_type: "general-purpose",
      run_in_background: false,
    }),
  ],

  terminal: {
    command: () => [...QWEN, "default"],
    ready: /Type your message/,
    question: /Yes, allow once/,
    compact: "/compress",
    quit: "/quit",
  },
} satisfies Driver;
