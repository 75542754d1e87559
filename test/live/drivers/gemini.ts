import { calling, type Driver } from "../rig/driver.ts";

const GEMINI = ["gemini", "--model", "gemini-2.5-flash"];

export default {
  prepare(box, modelUrl) {
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
    };
    box.write("~/.gemini/settings.json", JSON.stringify(settings));
    return {
      GOOGLE_GEMINI_BASE_URL: modelUrl,
      GEMINI_API_KEY: "scripted-model",
      // In an untrusted folder no hook runs.
      GEMINI_CLI_TRUST_WORKSPACE: "true",
    };
  },

  slow: true,

  headless: (prompt) => [...GEMINI, "--approval-mode", "yolo", "-p", prompt],

  spell(action) {
    if (action.kind === "shell") {
      return { name: "run_shell_command", input: { command: action.command } };
    }
    const file_path = action.path;
    if (action.kind === "read") return { name: "read_file", input: { file_path } };
    if (action.kind === "write") {
      return { name: "write_file", input: { file_path, content: action.content } };
    }
    const input = {
      file_path,
      instruction: "Replace it.",
      old_string: action.old,
      new_string: action.new,
    };
    return { name: "replace", input };
  },

  delegate: (prompt) => [calling("invoke_agent", { agent_name: "generalist", prompt })],

  terminal: {
    command: () => GEMINI,
    ready: /Type your message/,
    question: /Allow once/,
    compact: "/compress",
    quit: "/quit",
  },
} satisfies Driver;
