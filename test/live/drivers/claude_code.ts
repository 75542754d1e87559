import { calling, type Driver } from "../rig/driver.ts";

const KEY = "scripted-model";

export default {
  prepare(box, modelUrl) {
    box.write("~/.claude/settings.json", "{}\n");
    const answered = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY] },
      projects: { [box.project]: { hasTrustDialogAccepted: true } },
    };
    box.write("~/.claude.json", JSON.stringify(answered));
    return {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      // This side job is offered tools too, and would take a step of the next turn.
      CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "false",
    };
  },

  headless: (prompt) => ["claude", "-p", prompt, "--allowedTools", "Bash,Read,Write,Edit,Monitor"],

  spell(action) {
    if (action.kind === "shell") return { name: "Bash", input: { command: action.command } };
    const file_path = action.path;
    if (action.kind === "read") return { name: "Read", input: { file_path } };
    if (action.kind === "write") {
      return { name: "Write", input: { file_path, content: action.content } };
    }
    return { name: "Edit", input: { file_path, old_string: action.old, new_string: action.new } };
  },

  delegate: (prompt) => [
    calling("Agent", {
      description: "Help",
      prompt,
      subagent_type: "general-purpose",
      run_in_background: false,
    }),
  ],

  ownEvents: ["PostToolBatch"],

  terminal: {
    command: () => ["claude", "--permission-mode", "default"],
    ready: /for shortcuts/,
    question: /Do you want to/,
    compact: "/compact",
    quit: "/exit",
  },
} satisfies Driver;
