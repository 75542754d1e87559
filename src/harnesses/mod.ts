import { type JsonObject, lookUp } from "../core/json.ts";
import type { Machine } from "../system/machine.ts";
import type { Harness } from "./harness.ts";
import { PLUGIN_HARNESSES } from "./plugins/mod.ts";

// Loaded one at a time, so that a dispatch pays for its own harness only.
const REGISTRY: typeof PLUGIN_HARNESSES = {
  "claude-code": () => import("./claude_code.ts"),
  "codex": () => import("./codex.ts"),
  "gemini": () => import("./gemini.ts"),
  "copilot": () => import("./copilot.ts"),
  "qwen": () => import("./qwen.ts"),
  "droid": () => import("./droid.ts"),
  ...PLUGIN_HARNESSES,
};

export const HARNESS_IDS: readonly string[] = Object.keys(REGISTRY);

export async function loadHarness(id: string): Promise<Harness | undefined> {
  return (await lookUp(REGISTRY, id)?.())?.default;
}

export function allHarnesses(): Promise<Harness[]> {
  return Promise.all(Object.values(REGISTRY).map(async (load) => (await load()).default));
}

/** The harness that sent a payload through the wiring of harness `id`. */
export function callerOf(id: string, _payload: JsonObject, _machine: Machine): Promise<Harness | undefined> {
  return loadHarness(id);
}
