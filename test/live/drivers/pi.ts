import type { Driver } from "../rig/driver.ts";

const PI = ["pi", "--model", "scripted/model"];

export default {
  prepare(box, modelUrl) {
    const scripted = {
      baseUrl: `${modelUrl}/v1`,
      api: "openai-completions",
      apiKey: "none",
      models: [{ id: "model" }],
    };
    box.write("~/.pi/agent/models.json", JSON.stringify({ providers: { scripted } }));
    // By default a short conversation has nothing to compact.
    box.write("~/.pi/agent/settings.json", JSON.stringify({ compaction: { keepRecentTokens: 1 } }));
    return { PI_OFFLINE: "1" };
  },

  headless: (prompt) => [...PI, "-p", prompt],

  spell(action) {
    if (action.kind === "shell") return { name: "bash", input: { command: action.command } };
    const { path } = action;
    if (action.kind === "read") return { name: "read", input: { path } };
    if (action.kind === "write") return { name: "write", input: { path, content: action.content } };
    return { name: "edit", input: { path, edits: [{ oldText: action.old, newText: action.new }] } };
  },

  terminal: {
    command: () => PI,
    ready: /\(auto\)/,
    question: /→ Yes/,
    neverAsks: true,
    compact: "/compact",
    quit: "/quit",
  },
} satisfies Driver;
