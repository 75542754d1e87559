import type { Driver } from "../rig/driver.ts";

export default {
  prepare(box, modelUrl) {
    box.write(
      "~/.vibe/config.toml",
      `active_model = "scripted"
       enable_telemetry = false
       enable_update_checks = false
       providers = [{ name = "scripted", api_base = "${modelUrl}/v1" }]
       models = [{ name = "model", provider = "scripted", alias = "scripted" }]`,
    );
    return {};
  },

  slow: true,

  headless: (prompt) => ["vibe", "-p", prompt, "--auto-approve"],

  spell(action) {
    if (action.kind === "shell") return { name: "bash", input: { command: action.command } };
    const { path } = action;
    if (action.kind === "read") return { name: "read_file", input: { path } };
    if (action.kind === "write") {
      return { name: "write_file", input: { path, content: action.content } };
    }
    const input = { file_path: path, old_string: action.old, new_string: action.new };
    return { name: "edit", input };
  },

  terminal: {
    command: () => ["vibe", "--trust", "--agent", "ask"],
    ready: /\/help/,
    question: /Allow once/,
    quit: "/exit",
  },
} satisfies Driver;
