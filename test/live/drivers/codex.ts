import type { Driver } from "../rig/driver.ts";

const shell = (cmd: string) => ({ name: "exec_command", input: { cmd } });
const marked = (mark: string, text: string) =>
  text.replace(/\n$/, "").split("\n").map((line) => mark + line);
const patch = (...lines: string[]) => ({
  name: "apply_patch",
  input: ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n"),
});

export default {
  prepare(box, modelUrl) {
    // gpt-5.5 is the one bundled model that calls tools directly. With analytics on, each run waits
    // 5 s to exit.
    box.write(
      "~/.codex/config.toml",
      `model = "gpt-5.5"
model_provider = "scripted"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
notice.model_migrations."gpt-5.5" = "gpt-6-sol"
analytics.enabled = false
features.plugins = false
model_providers.scripted = { name = "scripted", base_url = "${modelUrl}/v1", wire_api = "responses" }
projects."${box.project}".trust_level = "trusted"
`,
    );
    return {};
  },

  headless: (prompt) => ["codex", "exec", "--skip-git-repo-check", prompt],

  spell(action) {
    if (action.kind === "shell") return shell(action.command);
    if (action.kind === "read") return shell(`cat '${action.path}'`);
    if (action.kind === "write") {
      return patch(`*** Add File: ${action.path}`, ...marked("+", action.content));
    }
    return patch(
      `*** Update File: ${action.path}`,
      "@@",
      ...marked("-", action.old),
      ...marked("+", action.new),
    );
  },

  delegate: (message) => [
    {
      kind: "call",
      call: () => ({ namespace: "multi_agent_v1", name: "spawn_agent", input: { message } }),
    },
    {
      kind: "call",
      call: ({ text }) => ({
        namespace: "multi_agent_v1",
        name: "wait_agent",
        input: { targets: [text.match(/agent_id\\":\\"([\w-]+)/)?.[1]], timeout_ms: 120_000 },
      }),
    },
  ],

  terminal: {
    command: () => ["codex", "--no-alt-screen", "--ask-for-approval", "on-request"],
    ready: /for shortcuts/,
    question: /Would you like to/,
    compact: "/compact",
    quit: "/quit",
  },
} satisfies Driver;
