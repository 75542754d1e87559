import { calling, type Driver } from "../rig/driver.ts";

export default {
  prepare(box, modelUrl) {
    box.write(
      "~/.grok/config.toml",
      `cli.auto_update = false
       ui.default_selected_permission = "allow_once"
       models.default = "scripted"
       [model.scripted]
       model = "model"
       base_url = "${modelUrl}/v1"
       api_key = "scripted-model"`,
    );
    // These background jobs are offered tools too, and would take the steps of the next turn.
    return { GROK_TURN_SUMMARY: "0", GROK_SESSION_RECAP: "0", GROK_PROMPT_SUGGESTIONS: "0" };
  },

  headless: (prompt) => ["grok", "-p", prompt, "--always-approve"],

  spell(action) {
    if (action.kind === "shell") {
      const input = { command: action.command, description: "Run it" };
      return { name: "run_terminal_command", input };
    }
    const file_path = action.path;
    if (action.kind === "read") return { name: "read_file", input: { target_file: file_path } };
    if (action.kind === "write") {
      return { name: "write", input: { file_path, content: action.content } };
    }
    const input = { file_path, old_string: action.old, new_string: action.new };
    return { name: "search_replace", input };
  },

  delegate: (prompt) => [
    calling("spawn_subagent", { description: "Help", prompt, background: false }),
  ],

  terminal: {
    command: () => ["grok"],
    ready: /❯/,
    question: /Yes, proceed|allow once/i,
    dismiss: ["3", "Enter"],
    summary: "The user gave a task, and the agent carried it out. ".repeat(20),
    compact: "/compact",
    quit: "/quit",
  },
} satisfies Driver;
