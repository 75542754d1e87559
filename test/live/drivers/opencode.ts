import type { Sandbox } from "../../support/sandbox.ts";
import { calling, type Driver } from "../rig/driver.ts";

/** Prepares OpenCode or a fork of it, given its name and the scope of its npm packages. */
export function prepareFork(
  box: Sandbox,
  modelUrl: string,
  { name, scope }: { name: string; scope: string },
): Record<string, string> {
  // It installs its plugin SDK at start, and waits for that, unless these two say that it is there.
  box.write(`~/.config/${name}/node_modules/.keep`, "");
  const lock = { packages: { "": { dependencies: { [`${scope}/plugin`]: "*" } } } };
  box.write(`~/.config/${name}/package-lock.json`, JSON.stringify(lock));
  const scripted = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${modelUrl}/v1`, apiKey: "scripted-model" },
    models: { model: {} },
  };
  const config = {
    model: "scripted/model",
    enabled_providers: ["scripted"],
    provider: { scripted },
  };
  box.write(`~/.config/${name}/${name}.json`, JSON.stringify(config));
  const switches = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD"];
  return Object.fromEntries(switches.map((each) => [`${name.toUpperCase()}_DISABLE_${each}`, "1"]));
}

export default {
  prepare: (box, url) => prepareFork(box, url, { name: "opencode", scope: "@opencode-ai" }),

  slow: true,

  headless: (prompt) => ["opencode", "run", prompt],

  spell(action) {
    if (action.kind === "shell") return { name: "bash", input: { command: action.command } };
    const filePath = action.path;
    if (action.kind === "read") return { name: "read", input: { filePath } };
    if (action.kind === "write") {
      return { name: "write", input: { filePath, content: action.content } };
    }
    return { name: "edit", input: { filePath, oldString: action.old, newString: action.new } };
  },

  delegate: (
    prompt,
  ) => [calling("task", { description: "Help", prompt, subagent_type: "general" })],

  terminal: {
    command: () => ["env", 'OPENCODE_PERMISSION={"bash":"ask"}', "opencode"],
    ready: /Ask anything/,
    question: /Permission required/,
    compact: "/compact",
    quit: "/exit",
  },
} satisfies Driver;
