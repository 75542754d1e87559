import { calling, type Driver } from "../rig/driver.ts";

const PROVIDER = "openai-compatible";
/** By default, Cline ends a run after three calls in a row that fail or are refused. */
const CLINE = ["cline", "-P", PROVIDER, "--retries", "50"];

export default {
  prepare(box, modelUrl) {
    const settings = {
      provider: PROVIDER,
      apiKey: "scripted-model",
      model: "model",
      baseUrl: `${modelUrl}/v1`,
    };
    const providers = {
      [PROVIDER]: { settings, updatedAt: new Date().toISOString(), tokenSource: "manual" },
    };
    box.write(
      "~/.cline/data/settings/providers.json",
      JSON.stringify({ version: 1, lastUsedProvider: PROVIDER, providers }),
    );
    return {
      CLINE_NO_AUTO_UPDATE: "1",
      CLINE_DISABLE_CLINE_PASS_NOTICE: "1",
      // Otherwise a daemon runs the session, and outlives it.
      CLINE_SESSION_BACKEND_MODE: "local",
      CLINE_PLUGIN_IMPORT_TIMEOUT_MS: "60000",
    };
  },

  // A prompt with no space in it is taken for a command.
  headless: (prompt) => [...CLINE, "--act", `${prompt} `],

  resendOn: "Send the same call again",

  spell(action) {
    if (action.kind === "shell") {
      return { name: "run_commands", input: { commands: [action.command] } };
    }
    const { path } = action;
    if (action.kind === "read") return { name: "read_files", input: { files: [{ path }] } };
    if (action.kind === "write") {
      return { name: "editor", input: { path, new_text: action.content } };
    }
    return { name: "editor", input: { path, old_text: action.old, new_text: action.new } };
  },

  delegate: (task) => [calling("spawn_agent", { systemPrompt: "Help.", task })],

  terminal: {
    command: () => CLINE,
    ready: /What can I do/,
    question: /Approve tool call/i,
    neverAsks: true,
    hidesReason: true,
    quit: "/quit",
  },
} satisfies Driver;
